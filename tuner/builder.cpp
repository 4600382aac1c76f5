#include "tuner/builder.h"

#include <iostream>

#include "tuner/locations.h"

namespace strew::tuner {
namespace {

std::string joined(const Names& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ",") + name;
  return text;
}

// CMake keeps a folder's toolchain and cached variables, so each set of them has a folder of its own.
Path folder_for(const Options& options) {
  const size_t hash = std::hash<std::string>()(options.toolchain.string() + joined(options.cmake_options));
  const std::string name = options.toolchain.empty() ? "host" : options.toolchain.stem().string();
  return options.work / (name + "-" + std::to_string(hash % 1000000));
}

}  // namespace

void require(const Finished& step, const std::string& what) {
  if (!step.failure.empty()) throw std::runtime_error(what + " (" + step.failure + "):\n" + step.output);
}

Json read_tuning(Runner& runner, const Path& file) {
  Json tuning = read_json(file);
  if (!tuning.contains("target") || !tuning["target"].is_string()) {
    throw std::runtime_error(file.string() + " is not a tuning file: it names no \"target\"");
  }
  const Finished check =
      runner.run({kCMake, "-DFILE=" + file.string(), "-DARCH=" + tuning["target"].get<std::string>(), "-P",
                  Path(kSourceDir) / "tuner/check_tuning.cmake"});
  require(check, file.string() + " is not a valid tuning file");
  std::cerr << check.output;
  return tuning;
}

Builder::Builder(Runner& runner, const Options& options)
    : runner_(runner), options_(options), folder_(folder_for(options)) {
  std::filesystem::create_directories(folder_);
}

Finished Builder::make(const char* project, const Path& folder, Names variables, const Names& targets,
                       double timeout) {
  variables.insert(variables.end(),
                   {"CMAKE_BUILD_TYPE=Release", std::string("CMAKE_MAKE_PROGRAM=") + kBuildTool,
                    std::string("STREW_DLPACK_INCLUDE_DIR=") + kDlpackDir});
  if (!options_.toolchain.empty()) variables.push_back("CMAKE_TOOLCHAIN_FILE=" + options_.toolchain.string());
  variables.insert(variables.end(), options_.cmake_options.begin(), options_.cmake_options.end());
  Names configure{kCMake,
                  "-S",
                  Path(kSourceDir) / "tuner" / project,
                  "-B",
                  folder,
                  "-G",
                  kBuildSystem,
                  "--log-level=WARNING"};
  for (const std::string& variable : variables) configure.push_back("-D" + variable);
  if (Finished step = runner_.run(configure, timeout); !step.failure.empty()) return step;

  Names build{kCMake, "--build", folder, "--target"};
  build.insert(build.end(), targets.begin(), targets.end());
  return runner_.run(build, timeout);
}

Path Builder::measuring_program() {
  if (options_.toolchain.empty()) return kMeasuringProgram;
  runner_.log("cross-compiling the measuring program");
  require(make("measure", folder_ / "measure", {}, {"strew_measure"}, kNoTimeout),
          "cannot build the measuring program");
  return folder_ / "measure/strew_measure";
}

Finished Builder::build(const Contents& contents, const Json& tuning, const Names& targets, double timeout,
                        const std::string& autoscheduled) {
  const Path file = folder_ / "candidate.json";
  write_json(file, tuning);
  return make("candidate", folder_ / "library",
              {"STREW_OPS=" + joined(contents.ops), "STREW_DTYPES=" + joined(contents.dtypes),
               "STREW_ISAS=" + joined(contents.isas), contents.cuda ? "STREW_CUDA=ON" : "STREW_CUDA=OFF",
               "STREW_TUNING=" + file.string(), "STREW_AUTOSCHEDULED=" + autoscheduled,
               std::string("STREW_AUTOSCHEDULER_PLUGIN=") + kAutoschedulerPlugin,
               std::string("STREW_PREBUILT_GENERATOR=") + kGenerator, std::string("Halide_DIR=") + kHalideDir,
               std::string("HalideHelpers_DIR=") + kHalideHelpersDir},
              targets, timeout);
}

std::vector<Section> Builder::sections() const {
  return parse_sections(read_json(folder_ / "library/sections.json"),
                        read_json(Path(kSourceDir) / "schedules/parameters.json"));
}

}  // namespace strew::tuner
