#include "tuner/section.h"

#include <set>

namespace strew::tuner {
namespace {

std::string plain_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

std::vector<Section> parse_sections(const Json& in_force, const Json& declared) {
  std::vector<Section> sections;
  for (const auto& [id, texts] : in_force.items()) {
    const size_t slash = id.find('/'), dot = id.find('.');
    const std::string kernel = id.substr(slash + 1, dot - slash - 1);
    const bool is_library_wide = id.ends_with(".any");
    Section section{id, id.substr(0, slash), is_library_wide ? kernel : id.substr(slash + 1),
                    is_library_wide};
    if (!texts.empty()) section.ranges = declared.at(kernel);
    for (const auto& [name, range] : section.ranges.items()) {
      for (const Json& value : range) {
        if (plain_text(value) == texts.at(name).get<std::string>()) section.values[name] = value;
      }
    }
    sections.push_back(section);
  }
  return sections;
}

std::vector<Names> parameter_sets(const Section& section, size_t count) {
  std::vector<Names> sets{{}};
  for (const auto& parameter : section.ranges.items()) {
    for (size_t i = 0, smaller = sets.size(); i < smaller; ++i) {
      if (sets[i].size() == count) continue;
      sets.push_back(sets[i]);
      sets.back().push_back(parameter.key());
    }
  }
  std::erase_if(sets, [&](const Names& set) { return set.size() != count; });
  return sets;
}

std::vector<Json> alternatives(const Section& section, const Names& parameters) {
  std::vector<Json> all(1, section.values);
  for (const std::string& name : parameters) {
    std::vector<Json> longer;
    for (const Json& values : all) {
      for (const Json& value : section.ranges.at(name)) {
        if (value != section.values.at(name)) longer.emplace_back(values)[name] = value;
      }
    }
    all = longer;
  }
  return all;
}

std::vector<Json> values_of_siblings(const std::vector<Section>& sections, const Section& section) {
  const std::string kernel = section.id.substr(0, section.id.find('.') + 1);
  std::set<Json> found;
  for (const Section& other : sections) {
    if (other.id.starts_with(kernel) && other.values != section.values) found.insert(other.values);
  }
  return {found.begin(), found.end()};
}

std::string describe_change(const Section& section, const Json& values) {
  std::string text = section.name;
  for (const auto& [name, value] : values.items()) {
    if (value != section.values.at(name)) text += " " + name + "=" + plain_text(value);
  }
  return text;
}

Json empty_tuning(const std::string& arch) {
  return {{"version", 1}, {"target", arch}, {"parameters", Json::object()}};
}

Json with_values(Json tuning, const Section& section, const Json& values, const std::string& isa) {
  // The two differ for a scalar kernel, whose values a build takes from its lowest instruction set.
  for (const std::string& owner : {isa, section.isa}) tuning["parameters"][owner][section.name] = values;
  return tuning;
}

}  // namespace strew::tuner
