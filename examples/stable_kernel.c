/* Calls a generated kernel through its C header, with no libstrew. After `./dev kernels TARGET DIR`:
 *   cc stable_kernel.c -IDIR/include -LDIR/lib -lstrew_scatter_rows_sum_f32 -lstrew_halide_runtime \
 *      -lpthread -ldl -lm */
#include <HalideRuntime.h>
#include <stdio.h>

#include "strew_scatter_rows_sum_f32.h"

static halide_buffer_t buffer(void* data, halide_type_code_t code, uint8_t bits, int rank,
                              halide_dimension_t* dims) {
  const halide_buffer_t result = {.host = data, .type = {code, bits, 1}, .dimensions = rank, .dim = dims};
  return result;
}

int main(void) {
  int64_t to[3] = {1, 0, 1};
  float messages[3][2] = {{1, 10}, {2, 20}, {4, 40}}, nodes[2][2] = {{0, 0}, {0, 0}};

  /* Each dim is {min, extent, stride, flags}, and the innermost comes first. */
  halide_dimension_t index_dims[] = {{0, 3, 1, 0}};
  halide_dimension_t src_dims[] = {{0, 2, 1, 0}, {0, 3, 2, 0}}, out_dims[] = {{0, 2, 1, 0}, {0, 2, 2, 0}};
  halide_buffer_t index = buffer(to, halide_type_int, 64, 1, index_dims);
  halide_buffer_t src = buffer(messages, halide_type_float, 32, 2, src_dims);
  halide_buffer_t out = buffer(nodes, halide_type_float, 32, 2, out_dims);
  if (strew_scatter_rows_sum_f32(&index, &src, &out) != 0) return 1;

  printf("nodes: (%g, %g), (%g, %g)\n", nodes[0][0], nodes[0][1], nodes[1][0], nodes[1][1]);
  return nodes[0][0] != 2 || nodes[0][1] != 20 || nodes[1][0] != 5 || nodes[1][1] != 50;
}
