/* Runs one op between marks: first as a scalar loop, then through strew. estimate.py traces it under qemu.
 * usage: probe OP WIDTH ELEMENTS */
#include <stdio.h>
#include <stdlib.h>
#include <strew/strew.h>
#include <string.h>

enum { kMost = 1 << 16, kRow = 64, kCells = 64, kPad = 2 };

static uint64_t self[kMost], source[kMost], actual[2 * kMost], expected[2 * kMost];
static int64_t indices[kMost];
static uint8_t mask[kMost];
static int64_t n;

__attribute__((noinline, used)) void mark(void) { __asm__ volatile("" ::: "memory"); }

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define SCALAR_LOOPS(T)                                                                                    \
  __attribute__((noinline)) static void scalar_##T(int op, int64_t size, T* out, const T* a, const T* b) { \
    switch (op) {                                                                                          \
      case kMaskedScatter:                                                                                 \
        for (int64_t i = 0; i < size; ++i) out[i] = mask[i] ? *b++ : a[i];                                 \
        break;                                                                                             \
      case kMaskedSelect:                                                                                  \
        for (int64_t i = 0; i < size; ++i)                                                                 \
          if (mask[i]) *out++ = a[i];                                                                      \
        break;                                                                                             \
      case kMaskScan:                                                                                      \
        for (int64_t i = 0, total = 0; i < size; ++i) out[i] = (T)(total += mask[i] != 0);                 \
        break;                                                                                             \
      case kWhere:                                                                                         \
        for (int64_t i = 0; i < size; ++i) out[i] = mask[i] ? b[i] : a[i];                                 \
        break;                                                                                             \
      case kConstantPad:                                                                                   \
        for (int64_t row = 0; row < size / kRow; ++row)                                                    \
          for (int64_t x = -kPad; x < kRow + kPad; ++x)                                                    \
            *out++ = x >= 0 && x < kRow ? a[row * kRow + x] : *b;                                          \
        break;                                                                                             \
      case kTranspose:                                                                                     \
        for (int64_t row = 0; row < size / kRow; ++row)                                                    \
          for (int64_t x = 0; x < kRow; ++x) *out++ = a[x * (size / kRow) + row];                          \
        break;                                                                                             \
      case kGather:                                                                                        \
        for (int64_t i = 0; i < size && (uint64_t)indices[i] < kCells; ++i) out[i] = a[indices[i]];        \
        break;                                                                                             \
      case kScatterSum:                                                                                    \
        for (int64_t i = 0; i < size && (uint64_t)indices[i] < kCells; ++i) out[indices[i]] += b[i];       \
        break;                                                                                             \
      default:                                                                                             \
        for (int64_t row = 0; row < size / kRow && (uint64_t)indices[row] < kCells; ++row)                 \
          for (int64_t x = 0; x < kRow; ++x) out[indices[row] * kRow + x] += b[row * kRow + x];            \
    }                                                                                                      \
  }

enum {
  kMaskedScatter,
  kMaskedSelect,
  kMaskScan,
  kWhere,
  kConstantPad,
  kTranspose,
  kGather,
  kScatterSum,
  kScatterRowsSum,
  kOps
};
static const char* const kNames[kOps] = {"masked_scatter", "masked_select", "mask_scan",
                                         "where",          "constant_pad",  "transpose",
                                         "gather",         "scatter_sum",   "scatter_rows_sum"};
/* NOLINTEND(bugprone-macro-parentheses) */
SCALAR_LOOPS(uint8_t)
SCALAR_LOOPS(uint16_t)
SCALAR_LOOPS(uint32_t)
SCALAR_LOOPS(uint64_t)

static void run_scalar(int op, int width) {
  void *out = expected, *a = self, *b = source;
  if (width == 1) scalar_uint8_t(op, n, out, a, b);
  if (width == 2) scalar_uint16_t(op, n, out, a, b);
  if (width == 4) scalar_uint32_t(op, n, out, a, b);
  if (width == 8) scalar_uint64_t(op, n, out, a, b);
}

