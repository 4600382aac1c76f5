// A section of a tuning file is what the search changes at a time: one kernel's parameters for one element
// type, or parameters of the whole library.
#pragma once

#include <string>
#include <vector>

#include "tuner/files.h"

namespace strew::tuner {

using Names = std::vector<std::string>;

struct Section {
  std::string id;  // isa/kernel.type, as the build and the probe call it
  std::string isa;
  std::string name;  // its key in a tuning file
  bool is_library_wide = false;
  Json ranges = Json::object();  // each parameter's possible values
  Json values = Json::object();  // and those in force
};

// Joins a build's sections.json with schedules/parameters.json.
std::vector<Section> parse_sections(const Json& in_force, const Json& declared);

// Every choice of `count` of the section's parameters.
std::vector<Names> parameter_sets(const Section& section, size_t count);

// All values that differ from those in force in each of `parameters`, and in no other.
std::vector<Json> alternatives(const Section& section, const Names& parameters);

// The other values that the section's kernel has for its other types.
std::vector<Json> values_of_siblings(const std::vector<Section>& sections, const Section& section);

// "kernel.type a=1 b=2", for those of `values` that are not in force.
std::string describe_change(const Section& section, const Json& values);

Json empty_tuning(const std::string& arch);

// `tuning` with the section set to `values`, for builds that run as `isa`.
Json with_values(Json tuning, const Section& section, const Json& values, const std::string& isa);

}  // namespace strew::tuner
