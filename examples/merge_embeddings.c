/* Merges image embeddings into a token sequence, as a vision-language model does before its first layer, and
 * times that beside a plain loop. */
#define _POSIX_C_SOURCE 199309L /* NOLINT(bugprone-reserved-identifier): it asks for clock_gettime */

#include <stdio.h>
#include <stdlib.h>
#include <strew/strew.h>
#include <string.h>
#include <time.h>

enum { kTokens = 2048, kHidden = 3584, kImages = 2, kImageTokens = 576, kRounds = 15 };

static uint16_t text[kTokens][kHidden], images[kImages * kImageTokens][kHidden];
static uint16_t merged[kTokens][kHidden], expected[kTokens][kHidden];
static uint8_t is_image[kTokens];

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static DLTensor tensor(void* data, int64_t* shape, uint8_t code, uint8_t bits) {
  const DLTensor result = {data, {kDLCPU, 0}, 2, {code, bits, 1}, shape, NULL, 0};
  return result;
}

/* What a framework does: it looks at the broadcast mask for each element. */
static void plain_loop(const volatile uint8_t* mask) {
  const uint16_t* next = &images[0][0];
  for (int token = 0; token < kTokens; ++token) {
    for (int i = 0; i < kHidden; ++i) expected[token][i] = mask[token] ? *next++ : text[token][i];
  }
}

int main(void) {
  for (int i = 0; i < kHidden; ++i) {
    for (int token = 0; token < kTokens; ++token) text[token][i] = (uint16_t)rand();
    for (int token = 0; token < kImages * kImageTokens; ++token) images[token][i] = (uint16_t)rand();
  }
  for (int image = 0; image < kImages; ++image) memset(&is_image[40 + image * 700], 1, kImageTokens);

  int64_t text_shape[] = {kTokens, kHidden}, mask_shape[] = {kTokens, 1};
  int64_t image_shape[] = {kImages * kImageTokens, kHidden};
  const DLTensor self = tensor(text, text_shape, kDLBfloat, 16);
  const DLTensor mask = tensor(is_image, mask_shape, kDLBool, 8);
  const DLTensor source = tensor(images, image_shape, kDLBfloat, 16);
  DLTensor out = tensor(merged, text_shape, kDLBfloat, 16);

  double strew_best = 1e9, loop_best = 1e9;
  for (int round = 0; round < kRounds; ++round) {
    const double start = milliseconds();
    if (strew_masked_scatter(NULL, &self, &mask, &source, &out) != STREW_OK) {
      fprintf(stderr, "%s\n", strew_last_error());
      return 1;
    }
    const double middle = milliseconds();
    plain_loop(is_image);
    const double end = milliseconds();
    if (middle - start < strew_best) strew_best = middle - start;
    if (end - middle < loop_best) loop_best = end - middle;
  }
  if (memcmp(merged, expected, sizeof merged) != 0) {
    fprintf(stderr, "strew and the plain loop disagree\n");
    return 1;
  }
  printf("Merged %d image tokens into bf16 [%d, %d]; the result matches a plain loop.\n",
         kImages * kImageTokens, kTokens, kHidden);
  printf("  plain loop  %6.2f ms\n", loop_best);
  printf("  strew %s %6.2f ms  (%.1fx, %s)\n", strew_version(), strew_best, loop_best / strew_best,
         strew_isa());
  return 0;
}
