/* A masked_scatter that is large enough to start threads, through whichever copy of strew the caller has. */
#pragma once

#include <strew/strew.h>

typedef struct api {
  strew_status (*context_create)(strew_context**);
  strew_status (*context_set_threads)(strew_context*, int32_t);
  void (*context_destroy)(strew_context*);
  strew_status (*masked_scatter)(strew_context*, const DLTensor*, const DLTensor*, const DLTensor*,
                                 DLTensor*);
} api;

/* Returns 1 if the result is right. */
int merges_on_threads(const api* strew);

/* The same, through the copy that the program is linked with. */
static inline int linked_strew_merges(void) {
  const api strew = {strew_context_create, strew_context_set_threads, strew_context_destroy,
                     strew_masked_scatter};
  return merges_on_threads(&strew);
}
