#include "harness/families.h"

#include "harness/cases.h"

namespace strew::test {
namespace {

constexpr int64_t kKi = 1 << 10;
constexpr int64_t kMi = 1 << 20;

// Mostly small, and one time in ten large enough for threads.
int64_t some_size(Rng& rng) {
  return rng.chance(0.1) ? rng.between(32 * kKi, 160 * kKi) : rng.log_uniform(8 * kKi);
}

int64_t rows_in(int64_t size, int64_t row) { return std::max<int64_t>(size / row, 2); }

// The form that the fastest kernels want.
void make_plain(Problem& problem) {
  problem.strides = Strides::kRowMajor;
  problem.irregular = problem.faulty = false;
}

void set_rows(Problem& problem, Rng& rng, int64_t rows, int64_t length) {
  const int64_t batch = rng.pick({1, 1, 1, 2, 3});
  problem.set_shape(rng, batch == 1 ? Shape{rows, length} : Shape{batch, rows_in(rows, batch), length});
  problem.repeat_along(rng, problem.shape.size() - 1, problem.shape.size());
}

void repeat_at_random(Problem& problem, Rng& rng) {
  for (int64_t& extent : problem.varying) extent = rng.chance(0.35) ? 1 : extent;
}

void anything(Problem& problem, Rng& rng, int64_t /*i*/) {
  if (rng.chance(0.5)) repeat_at_random(problem, rng);
}

void empty(Problem& problem, Rng& rng, int64_t i) {
  Shape shape = random_shape(rng, rng.between(1, 4), 100);
  shape[rng.below(std::ssize(shape))] = 0;
  problem.set_shape(rng, shape);
  anything(problem, rng, i);
}

// Below, at and above 2^0 to 2^16, in every width.
void powers_of_two(Problem& problem, Rng& rng, int64_t i) {
  Choices choices(i);
  const int64_t power = int64_t{1} << choices.next(17);
  problem.set_shape(rng, {power + choices.next(3) - 1});
  const int64_t width = kWidths[choices.next(5)];
  problem.set_width(rng, width);
  make_plain(problem);
}

// Every length of tail, in every width.
void short_vectors(Problem& problem, Rng& rng, int64_t i) {
  Choices choices(i);
  problem.set_width(rng, kWidths[choices.next(5)]);
  problem.set_shape(rng, {1 + choices.next(140)});
  make_plain(problem);
}

void large_vectors(Problem& problem, Rng& rng, int64_t i) {
  problem.set_shape(rng, {scaled(2 * kMi >> i % 5) + rng.between(-1, 1)});
  problem.set_width(rng, kWidths[(i + rng.below(2)) % 5]);
  problem.mask.density = rng.pick({0.02, 0.5, 0.5, 0.98});
  make_plain(problem);
}

void large_tensors(Problem& problem, Rng& rng, int64_t i) {
  problem.set_shape(rng, random_shape(rng, rng.between(1, 4), scaled(400 * kKi)));
  anything(problem, rng, i);
}

void short_rows(Problem& problem, Rng& rng, int64_t i) {
  const int64_t length = 1 + i % 70;
  set_rows(problem, rng, rows_in(some_size(rng), length), length);
}

void long_rows(Problem& problem, Rng& rng, int64_t /*i*/) {
  const auto length = rng.pick<int64_t>({rng.between(71, 999), rng.between(1000, 9000), 64 << rng.below(7)});
  set_rows(problem, rng, rows_in(rng.between(2 * kKi, 128 * kKi), length), length);
}

void large_rows(Problem& problem, Rng& rng, int64_t i) {
  const int64_t length = std::array{3, 16, 80, 128, 1024, 3584}[i % 6];
  set_rows(problem, rng, scaled(kMi) / length, length);
  make_plain(problem);
}

void repeated_outside(Problem& problem, Rng& rng, int64_t /*i*/) {
  const int64_t size = some_size(rng);
  const int64_t repeats = 1 + rng.log_uniform(size);
  problem.set_shape(rng,
                    concatenate({repeats}, random_shape(rng, rng.between(1, 2), rows_in(size, repeats))));
  problem.repeat_along(rng, 0, 1);
}

void repeated_in_the_middle(Problem& problem, Rng& rng, int64_t /*i*/) {
  const int64_t rank = rng.between(3, 4);
  problem.set_shape(rng, random_shape(rng, rank, 8 + some_size(rng)));
  problem.repeat_along(rng, 1, 2);
  if (rank == 4 && rng.chance(0.5)) problem.varying.back() = 1;
}

void short_inner_dims(Problem& problem, Rng& rng, int64_t i) {
  const int64_t inner = 1 + i % 7;
  const int64_t rows = rows_in(some_size(rng), inner);
  problem.set_shape(rng, concatenate(random_shape(rng, rng.between(1, 2), rows), {inner}));
  anything(problem, rng, i);
}

// Masks whose stretches each suit another form: sparse, in runs, dense, and uniform.
void patchy_masks(Problem& problem, Rng& rng, int64_t i) {
  const int64_t length = std::array{1, 1, 3, 20}[i % 4];
  set_rows(problem, rng, rng.between(70 * kKi, 140 * kKi) / (length == 20 ? 2 : 1), length);
  problem.mask.is_patchy = true;
  if (i % 8 < 4) make_plain(problem);
}

void permuted(Problem& problem, Rng& rng, int64_t i) {
  const int64_t rank = rng.between(2, 4);
  problem.set_shape(rng, random_shape(rng, rank, 4 + some_size(rng)));
  problem.strides = rng.pick({Strides::kChannelsLast, Strides::kColumnMajor, Strides::kMixed});
  anything(problem, rng, i);
}

void high_ranks(Problem& problem, Rng& rng, int64_t i) {
  Shape shape(6 + i % 11, 2);
  for (int64_t& extent : shape) extent = rng.chance(0.15) ? (shape.size() < 12 ? 3 : 1) : 2;
  problem.set_shape(rng, shape);
  problem.strides = Strides::kScrambled;
  anything(problem, rng, i);
}

// Rows whose pitch makes a column's cells share cache sets.
void power_of_two_pitch(Problem& problem, Rng& rng, int64_t i) {
  const int64_t pitch = 256 << rng.below(4);
  problem.set_shape(rng, {scaled(i < 2 ? kMi : 96 * kKi) / pitch, pitch});
  problem.set_dim(rng, i % 2);
  problem.cells = problem.shape[problem.dim];
  make_plain(problem);
}

void each_dim(Problem& problem, Rng& rng, int64_t i) {
  problem.set_shape(rng, random_shape(rng, 3, 100 * kKi));
  problem.set_dim(rng, i % 3);
}

void many_updates(Problem& problem, Rng& rng, int64_t i) {
  const int64_t rank = rng.between(1, 3);
  problem.set_shape(rng, random_shape(rng, rank, 200 + some_size(rng)));
  anything(problem, rng, i);
  problem.cells = rng.log_uniform(problem.shape[problem.dim] / 16 + 1);
}

void few_updates(Problem& problem, Rng& rng, int64_t i) {
  anything(problem, rng, i);
  if (problem.shape.empty()) return;
  problem.shape[problem.dim] = problem.varying[problem.dim] = rng.between(1, 8);
  const int64_t lines = element_count(problem.shape) / problem.shape[problem.dim];
  problem.cells = rows_in(rng.between(2 * kKi, 96 * kKi), lines);
}

void long_lines(Problem& problem, Rng& rng, int64_t i) {
  problem.set_shape(rng, {scaled(kMi) + rng.between(-1, 1)});
  problem.cells = std::array<int64_t, 4>{1, 1000, 70000, scaled(kMi)}[i % 4];
  problem.indices = i < 4 ? IndexPattern::kUniform : problem.indices;
  make_plain(problem);
}

void one_hot_cell(Problem& problem, Rng& rng, int64_t i) {
  problem.set_shape(rng, random_shape(rng, rng.between(1, 2), 128 * kKi));
  anything(problem, rng, i);
  problem.indices = rng.pick({IndexPattern::kOneHot, IndexPattern::kMostlyHot});
}

}  // namespace

Problem Family::problem(Rng& rng, Op op, int64_t i) const {
  Problem problem = random_problem(rng, op, 3000);
  narrow(problem, rng, i);
  return problem;
}

std::vector<Family> families_of(Op op) {
  std::vector<Family> families{
      {"Anything", 1500, anything},
      {"Empty", 60, empty},
      {"PowersOfTwo", 17 * 3 * 5, powers_of_two},
      {"ShortVectors", 5 * 140, short_vectors},
      {"LargeVectors", 5, large_vectors},
      {"LargeTensors", 8, large_tensors},
      {"ShortRows", 3 * 70, short_rows},
      {"LongRows", 24, long_rows},
      {"LargeRows", is_indexed(op) || op == Op::kMaskedScatter ? 6 : 2, large_rows},
      {"RepeatedOutside", 80, repeated_outside},
      {"RepeatedInTheMiddle", 80, repeated_in_the_middle},
      {"ShortInnerDims", 7 * 12, short_inner_dims},
      {"Permuted", 100, permuted},
      {"HighRanks", 4 * 11, high_ranks},
  };
  if (op == Op::kMaskedScatter || op == Op::kMaskedSelect || op == Op::kWhere) {
    families.push_back({"PatchyMasks", 16, patchy_masks});
  }
  if (is_indexed(op)) {
    families.insert(families.end(), {{"PowerOfTwoPitch", 16, power_of_two_pitch},
                                     {"EachDim", 24, each_dim},
                                     {"ManyUpdates", 100, many_updates},
                                     {"FewUpdates", 50, few_updates},
                                     {"LongLines", 6, long_lines},
                                     {"OneHotCell", 16, one_hot_cell}});
  }
  return families;
}

Problem sample_problem(Rng& rng, Op op, int64_t min_size, int64_t max_size) {
  const std::vector<Family> families = families_of(op);
  while (true) {
    const Family family = rng.pick(families);
    Problem problem = family.problem(rng, op, rng.below(family.cases));
    problem.faulty = false;
    const int64_t size = element_count(problem.shape);
    if (size >= min_size && size <= max_size) return problem;
  }
}

}  // namespace strew::test
