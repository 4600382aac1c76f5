/* An app that calls masked_scatter if CALLS is 1, and otherwise no op. It is linked, never run. */
#include <stdio.h>
#include <strew/strew.h>

int main(void) {
  int sum = 0;
#if CALLS
  sum += strew_masked_scatter(NULL, NULL, NULL, NULL, NULL);
  puts(strew_last_error());
#endif
  return printf("%d\n", sum);
}
