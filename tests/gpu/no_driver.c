/* With no usable driver, CUDA calls fail cleanly and CPU calls work. Linked as a C program with no CUDA. */
#include <dlfcn.h>
#include <stdio.h>
#include <strew/strew.h>
#include <string.h>

static strew_status copy_on(DLDeviceType type, int32_t* to) {
  int32_t from[] = {3, 4};
  int64_t shape[] = {2};
  const DLTensor self = {from, {type, 0}, 1, {kDLInt, 32, 1}, shape, NULL, 0};
  DLTensor out = {to, {type, 0}, 1, {kDLInt, 32, 1}, shape, NULL, 0};
  return strew_broadcast(NULL, &self, &out);
}

int main(void) {
  if (dlopen("libcuda.so.1", RTLD_LAZY) != NULL) {
    puts("Skipped: this machine has a CUDA driver.");
    return 77;
  }
  int32_t out[] = {0, 0};
  for (int call = 0; call < 2; ++call) {
    const strew_status status = copy_on(kDLCUDA, out);
    printf("status %d: %s\n", (int)status, strew_last_error());
    if (status != STREW_DEVICE_ERROR || strstr(strew_last_error(), "libcuda.so.1") == NULL) return 1;
  }
  return copy_on(kDLCPU, out) == STREW_OK && out[0] == 3 && out[1] == 4 ? 0 : 1;
}
