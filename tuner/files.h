// Whole files. Every function throws std::runtime_error with the path and the cause.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

namespace strew::tuner {

// Keeps the order of keys, so that a tuned file differs from its start only where a value changed.
using Json = nlohmann::ordered_json;
using Path = std::filesystem::path;

std::string read_file(const Path& path);
Json read_json(const Path& path);

// `path` holds all of its old content or all of `text`, whenever the program or the machine stops.
void write_atomically(const Path& path, const std::string& text);
void write_json(const Path& path, const Json& json);
// Fails now if write_atomically would fail later.
void check_writable(const Path& path);

// Keeps other tuners out of `folder` until this process ends.
void lock_folder(const Path& folder);

}  // namespace strew::tuner
