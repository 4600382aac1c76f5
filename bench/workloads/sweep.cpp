#include "workloads/sweep.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "support/rng.h"
#include "workloads/workload_file.h"

namespace strew::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kHighestRank = 5;

// Draws one case. Its name gathers what is unusual about it, so that a ranking shows the slow kinds.
class Case {
 public:
  Case(Op op, uint64_t seed, int64_t max_elements) : op_(op), random_(seed) {
    row_ = {{"name", ""}, {"op", kOpNames.at(static_cast<size_t>(op))}};
    shape_ = draw_shape(log_uniform(kFewestSweepElements, max_elements));
    draw_dtype();
    if (is_masked(op)) draw_masked();
    if (op == Op::kBroadcast) draw_broadcast();
    if (op == Op::kConstantPad) draw_pad();
    if (op == Op::kScatter || op == Op::kGather) draw_along_dim();
    if (op == Op::kScatterNd) draw_coordinates();
    if (is_scatter(op)) draw_in_place();
  }

  Json finish(int64_t number) {
    std::string name = row_["op"].get<std::string>() + "/" + std::to_string(number) + "_";
    name += row_["dtype"].get<std::string>();
    for (size_t d = 0; d < shape_.size(); ++d)
      name.append(d == 0 ? "_" : "x").append(std::to_string(shape_[d]));
    row_["name"] = name + tags_;
    return row_;
  }

 private:
  int rank() const { return static_cast<int>(shape_.size()); }
  int below(size_t bound) { return static_cast<int>(random_.below(static_cast<int64_t>(bound))); }
  void tag(const std::string& text) { tags_ += "_" + text; }

  int64_t log_uniform(int64_t low, int64_t high) {
    const auto base = static_cast<double>(low);
    return std::llround(base * std::pow(static_cast<double>(high) / base, random_.unit()));
  }

  Shape draw_shape(int64_t elements) {
    Shape shape(1 + below(kHighestRank));
    const bool has_short_rows = shape.size() > 1 && random_.chance(0.3);
    for (size_t d = shape.size() - 1; d > 0; --d) {
      // Up to the square of an even share of what is left.
      const double most = std::pow(static_cast<double>(elements), 2.0 / static_cast<double>(d + 1));
      shape[d] = has_short_rows && d + 1 == shape.size() ? 1 + below(7) : log_uniform(1, std::llround(most));
      elements = std::max<int64_t>(elements / shape[d], 1);
    }
    shape[0] = elements;
    return shape;
  }

  void draw_dtype() {
    const int reduce = is_scatter(op_) && random_.chance(0.6) ? 1 + below(kReduceNames.size() - 1) : 0;
    const int first = reduce == STREW_REDUCE_MEAN ? 1 : 0;  // bool has no mean
    const size_t last = reduce == 0 ? kDtypeNames.size() : test::kReducibleTypes.size();
    row_["dtype"] = kDtypeNames.at(first + below(last - first));
    if (op_ == Op::kMaskScan) row_["dtype"] = random_.chance(0.5) ? "i32" : "i64";
    if (reduce == 0) return;
    row_["reduce"] = kReduceNames.at(reduce);
    tag(kReduceNames.at(reduce));
    if (random_.chance(0.3)) {
      row_["exclude_self"] = true;
      tag("noself");
    }
  }

  // Sets `key` to a tensor that is dense, transposed, channels-last, narrowed or stepped.
  void draw_tensor(const char* key, const Shape& shape, double unusual = 0.3) {
    row_[key] = {{"shape", shape}};
    if (shape.empty() || !random_.chance(unusual)) return;
    std::vector<int> order(shape.size());  // outermost first
    std::iota(order.begin(), order.end(), 0);
    const int kind = below(std::min<size_t>(shape.size() + 1, 4));
    if (kind == 2) std::swap(order[below(shape.size() - 1)], order.back());
    if (kind == 3) std::rotate(order.begin() + 1, order.begin() + 2, order.end());
    if (kind == 1 && shape.size() == 1) return;

    Shape strides(shape.size());
    int64_t stride = kind == 0 ? 2 : 1;
    for (auto dim = order.rbegin(); dim != order.rend(); ++dim) {
      strides[*dim] = stride;
      stride *= shape[*dim] + (kind == 1 && dim == order.rbegin() ? 1 + below(3) : 0);
    }
    row_[key]["strides"] = strides;
    tag(std::string(key) + std::array{"-stepped", "-narrowed", "-transposed", "-nhwc"}.at(kind));
  }

  // A tensor that may be broadcast over any of the dims: leading, middle or trailing.
  void draw_broadcast_tensor(const char* key, double broadcasts) {
    Shape shape = shape_;
    if (random_.chance(broadcasts)) {
      std::string dims;
      for (int64_t& extent : shape) {
        if (random_.chance(0.5)) extent = 1;
        dims += extent == 1 ? '1' : 'n';
      }
      if (shape != shape_) tag(std::string(key) + "-" + dims);
    }
    draw_tensor(key, shape);
  }

