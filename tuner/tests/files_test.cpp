#include <sys/resource.h>

#include <csignal>
#include <regex>

#include "tuner/builder.h"
#include "tuner/tests/scratch.h"

namespace strew::tuner {
namespace {

class Files : public ScratchTest {
 protected:
  // With CMake's line breaks undone.
  std::string error_for(const std::string& text) {
    write_atomically(file_, text);
    return std::regex_replace(error_of([&] { read_tuning(runner_, file_); }), std::regex("\\s+"), " ");
  }
  static std::string tuning(const std::string& parameters) {
    return R"({"version": 1, "target": "x86-64", "parameters": )" + parameters + "}";
  }

  Path file_ = folder_ / "tuned.json";
};

TEST_F(Files, AFullDiskLeavesTheOldOutput) {
  write_atomically(file_, "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string error = error_of([&] { write_atomically(file_, std::string(1000, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_CONTAINS(error, "cannot write " + file_.string());
  EXPECT_EQ(read_file(file_), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_), {}), 1);
}

TEST_F(Files, WritingFollowsALink) {
  write_atomically(file_, "old");
  std::filesystem::create_symlink(file_, folder_ / "link");
  write_atomically(folder_ / "link", "new");
  EXPECT_EQ(read_file(file_), "new");
}

TEST_F(Files, AnUnusableOutputIsFoundEarly) {
  EXPECT_CONTAINS(error_of([&] { check_writable(folder_ / "absent/out.json"); }), "No such file");
  EXPECT_CONTAINS(error_of([&] { check_writable(folder_); }), "not a regular file");
}

TEST_F(Files, AWorkFolderHasOneUser) {
  lock_folder(folder_);
  EXPECT_CONTAINS(error_of([&] { lock_folder(folder_); }), "another tuner");
}

TEST_F(Files, ATuningFileMayComeFromWindows) {
  EXPECT_EQ(error_for("\xEF\xBB\xBF" + tuning("\r\n{\"avx2\": {\"where\": {\"unroll\": 2}}}\r\n")),
            "no error");
}

TEST_F(Files, MistakesInATuningFileAreNamed) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "not valid JSON"},
      {"[]", "not a tuning file"},
      {R"({"version": 2, "target": "x86-64", "parameters": {}})", R"(version is "2")"},
      {R"({"target": "x86-64", "parameters": {}})", R"("version" is missing)"},
      {R"({"version": 1, "target": "riscv", "parameters": {}})", R"(target is "riscv")"},
      {R"({"version": 1, "target": "x86-64", "params": {}})", R"(a key is "params")"},
      {tuning("[]"), R"("parameters" must be a JSON object)"},
      {tuning(R"({"neon": {}})"), R"(an instruction set is "neon")"},
      {tuning(R"({"avx2": {"wehre": {}}})"), R"(a section of avx2 is "wehre")"},
      {tuning(R"({"avx2": {"where.u7": {}}})"), R"("where.u7")"},
      {tuning(R"({"avx2": {"where;runtime": {}}})"), R"(unknown key "where;runtime")"},
      {tuning(R"({"avx2": {"": {}}})"), R"(unknown key "")"},
      {tuning(R"({"avx2": {"where": {"unrol": 2}}})"), R"(a parameter of avx2/where is "unrol")"},
      {tuning(R"({"avx2": {"where": {"unroll": 999}}})"), R"(avx2/where/unroll is "999")"},
      {tuning(R"({"avx2": {"where": {"unroll": "1;2"}}})"), R"(avx2/where/unroll is "1;2")"},
      {tuning(R"({"avx2": {"where": {"unroll": null}}})"), R"(avx2/where/unroll is "")"},
  };
  for (const auto& [text, message] : cases) EXPECT_CONTAINS(error_for(text), message) << text;
}

}  // namespace
}  // namespace strew::tuner
