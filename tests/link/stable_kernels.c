/* Calls every stable kernel through its C header, and compares it with a plain loop. */
#include <HalideRuntime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "strew_masked_scatter_x16.h"
#include "strew_masked_scatter_x32.h"
#include "strew_masked_scatter_x64.h"
#include "strew_masked_scatter_x8.h"
#include "strew_scatter_rows_sum_f32.h"
#include "strew_scatter_rows_x8.h"

enum { kStep = 64, kLongest = 3 * 65536 + kStep, kRows = 9, kUpdates = 23, kPitch = 200 };

typedef int (*masked_kernel)(halide_buffer_t*, halide_buffer_t*, halide_buffer_t*, halide_buffer_t*);

typedef struct array {
  halide_buffer_t buffer;
  halide_dimension_t dims[2];
} array;

static int failures, errors_reported;

static void count_error(void* user, const char* message) {
  (void)user;
  (void)message;
  ++errors_reported;
}

static void expect(int holds, const char* what, int width, int size) {
  if (holds) return;
  fprintf(stderr, "%s, with elements of %d bytes and a size of %d\n", what, width, size);
  ++failures;
}

/* A vector, or with `rows` above zero a matrix whose rows are kPitch elements apart. */
static halide_buffer_t* view(array* a, void* data, halide_type_code_t code, int width, int length, int rows) {
  const array filled = {
      {.host = data, .type = {code, (uint8_t)(8 * width), 1}, .dimensions = rows ? 2 : 1, .dim = a->dims},
      {{0, length, 1, 0}, {0, rows, kPitch, 0}}};
  *a = filled;
  return &a->buffer;
}

static void randomize(void* data, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) ((uint8_t*)data)[i] = (uint8_t)rand();
}

static void check_masked_scatter(masked_kernel kernel, int width, int size, int percent) {
  static uint64_t self[kLongest], source[kLongest + kStep], out[kLongest], expected[kLongest];
  static uint8_t mask[kLongest];
  const size_t bytes = (size_t)size * width;
  randomize(self, bytes);
  randomize(source, bytes);
  memcpy(expected, self, bytes);
  int taken = 0;
  for (int i = 0; i < size; ++i) {
    mask[i] = rand() % 100 < percent ? 1 + rand() % 255 : 0;
    if (mask[i]) memcpy((char*)expected + i * width, (char*)source + taken++ * width, width);
  }

  array a[4];
  halide_buffer_t* s = view(&a[0], self, halide_type_uint, width, size, 0);
  halide_buffer_t* m = view(&a[1], mask, halide_type_uint, 1, size, 0);
  halide_buffer_t* from = view(&a[2], source, halide_type_uint, width, taken + kStep, 0);
  halide_buffer_t* o = view(&a[3], out, halide_type_uint, width, size, 0);
  expect(kernel(s, m, from, o) == 0 && memcmp(out, expected, bytes) == 0, "masked_scatter is wrong", width,
         size);

  const int before = errors_reported;
  --from->dim[0].extent;
  expect(kernel(s, m, from, o) != 0 && errors_reported > before, "a short source passed", width, size);
  ++from->dim[0].extent;
  --o->dim[0].extent;
  expect(kernel(s, m, from, o) != 0, "a ragged length passed", width, size);
}

static void check_scatter_rows(int sum, int columns) {
  static float src[kUpdates * kPitch], out[kRows * kPitch], expected[kRows * kPitch];
  int64_t index[kUpdates];
  for (int i = 0; i < kUpdates * kPitch; ++i) src[i] = (float)rand() / 1024;
  for (int i = 0; i < kRows * kPitch; ++i) out[i] = expected[i] = (float)rand() / 1024;
  for (int row = 0; row < kUpdates; ++row) {
    /* Some lie outside the range, and one only in its upper half. The kernels skip them. */
    index[row] = row == 5 ? (INT64_C(1) << 32) + 1 : rand() % (kRows + 2) - 1;
    if (index[row] < 0 || index[row] >= kRows) continue;
    for (int x = 0; x < columns; ++x) {
      const int64_t to = index[row] * kPitch + x, from = row * kPitch + x;
      if (sum) {
        expected[to] += src[from];
      } else {
        ((uint8_t*)expected)[to] = ((uint8_t*)src)[from];
      }
    }
  }

  array a[3];
  const halide_type_code_t code = sum ? halide_type_float : halide_type_uint;
  const int width = sum ? 4 : 1;
  const int status = (sum ? strew_scatter_rows_sum_f32 : strew_scatter_rows_x8)(
      view(&a[0], index, halide_type_int, 8, kUpdates, 0), view(&a[1], src, code, width, columns, kUpdates),
      view(&a[2], out, code, width, columns, kRows));
  expect(status == 0 && memcmp((void*)out, (void*)expected, sizeof out) == 0, "scatter_rows is wrong", width,
         columns);
}

int main(void) {
  halide_set_error_handler(count_error);
  const masked_kernel kernels[] = {strew_masked_scatter_x8, strew_masked_scatter_x16,
                                   strew_masked_scatter_x32, strew_masked_scatter_x64};
  const int sizes[] = {kStep, 5 * kStep, kLongest};
  for (int k = 0; k < 4; ++k) {
    for (int s = 0; s < 3; ++s) {
      for (int percent = 0; percent <= 100; percent += 50)
        check_masked_scatter(kernels[k], 1 << k, sizes[s], percent);
    }
  }
  for (int columns = 1; columns <= kPitch; ++columns) {
    check_scatter_rows(0, columns);
    check_scatter_rows(1, columns);
  }
  return failures != 0;
}
