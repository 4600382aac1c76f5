#include "tuner/workbench.h"

#include <cmath>
#include <fstream>
#include <regex>

#include "workloads/sweep.h"
#include "workloads/traffic.h"
#include "workloads/workload_file.h"

namespace strew::tuner {
namespace {

constexpr double kScreenSeconds = 0.04, kConfirmSeconds = 0.12;
// What the timer spends on one comparison at least: calls of both libraries, and seconds to plan its turns.
constexpr double kCallsCompared = 24, kPlanningSeconds = 0.03;
// A workload that takes this many times its usual time, and then --timeout, has hung. A report waits for
// losers.
constexpr double kSlowest = 10, kSlowestReported = 100;
// A build has hung after this many times --timeout.
constexpr double kBuildPatience = 6;
constexpr int64_t kDrawnChecks = 2000, kLargestCheck = 20000;

const char* op_name(const bench::Workload& workload) {
  return bench::kOpNames.at(static_cast<size_t>(workload.op));
}

bool is_brief(Stage stage) { return stage == Stage::kScreen || stage == Stage::kScout; }

bool lists(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

Contents contents_for(const std::vector<bench::Workload>& workloads, const Machine& machine,
                      const std::string& isa) {
  std::set<std::string> ops, dtypes;
  for (const bench::Workload& workload : workloads) {
    ops.insert(op_name(workload));
    // STREW_DTYPES has no complex types, which move as f64 does.
    dtypes.insert(workload.dtype.code == kDLComplex ? "f64" : bench::dtype_name(workload.dtype));
  }
  Contents contents{{ops.begin(), ops.end()}, {dtypes.begin(), dtypes.end()}, {}, isa == kCudaIsa};
  // As in a default build, scalar kernels come from the lowest instruction set.
  contents.isas.push_back(machine.isas.back());
  if (!contents.cuda) contents.isas.push_back(isa);
  return contents;
}

// Draws small cases of the workloads' ops and dtypes, to reach the tails and layouts that their own shapes
// miss.
Json draw_checks(const std::vector<bench::Workload>& workloads, std::map<std::string, Names>& by_workload) {
  Json file = Json::parse(bench::draw_sweep(kDrawnChecks, 0, kLargestCheck)), kept = Json::array();
  for (const Json& check : file["workloads"]) {
    const std::string op = check["op"], dtype = check["dtype"];
    bool is_wanted = false;
    for (const bench::Workload& workload : workloads) {
      if (op != op_name(workload) || dtype != bench::dtype_name(workload.dtype)) continue;
      by_workload[workload.name].push_back(check["name"]);
      is_wanted = true;
    }
    if (is_wanted) kept.push_back(check);
  }
  file["workloads"] = kept;
  return file;
}

// The gist of a failed build: Halide's message, or else the first line that speaks of an error.
std::string first_error(const Finished& build) {
  std::smatch match;
  const std::regex error(
      R"((?:Error:|what\(\):)\s*(\S[^\n]{0,159})|((?:error|terminate called)[^\n]{0,159}))");
  if (!std::regex_search(build.output, match, error)) return build.failure;
  return match[match[1].matched ? 1 : 2];
}

}  // namespace

std::vector<bench::Workload> chosen_workloads(const Options& options) {
  std::vector<bench::Workload> workloads = bench::read_workloads(options.workloads);
  for (const std::string& op : options.ops) {
    if (std::none_of(workloads.begin(), workloads.end(),
                     [&](const auto& each) { return op == op_name(each); })) {
      throw std::runtime_error(options.workloads.string() + " has no workload of " + op);
    }
  }
  if (!options.ops.empty())
    std::erase_if(workloads, [&](const auto& each) { return !lists(options.ops, op_name(each)); });
  const auto size = [](const bench::Workload& workload) { return bench::least_traffic(workload).bytes; };
  std::stable_sort(workloads.begin(), workloads.end(),
                   [&](const auto& a, const auto& b) { return size(a) < size(b); });
  return workloads;
}

Workbench::Workbench(Runner& runner, const Options& options, std::vector<bench::Workload> workloads)
    : runner_(runner),
      options_(options),
      workloads_(std::move(workloads)),
      builder_(runner, options),
      bundle_(runner, options.work / "bundle", options.run) {
  bundle_.put(kProgramFile, builder_.measuring_program());
  const Machine machine = bundle_.ask({}).machine;
  arch_ = machine.arch;
  isa_ = options.isa.empty() ? machine.isas.front() : options.isa;
  if (isa_ != kCudaIsa && !lists(machine.isas, isa_)) {
    throw std::runtime_error("--isa is " + isa_ + ", but this " + arch_ + " machine runs " +
                             Json(machine.isas).dump());
  }
  contents_ = contents_for(workloads_, machine, isa_);
  write_atomically(bundle_.path(kWorkloadsFile), read_file(options.workloads));
  write_json(bundle_.path(kChecksFile), draw_checks(workloads_, checks_));
  for (const bench::Workload& workload : workloads_) profiles_.emplace_back().name = workload.name;
  std::filesystem::remove(options.work / "failures.log");
}

void Workbench::build_trusted(const Json& tuning) {
  require(builder_.build(contents_, tuning, kAllKernels, kNoTimeout), "the given values do not build");
  candidate_ = tuning;
  bundle_.put(kCandidateFile, builder_.library());
}

void Workbench::start_from(const Json& tuning) {
  log("building for " + isa_);
  build_trusted(tuning);
  promote();
  survey();
}

std::vector<Section> Workbench::sections() const {
  std::vector<Section> sections = builder_.sections();
  std::erase_if(sections,
                [&](const Section& section) { return section.is_library_wide && section.isa != isa_; });
  return sections;
}

void Workbench::keep_as_origin() { write_atomically(options_.work / "origin.so", candidate_code()); }

void Workbench::face_origin() {
  bundle_.put(kCandidateFile, bundle_.path(kIncumbentFile));
  bundle_.put(kIncumbentFile, options_.work / "origin.so");
}

std::string Workbench::take_candidate(const Finished& build) {
  if (!build.failure.empty()) {
    std::ofstream(options_.work / "failures.log", std::ios::app) << build.output << "\n";
    return "does not compile: " + first_error(build);
  }
  bundle_.put(kCandidateFile, builder_.library());
  return "";
}

std::string Workbench::build(const Json& tuning, Stage stage) {
  candidate_ = tuning;
  std::string failure = take_candidate(builder_.build(
      contents_, tuning, is_brief(stage) ? kLibrary : kAllKernels, kBuildPatience * options_.timeout));
  if (failure.empty() && candidate_code() == read_file(bundle_.path(kIncumbentFile))) {
    return "gives the same code";
  }
  return failure;
}

std::string Workbench::build_autoscheduled(const Json& tuning, const Section& section) {
  return take_candidate(
      builder_.build(contents_, tuning, kLibrary, kBuildPatience * options_.timeout, section.id));
}

Request Workbench::request() const {
  Request request;
  request.isa = isa_;
  request.threads = options_.threads;
  request.margin = options_.margin;
  return request;
}

Trial Workbench::measure(const Names& workloads, Stage stage) {
  Request asked = request();
  asked.seconds = is_brief(stage) ? kScreenSeconds : kConfirmSeconds;
  asked.stop_at_loss = stage == Stage::kScreen || stage == Stage::kConfirm;
  const double slowest = asked.stop_at_loss ? kSlowest : kSlowestReported;
  std::set<std::string> checks;
  for (const Profile& profile : profiles_) {
    if (!lists(workloads, profile.name)) continue;
    asked.items.push_back({profile.name, options_.timeout + static_cast<unsigned>(slowest * profile.cost)});
    if (stage == Stage::kConfirm) checks.insert(checks_[profile.name].begin(), checks_[profile.name].end());
  }
  for (const std::string& check : checks) asked.checks.push_back({check, options_.timeout});
  const Answer answer = bundle_.ask(asked);
  return {answer.failure, answer.results};
}

void Workbench::promote() {
  incumbent_ = candidate_;
  bundle_.put(kIncumbentFile, bundle_.path(kCandidateFile));
}

void Workbench::survey() {
  require(builder_.build(contents_, incumbent_, kProbe, kNoTimeout), "cannot build the probe");
  bundle_.put(kProbeFile, builder_.probe());
  log("finding the kernels that the workloads call");
  Request asked = request();
  asked.survey = true;
  for (const Profile& profile : profiles_) asked.items.push_back({profile.name, 0});
  const Answer answer = bundle_.ask(asked);
  if (!answer.failure.empty())
    throw std::runtime_error("the library to start from failed: " + answer.failure);
  std::filesystem::remove(bundle_.path(kProbeFile));  // or every measurement would send it

  for (size_t i = 0; i < profiles_.size(); ++i) {
    const Result& result = answer.results.at(i);
    Profile& profile = profiles_[i];
    profile.kernels.insert(result.kernels.begin(), result.kernels.end());
    profile.cost = result.seconds;
    profile.call_seconds.clear();
    for (const Comparison& timing : result.comparisons) {
      profile.call_seconds.push_back(timing.incumbent);
      profile.cost += kPlanningSeconds + std::max(kScreenSeconds, kCallsCompared * timing.incumbent);
    }
  }
}

}  // namespace strew::tuner
