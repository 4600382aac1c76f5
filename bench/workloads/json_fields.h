// Strict access to a JSON object: wrong types, values out of range and unknown keys are errors.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace strew::bench {

class JsonFields {
 public:
  // `where` starts every message. The object must outlive this.
  JsonFields(const nlohmann::json& object, std::string where) : object_(object), where_(std::move(where)) {
    if (!object.is_object()) fail("must be an object");
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw std::runtime_error(where_ + ": " + problem);
  }
  const std::string& where() const { return where_; }

  // Call this before reading, so that a misspelt key is not reported as a missing one.
  void allow_only(const std::vector<const char*>& keys) const {
    for (const auto& item : object_.items()) {
      if (std::find(keys.begin(), keys.end(), item.key()) == keys.end()) {
        fail("unknown key \"" + item.key() + "\"; expected one of " + join(keys));
      }
    }
  }

  bool has(const char* key) const { return object_.contains(key); }

  const nlohmann::json& at(const char* key) const {
    if (!has(key)) fail(std::string("\"") + key + "\" is missing");
    return object_.at(key);
  }

  JsonFields child(const char* key) const { return {at(key), where_ + ", " + key}; }

  std::string text(const char* key) const {
    if (!at(key).is_string() || at(key).get<std::string>().empty()) reject(key, "text that is not empty");
    return at(key);
  }

  // False when absent.
  bool flag(const char* key) const {
    if (has(key) && !at(key).is_boolean()) reject(key, "true or false");
    return has(key) && at(key).get<bool>();
  }

  double number(const char* key, double low, double high) const {
    if (!is_between(at(key), low, high)) reject(key, "a number" + range(low, high));
    return at(key);
  }

  int64_t integer(const char* key, int64_t low, int64_t high) const {
    if (!is_integer_between(at(key), low, high)) reject(key, "an integer" + range(low, high));
    return at(key);
  }

  std::vector<int64_t> integers(const char* key, int64_t low, int64_t high) const {
    const nlohmann::json& list = at(key);
    const auto fits = [&](const nlohmann::json& item) { return is_integer_between(item, low, high); };
    if (!list.is_array() || !std::all_of(list.begin(), list.end(), fits)) {
      reject(key, "a list of integers" + range(low, high));
    }
    return list.get<std::vector<int64_t>>();
  }

  // The position of the value among `names`.
  int choice(const char* key, std::span<const char* const> names) const {
    const auto found = std::find(names.begin(), names.end(), text(key));
    if (found == names.end()) reject(key, "one of " + join(names));
    return static_cast<int>(found - names.begin());
  }

  [[noreturn]] void reject(const char* key, const std::string& expected) const {
    fail(std::string("\"") + key + "\" is " + at(key).dump() + ", but must be " + expected);
  }

 private:
  static bool is_between(const nlohmann::json& value, double low, double high) {
    return value.is_number() && value.get<double>() >= low && value.get<double>() <= high;
  }

  static bool is_integer_between(const nlohmann::json& value, int64_t low, int64_t high) {
    return value.is_number_integer() &&
           is_between(value, static_cast<double>(low), static_cast<double>(high));
  }

  static std::string range(const nlohmann::json& low, const nlohmann::json& high) {
    return " from " + low.dump() + " to " + high.dump();
  }

  static std::string join(std::span<const char* const> names) {
    std::string text;
    for (const char* name : names) text.append(text.empty() ? "" : ", ").append(name);
    return text;
  }

  const nlohmann::json& object_;
  std::string where_;
};

}  // namespace strew::bench