  void draw_scalar_source() {
    row_["source"] = Json::array();
    tag("value");
  }

  void draw_in_place() {
    if (random_.chance(0.5)) {
      row_["in_place"] = true;
      tag("inplace");
    } else {
      draw_tensor("out", shape_, 0.15);
    }
  }

  void draw_masked() {
    if (op_ != Op::kMaskScan) draw_tensor("self", shape_);
    draw_broadcast_tensor("mask", op_ == Op::kMaskScan ? 0 : 0.4);
    constexpr std::array kPercents{1, 5, 15, 30, 50, 50, 70, 90, 99};
    const int percent = kPercents.at(below(kPercents.size()));
    row_["mask"]["density"] = percent / 100.0;
    tag(std::to_string(percent) + "pct");
    const int64_t stored = test::element_count(row_["mask"]["shape"].get<Shape>());
    if (stored >= 256 && random_.chance(0.25)) {
      row_["mask"]["run"] = log_uniform(2, std::min<int64_t>(stored / 64, 4096));
      tag("runs");
    }
    if (op_ == Op::kWhere) random_.chance(0.3) ? draw_scalar_source() : draw_broadcast_tensor("source", 0.3);
    if (op_ == Op::kWhere || op_ == Op::kMaskedScatter) draw_in_place();
  }

  void draw_broadcast() {
    draw_broadcast_tensor("self", 0.7);
    draw_tensor("out", shape_);
  }

  void draw_pad() {
    draw_tensor("self", shape_);
    Shape pads;
    for (int d = rank() - 1, first = below(std::min(rank(), 3)); d >= rank() - 1 - first; --d) {
      const int64_t most = std::min<int64_t>(shape_[d], 4);
      for (int side = 0; side < 2; ++side) {
        pads.push_back(shape_[d] > 2 && random_.chance(0.1) ? -1 : random_.below(most + 1));
      }
    }
    row_["pads"] = pads;
  }

  // Draws the index's pattern and type, and returns how many indices go into `slots`.
  int64_t draw_index_kind(Json& index, int64_t slots) {
    const int pattern = below(kPatternNames.size());
    index["pattern"] = kPatternNames.at(pattern);
    tag(kPatternNames.at(pattern));
    if (random_.chance(0.25)) {
      index["dtype"] = "i32";
      tag("i32");
    }
    const bool is_unique = static_cast<IndexPattern>(pattern) == IndexPattern::kPermutation;
    return log_uniform(std::max<int64_t>(slots / 16, 1), is_unique ? slots : 2 * slots);
  }

  void draw_along_dim() {
    const int dim = below(rank());
    row_["dim"] = dim;
    tag("dim" + std::to_string(dim));
    Json kind;
    Shape moved = shape_;
    moved[dim] = draw_index_kind(kind, shape_[dim]);
    // Many updates into few slots, as in a histogram.
    if (kind["pattern"] != "permutation" && random_.chance(0.3)) shape_[dim] = log_uniform(1, shape_[dim]);
    draw_tensor("self", shape_);

    const bool has_rows = rank() > 1 && random_.chance(0.4);
    draw_tensor("index", moved, has_rows ? 0 : 0.2);
    row_["index"].update(kind);
    if (has_rows && random_.chance(0.2)) {
      row_["index"]["row_constant"] = true;
      tag("denserows");
    } else if (has_rows) {
      Shape strides(rank(), 0);
      strides[dim] = 1;
      row_["index"]["strides"] = strides;
      tag("rows");
    }
    if (op_ == Op::kScatter) random_.chance(0.15) ? draw_scalar_source() : draw_tensor("source", moved);
  }

  void draw_coordinates() {
    draw_tensor("self", shape_);
    const int depth = 1 + below(std::min(rank(), 3));
    tag("k" + std::to_string(depth));
    Json index;
    const int64_t count = draw_index_kind(index, Layout::row_major(shape_).elements(0, depth));
    index["shape"] = {count, depth};
    row_["index"] = index;
    if (random_.chance(0.15)) draw_scalar_source();
  }

  Op op_;
  test::Rng random_;
  Json row_;
  Shape shape_;
  std::string tags_;
};

}  // namespace

std::string draw_sweep(int64_t count, uint64_t seed, int64_t max_elements) {
  test::Rng random(seed);
  std::string text = R"({"version": )" + std::to_string(kWorkloadFileVersion) + R"(, "workloads": [)";
  for (int64_t number = 0; number < count; ++number) {
    const auto op = static_cast<Op>(number % std::ssize(kOpNames));
    text.append(number == 0 ? "\n  " : ",\n  ")
        .append(Case(op, random.bits(), max_elements).finish(number).dump());
  }
  return text + "\n]}\n";
}

}  // namespace strew::bench
