#include "workloads/workload_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>

#include "workloads/json_fields.h"
#include "workloads/shape_rules.h"

namespace strew::bench {
namespace {

using nlohmann::json;
using Keys = std::vector<const char*>;

Keys keys_of(Op op) {
  const std::array<Keys, kOpNames.size()> own{{
      {"self", "mask", "source", "out", "in_place", "decomposed"},
      {"self", "mask"},
      {"mask", "out"},
      {"self", "mask", "source", "out", "in_place"},
      {"self", "out"},
      {"self", "pads", "out"},
      {"self", "index", "source", "out", "in_place", "reduce", "exclude_self", "dim"},
      {"self", "index", "source", "out", "in_place", "reduce", "exclude_self"},
      {"self", "index", "out", "dim"},
  }};
  Keys keys{"name", "op", "dtype", "target"};
  for (const char* key : own.at(static_cast<size_t>(op))) keys.push_back(key);
  return keys;
}

// A tensor is a shape, or an object that may also have strides and `extra_keys`.
Layout read_layout(const JsonFields& row, const char* key, Keys extra_keys = {}) {
  const bool is_shape = !row.at(key).is_object();
  const JsonFields fields = is_shape ? row : row.child(key);
  if (!is_shape) {
    extra_keys.insert(extra_keys.begin(), {"shape", "strides"});
    fields.allow_only(extra_keys);
  }
  const char* shape_key = is_shape ? key : "shape";
  const Shape shape = fields.integers(shape_key, 1, kMaxElements);
  if (!is_within_limits(shape)) fields.reject(shape_key, kLimitsText);
  Layout layout = Layout::row_major(shape);
  if (!is_shape && fields.has("strides")) {
    layout.strides = fields.integers("strides", 0, kMaxElements);
    if (layout.strides.size() != shape.size()) fields.reject("strides", "as long as the shape");
    if (!has_usable_strides(layout))
      fields.reject("strides", "nested, with no overlap and under 2^36 elements");
  }
  return layout;
}

void read_mask(const JsonFields& row, Workload& workload) {
  workload.selector = read_layout(row, "mask", {"density", "run", "causal"});
  if (!row.at("mask").is_object()) return;
  const JsonFields fields = row.child("mask");
  MaskSpec& mask = workload.mask;
  mask.causal = fields.flag("causal");
  if (mask.causal) fields.allow_only({"shape", "strides", "causal"});
  if (mask.causal && workload.selector.rank() < 2) fields.reject("shape", "2-D or more for a causal mask");
  if (fields.has("density")) mask.density = fields.number("density", 0, 1);
  if (fields.has("run")) mask.run = fields.integer("run", 1, workload.selector.stored().elements());
}

void read_index(const JsonFields& row, Workload& workload) {
  Keys keys{"dtype", "pattern"};
  if (workload.op != Op::kScatterNd) keys.push_back("row_constant");
  workload.selector = read_layout(row, "index", keys);
  workload.selector_dtype = test::kI64;
  if (!row.at("index").is_object()) return;
  const JsonFields fields = row.child("index");
  if (fields.has("dtype") && fields.choice("dtype", std::array{"i64", "i32"}) == 1) {
    workload.selector_dtype = test::kI32;
  }
  if (fields.has("pattern")) {
    workload.index.pattern = static_cast<IndexPattern>(fields.choice("pattern", kPatternNames));
  }
  workload.index.row_constant = fields.flag("row_constant");
}

Target read_target(const JsonFields& fields) {
  fields.allow_only({"torch_speedup", "highway_ratio", "floor_ratio", "nanoseconds"});
  const auto figure = [&](const char* key) {
    return fields.has(key) ? std::optional(fields.number(key, 0.001, 1e12)) : std::nullopt;
  };
  return {figure("torch_speedup"), figure("highway_ratio"), figure("floor_ratio"), figure("nanoseconds")};
}

Workload read_workload(const JsonFields& row) {
  Workload workload;
  const Op op = workload.op = static_cast<Op>(row.choice("op", kOpNames));
  row.allow_only(keys_of(op));
  workload.name = row.text("name");
  workload.dtype = kDtypes.at(row.choice("dtype", kDtypeNames));
  workload.in_place = row.flag("in_place");
  workload.decomposed = row.flag("decomposed");
  workload.options.exclude_self = row.flag("exclude_self") ? 1 : 0;
  if (row.has("reduce")) workload.options.reduce = row.choice("reduce", kReduceNames);
  if (row.has("target")) workload.target = read_target(row.child("target"));

  if (op != Op::kMaskScan) workload.self = read_layout(row, "self");
  if (is_masked(op)) read_mask(row, workload);
  if (is_indexed(op)) read_index(row, workload);
  if (is_indexed(op) && workload.self.rank() == 0) row.reject("self", "1-D or more");
  if (op == Op::kConstantPad) workload.pads = row.integers("pads", -kMaxElements, kMaxElements);
  if (row.has("dim")) {
    const int rank = workload.self.rank();
    workload.dim = static_cast<int32_t>((row.integer("dim", -rank, rank - 1) + rank) % rank);
  }
  const auto optional_layout = [&](const char* key) {
    return row.has(key) ? std::optional(read_layout(row, key)) : std::nullopt;
  };
  try {
    complete_shapes(workload, optional_layout("source"), optional_layout("out"));
  } catch (const std::invalid_argument& error) {
    row.fail(error.what());
  }
  return workload;
}

json parse_json(const std::string& text) {
  try {
    return json::parse(text);
  } catch (const json::exception& error) {
    throw std::runtime_error(std::string("not valid JSON: ") + error.what());
  }
}

}  // namespace

std::vector<Workload> parse_workloads(const std::string& json_text) {
  const json document = parse_json(json_text);
  const JsonFields file(document, "the top level");
  file.allow_only({"version", "workloads"});
  if (file.at("version") != kWorkloadFileVersion)
    file.reject("version", std::to_string(kWorkloadFileVersion));
  const json& rows = file.at("workloads");
  if (!rows.is_array() || rows.empty()) file.fail("\"workloads\" must be a list of at least one workload");

  std::vector<Workload> workloads;
  std::set<std::string> names;
  for (const json& row : rows) {
    const std::string label =
        row.contains("name") ? row["name"].dump() : std::to_string(workloads.size() + 1);
    const JsonFields fields(row, "workload " + label);
    workloads.push_back(read_workload(fields));
    if (!names.insert(workloads.back().name).second) fields.fail("an earlier workload has the same \"name\"");
  }
  return workloads;
}

std::vector<Workload> read_workloads(const std::string& path) {
  const std::ifstream file(path);
  if (!file) throw std::runtime_error(path + ": " + std::strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  try {
    return parse_workloads(text.str());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

}  // namespace strew::bench
