/* Linux lets mprotect take an empty range, as the guard pages of an empty tensor need. qemu-user 7 does not.
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int mprotect(void* address, size_t bytes, int protection) {
  return bytes == 0 ? 0 : (int)syscall(SYS_mprotect, address, bytes, protection);
}
