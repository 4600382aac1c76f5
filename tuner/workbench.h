// The real Lab: CMake builds, and strew_measure.
#pragma once

#include <map>

#include "tuner/builder.h"
#include "tuner/bundle.h"
#include "tuner/lab.h"
#include "workloads/workload.h"

namespace strew::tuner {

// The workloads that the options ask for, smallest first. Throws std::runtime_error if there are none.
std::vector<bench::Workload> chosen_workloads(const Options& options);

class Workbench : public Lab {
 public:
  // Reaches the machine that measures, and settles the instruction set.
  Workbench(Runner& runner, const Options& options, std::vector<bench::Workload> workloads);

  const std::string& arch() const { return arch_; }
  const std::string& isa() const { return isa_; }

  // Builds `tuning` as the candidate. Throws std::runtime_error if that fails.
  void build_trusted(const Json& tuning);
  // Makes `tuning` the incumbent, and surveys it.
  void start_from(const Json& tuning);
  // The sections of the last build that the workloads can depend on.
  std::vector<Section> sections() const;
  // Sets the candidate aside, to compare the final incumbent with.
  void keep_as_origin();
  // Makes the incumbent the candidate, and that origin the incumbent.
  void face_origin();
  // As build(), with one section's kernels left to Adams2019.
  std::string build_autoscheduled(const Json& tuning, const Section& section);
  std::string candidate_code() const { return read_file(bundle_.path(kCandidateFile)); }

  const std::vector<Profile>& profiles() const override { return profiles_; }
  std::string build(const Json& tuning, Stage stage) override;
  Trial measure(const Names& workloads, Stage stage) override;
  void promote() override;
  void survey() override;
  double seconds_left() const override { return runner_.seconds_left(); }
  void log(const std::string& text) const override { runner_.log(text); }

 private:
  Request request() const;
  std::string take_candidate(const Finished& build);

  Runner& runner_;
  const Options& options_;
  std::vector<bench::Workload> workloads_;
  Builder builder_;
  Bundle bundle_;
  std::string arch_, isa_;
  Contents contents_;
  Json candidate_, incumbent_;
  std::vector<Profile> profiles_;
  std::map<std::string, Names> checks_;  // for each workload, the checks of its op and dtype
};

}  // namespace strew::tuner
