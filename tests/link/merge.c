#include "merge.h"

#include <stdio.h>

enum { kSize = 1 << 20 };

static int32_t self_data[kSize];
static int32_t source_data[kSize];
static uint8_t mask_data[kSize];

int merges_on_threads(const api* strew) {
  int64_t shape[] = {kSize};
  DLTensor self = {self_data, {kDLCPU, 0}, 1, {kDLInt, 32, 1}, shape, NULL, 0};
  const DLTensor source = {source_data, {kDLCPU, 0}, 1, {kDLInt, 32, 1}, shape, NULL, 0};
  const DLTensor mask = {mask_data, {kDLCPU, 0}, 1, {kDLBool, 8, 1}, shape, NULL, 0};
  for (int32_t i = 0; i < kSize; ++i) {
    self_data[i] = -1;
    source_data[i] = i;
    mask_data[i] = i % 3 == 0;
  }

  strew_context* context = NULL;
  strew_status status = strew->context_create(&context);
  if (status == STREW_OK) status = strew->context_set_threads(context, 3);
  if (status == STREW_OK) status = strew->masked_scatter(context, &self, &mask, &source, &self);
  strew->context_destroy(context);

  int32_t right = 0;
  while (right < kSize && self_data[right] == (mask_data[right] ? right / 3 : -1)) ++right;
  if (status == STREW_OK && right == kSize) return 1;
  fprintf(stderr, "masked_scatter gave status %d, and the first %d elements right\n", (int)status,
          (int)right);
  return 0;
}
