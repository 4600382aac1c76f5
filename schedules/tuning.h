#pragma once

#include <map>
#include <string>

#include "generators/stages.h"
#include "generators/walk.h"

namespace strew {

// One kernel's tuned parameters for one instruction set. schedules/parameters.json declares them.
class Tuning {
 public:
  // Parses "name:value,name:value".
  explicit Tuning(const std::string& text);

  int operator[](const std::string& name) const { return std::stoi(value(name)); }

  Movement movement() const {
    return value("strategy") == "direct" ? Movement::direct : Movement::shift_network;
  }

  bool bytewise() const { return value("strategy") == "byte_network"; }

  ElementPrefetch element_prefetch() const {
    return {(*this)["prefetch_elements"], (*this)["prefetch_cells"]};
  }

  // Elements in one vector.
  int vector_lanes(Halide::Type type) const { return std::max(1, (*this)["vector_bytes"] / type.bytes()); }

 private:
  const std::string& value(const std::string& name) const;

  std::map<std::string, std::string> values_;
};

}  // namespace strew
