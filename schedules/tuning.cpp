#include "schedules/tuning.h"

#include <sstream>

namespace strew {

Tuning::Tuning(const std::string& text) {
  std::istringstream stream(text);
  for (std::string name, value; std::getline(stream, name, ':') && std::getline(stream, value, ',');) {
    values_[name] = value;
  }
}

const std::string& Tuning::value(const std::string& name) const {
  _halide_user_assert(values_.contains(name)) << "The generator parameter `tuning` lacks " << name
                                              << ": pass PARAMS from strew_generator_params().\n";
  return values_.at(name);
}

}  // namespace strew
