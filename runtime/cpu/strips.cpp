#include "runtime/cpu/strips.h"

#include <cstdlib>
#include <optional>
#include <utility>

#include "runtime/cpu/copy.h"
#include "runtime/cpu/mask.h"

namespace strew::cpu {
namespace {

constexpr int64_t kLine = 64;
static_assert(kLine <= Strip::kMostRows);

// The loop that is densest for an operand, if the loops inside it touch more lines than a Reader holds.
std::optional<int> loop_across_rows(const Nest& nest, int operand) {
  std::optional<int> densest;
  int64_t step = INT64_MAX, elements = 1, row_bytes = 0;
  for (int i = 0; i < nest.rank; ++i) {
    const int64_t extent = nest.loops[i].extent, stride = std::abs(nest.loops[i].stride[operand]);
    if (stride == 0 || (i == 0 && is_one_element(extent, stride))) continue;
    if (stride < step) {
      row_bytes = std::min(elements, kStretchBytes) * std::min(step, kLine);
      densest = i;
      step = stride;
    }
    elements *= extent;
  }
  return step <= kLine / 2 && row_bytes >= kStretchBytes / 2 ? densest : std::nullopt;
}

// Points an operand at `memory`, where it is dense but for the loops over which it is broadcast.
void pack(Nest& block, int operand, char* memory, int64_t width) {
  block.data[operand] = memory;
  for (int i = 0; i < block.rank; ++i) {
    int64_t& stride = block.loops[i].stride[operand];
    if (stride != 0) stride = std::exchange(width, width * block.loops[i].extent);
  }
}

bool is_same(const Nest& nest, int a, int b) {
  return nest.data[a] == nest.data[b] &&
         std::all_of(nest.loops, nest.loops + nest.rank,
                     [&](const Loop& loop) { return loop.stride[a] == loop.stride[b]; });
}

}  // namespace

// The widest operand that needs strips shapes them.
StripShape::StripShape(const Nest& whole, const Roles& roles) : nest(whole), roles(roles) {
  nest.merge();
  for (int operand = 0, widest = 0; operand < kMaxOperands; ++operand) {
    const std::optional<int> across =
        roles.width[operand] > widest ? loop_across_rows(nest, operand) : std::nullopt;
    if (!across) continue;
    widest = roles.width[operand];
    loop = *across;
    rows = kLine / std::abs(nest.loops[loop].stride[operand]);
  }
}

Strip::Strip(const StripShape& shape, int64_t begin, int64_t end) : roles_(shape.roles), strip_(shape.nest) {
  const Nest& nest = shape.nest;
  const Roles& roles = shape.roles;
  int64_t row = 1;
  for (int i = 0; i < shape.loop; ++i) row *= nest.loops[i].extent;
  const int64_t extent = nest.loops[shape.loop].extent;
  const int64_t left = std::min(extent - begin / row % extent, (end - begin) / row);
  size_ = std::min(end - begin, row - begin % row);
  if (begin % row != 0 || left < 2) return;

  const int64_t rows = std::min(left, shape.rows);
  size_ = rows * row;
  for (int64_t i = shape.loop, at = begin / row; i < nest.rank; at /= nest.loops[i++].extent)
    strip_.slice(static_cast<int>(i), at % nest.loops[i].extent, rows);
  strip_.rank = shape.loop + 1;

  int bytes = 0;
  for (int operand = 0; operand < kMaxOperands; ++operand) {
    is_staged_[operand] = roles.width[operand] > 0 && loop_across_rows(strip_, operand) == shape.loop;
    if (!is_staged_[operand]) continue;
    const bool is_written = roles.written != Roles::kNone && is_same(nest, operand, roles.written);
    if (is_written && operand != roles.written && updated_ == Roles::kNone) {
      updated_ = operand;
    } else {
      bytes += roles.width[operand];
    }
  }
  const int64_t most_columns = kBlockBytes / (bytes * rows), blocks = ceil_div(row, most_columns);
  limits_ = Limits::for_volume(
      strip_, blocks == 1 ? row : std::min(most_columns & -kTileStep, round_up(row / blocks + 1, kTileStep)));
  limits_.steps[shape.loop] = rows;
  segments_ = blocks == 1 ? 1 : rows;
}

void Strip::count(int64_t* starts) {
  const int operand = roles_.counted;
  std::fill_n(starts + 1, segments_, 0);
  const auto count_rows = [&](const Nest& block) {
    const Mask mask(block, operand);
    const int64_t length = block.size() / segments_;
    for (int64_t i = 0; i < segments_; ++i) starts[i + 1] += mask.count(i * length, (i + 1) * length);
  };
  if (is_staged_[operand]) {
    for (Pieces piece(strip_, limits_); piece; ++piece) {
      Nest block = *piece;
      pack(block, operand, buffer_, 1);
      copy_between(block, *piece, operand, 1);
      count_rows(block);
    }
  } else {
    count_rows(strip_);
  }
  for (int64_t i = 0; i < segments_; ++i) starts[i + 1] += starts[i];
}

Nest Strip::load(const Nest& piece) {
  Nest block = piece;
  char* memory = buffer_;
  for (int operand = 0; operand < kMaxOperands; ++operand) {
    if (!is_staged_[operand] || operand == updated_) continue;
    const int width = roles_.width[operand];
    pack(block, operand, memory, width);
    memory += round_up(piece.size() * width, kLine);
    if (operand != roles_.written || updated_ != Roles::kNone) copy_between(block, piece, operand, width);
  }
  if (updated_ != Roles::kNone) block.copy_operand(updated_, block, roles_.written);
  return block;
}

void Strip::store(const Nest& piece, const Nest& block) const {
  const int operand = roles_.written;
  if (operand != Roles::kNone && is_staged_[operand])
    copy_between(piece, block, operand, roles_.width[operand]);
}

}  // namespace strew::cpu
