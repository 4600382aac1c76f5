// Drives CMake in the work folder. A candidate costs a reconfigure, its own kernels and a link.
#pragma once

#include "tuner/options.h"
#include "tuner/process.h"
#include "tuner/section.h"

namespace strew::tuner {

// Reads a user's tuning file, after the checks that a build makes. Throws std::runtime_error.
Json read_tuning(Runner& runner, const Path& file);

// The least that a library must hold to run some workloads.
struct Contents {
  Names ops, dtypes, isas;
  bool cuda = false;
};

// The CMake targets to build.
inline const Names kLibrary{"strew_shared"};
inline const Names kProbe{"strew_probe"};
// A winner must not break the kernels with stable names, which share its values.
inline const Names kAllKernels{"strew_shared", "strew_stable_kernels"};

class Builder {
 public:
  Builder(Runner& runner, const Options& options);

  // Cross-compiled, if there is a toolchain. Throws std::runtime_error.
  Path measuring_program();

  // `autoscheduled` is the id of a section to leave to Adams2019, if any.
  Finished build(const Contents& contents, const Json& tuning, const Names& targets, double timeout,
                 const std::string& autoscheduled = "");

  // These describe the last build.
  Path library() const { return folder_ / "library/lib/libcandidate.so"; }
  Path probe() const { return folder_ / "library/lib/libprobe.so"; }
  std::vector<Section> sections() const;

 private:
  Finished make(const char* project, const Path& folder, Names variables, const Names& targets,
                double timeout);

  Runner& runner_;
  const Options& options_;
  Path folder_;
};

// Throws std::runtime_error with the output, if the step failed.
void require(const Finished& step, const std::string& what);

}  // namespace strew::tuner
