#include "tuner/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <sstream>
#include <system_error>

namespace strew::tuner {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* action, const Path& path, int cause = errno) {
  throw std::system_error(cause, std::generic_category(), std::string(action) + " " + path.string());
}

// Writes a sibling of `target`, which a rename can then replace it with.
Path write_draft(const Path& target, const std::string& text) {
  if (fs::exists(target) && !fs::is_regular_file(target)) {
    throw std::runtime_error(target.string() + " is not a regular file");
  }
  Path draft = target.string() + ".part" + std::to_string(getpid());
  std::FILE* file = std::fopen(draft.c_str(), "w");
  if (file == nullptr) fail("cannot write", target);
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  if (std::fclose(file) != 0 || !written) {
    const int cause = errno;
    fs::remove(draft);
    fail("cannot write", target, cause);
  }
  return draft;
}

}  // namespace

std::string read_file(const Path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read", path);
  if (fs::is_directory(path)) fail("cannot read", path, EISDIR);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

Json read_json(const Path& path) {
  try {
    return Json::parse(read_file(path));
  } catch (const Json::exception& error) {
    throw std::runtime_error(path.string() + ": not valid JSON: " + error.what());
  }
}

void write_atomically(const Path& path, const std::string& text) {
  const Path target = fs::weakly_canonical(path);  // a link stays a link
  const Path draft = write_draft(target, text);
  if (fs::exists(target)) fs::permissions(draft, fs::status(target).permissions());
  fs::rename(draft, target);
}

void write_json(const Path& path, const Json& json) { write_atomically(path, json.dump(2) + "\n"); }

void check_writable(const Path& path) { fs::remove(write_draft(fs::weakly_canonical(path), "")); }

void lock_folder(const Path& folder) {
  fs::create_directories(folder);
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("cannot open", folder);
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
    throw std::runtime_error("another tuner is using " + folder.string() + ": wait for it, or give --work");
  }
}

}  // namespace strew::tuner
