/* Linked by the C compiler with no C++ runtime, and exits while the pool's threads are alive. */
#include <stdio.h>

#include "merge.h"

int main(void) {
  /* Naming every op makes the linker resolve all that they need. */
  const strew_status refusals[] = {
      strew_masked_select(NULL, NULL, NULL, NULL, NULL),
      strew_mask_scan(NULL, NULL, NULL),
      strew_where(NULL, NULL, NULL, NULL, NULL),
      strew_broadcast(NULL, NULL, NULL),
      strew_constant_pad(NULL, NULL, NULL, 0, NULL, NULL),
      strew_scatter(NULL, NULL, 0, NULL, NULL, NULL, NULL),
      strew_scatter_nd(NULL, NULL, NULL, NULL, NULL, NULL),
      strew_gather(NULL, NULL, 0, NULL, 0, NULL),
      strew_broadcast_shape(NULL, 1, NULL, NULL),
      strew_constant_pad_shape(NULL, NULL, 0, NULL),
  };
  for (size_t i = 0; i < sizeof refusals / sizeof refusals[0]; ++i) {
    if (refusals[i] == STREW_OK) {
      fprintf(stderr, "call %zu accepted null tensors\n", i);
      return 1;
    }
  }
  return linked_strew_merges() ? 0 : 1;
}