#define TENSOR(data, type, rank, strides, ...) \
  (&(DLTensor){data, {kDLCPU, 0}, rank, type, (int64_t[]){__VA_ARGS__}, strides, 0})
#define FLAT(data, type) TENSOR(data, type, 1, NULL, n)

static strew_status run_strew(int op, int width, strew_context* c, int64_t* compared) {
  const DLDataType t = {kDLInt, (uint8_t)(8 * width), 1}, flag = {kDLBool, 8, 1}, i64 = {kDLInt, 64, 1};
  const strew_scatter_options sum = {.reduce = STREW_REDUCE_SUM};
  const int64_t rows = n / kRow, pads[] = {kPad, kPad};
  int64_t transposed[] = {1, rows}, one_per_row[] = {1, 0};
  DLTensor *cells = TENSOR(actual, t, 1, NULL, kCells), *cell_rows = TENSOR(actual, t, 2, NULL, kCells, kRow);
  switch (op) {
    case kMaskedScatter:
      return strew_masked_scatter(c, FLAT(self, t), FLAT(mask, flag), FLAT(source, t), FLAT(actual, t));
    case kMaskedSelect:
      return strew_masked_select(c, FLAT(self, t), FLAT(mask, flag), FLAT(actual, t),
                                 TENSOR(compared, i64, 0, NULL, 0));
    case kMaskScan:
      return strew_mask_scan(c, FLAT(mask, flag), FLAT(actual, t));
    case kWhere:
      return strew_where(c, FLAT(mask, flag), FLAT(source, t), FLAT(self, t), FLAT(actual, t));
    case kConstantPad:
      return strew_constant_pad(c, TENSOR(self, t, 2, NULL, rows, kRow), pads, 2,
                                TENSOR(source, t, 0, NULL, 0),
                                TENSOR(actual, t, 2, NULL, rows, kRow + 2 * kPad));
    case kTranspose:
      return strew_broadcast(c, TENSOR(self, t, 2, transposed, rows, kRow),
                             TENSOR(actual, t, 2, NULL, rows, kRow));
    case kGather:
      return strew_gather(c, TENSOR(self, t, 1, NULL, kCells), 0, FLAT(indices, i64), 0, FLAT(actual, t));
    case kScatterSum:
      return strew_scatter(c, cells, 0, FLAT(indices, i64), FLAT(source, t), &sum, cells);
    default:
      return strew_scatter(c, cell_rows, 0, TENSOR(indices, i64, 2, one_per_row, rows, kRow),
                           TENSOR(source, t, 2, NULL, rows, kRow), &sum, cell_rows);
  }
}

int main(int argc, char** argv) {
  int op = 0;
  while (argc == 4 && op < kOps && strcmp(argv[1], kNames[op]) != 0) ++op;
  if (argc != 4 || op == kOps || (n = atoi(argv[3])) > kMost) {
    fputs("usage: probe OP WIDTH ELEMENTS\n", stderr);
    return 2;
  }
  const int width = atoi(argv[2]);
  uint64_t bits = 1;
  for (int64_t i = 0; i < n; ++i) {
    self[i] = bits = bits * 6364136223846793005U + 1442695040888963407U;
    source[i] = ~bits;
    mask[i] = bits >> 63;
    indices[i] = (int64_t)(bits >> 40) % kCells;
  }
  strew_context* context = NULL;
  if (strew_context_create(&context) != STREW_OK || strew_context_set_threads(context, 1) != STREW_OK)
    return 1;

  int64_t compared = n;
  mark();
  run_scalar(op, width);
  mark();
  const strew_status status = run_strew(op, width, context, &compared);
  mark();
  if (status == STREW_OK && memcmp(actual, expected, compared * width) == 0) return 0;
  fprintf(stderr, "strew and the scalar loop disagree. %s\n", strew_last_error());
  return 1;
}
