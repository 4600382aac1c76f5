// A quick check of the benchmark's own parts. It times nothing.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "contenders/baselines.h"
#include "verdict.h"
#include "workloads/sweep.h"
#include "workloads/traffic.h"
#include "workloads/workload_file.h"

namespace strew::bench {
namespace {

std::string file_of(const std::string& fields) {
  return R"({"version": 1, "workloads": [{"name": "row", )" + fields + "}]}";
}

Workload parse(const std::string& fields) { return parse_workloads(file_of(fields)).front(); }

void expect_refused(const std::string& text, const std::string& words) {
  try {
    parse_workloads(text);
    ADD_FAILURE() << "accepted " << text;
  } catch (const std::runtime_error& error) {
    EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
  }
}

void expect_all_right(const Workload& workload) {
  SCOPED_TRACE(workload.name);
  Job job(workload);
  EXPECT_TRUE(job.is_right(call_through(linked_api(), nullptr, workload)));
  for (const Call& call : {scalar_loop(workload), decomposed_masked_scatter(linked_api(), nullptr, job)}) {
    EXPECT_TRUE(!call || job.is_right(call));
  }
}

const std::string kMasked = R"("op": "masked_scatter", "dtype": "f32", "self": [4, 1000], )";
const std::string kScatter = R"("op": "scatter", "dtype": "f32", "self": [100, 16], )";

TEST(Baselines, CoverAPlainWorkload) {
  Job job(parse(kMasked + R"("mask": [4, 1], "decomposed": true)"));
  for (const Call& call :
       {scalar_loop(job.workload()), decomposed_masked_scatter(linked_api(), nullptr, job)}) {
    EXPECT_TRUE(call && job.is_right(call));
  }
}

TEST(WorkloadFile, NamesWhatIsWrong) {
  expect_refused("{", "not valid JSON");
  expect_refused(R"({"version": 2, "workloads": []})", R"("version" is 2)");
  const std::pair<std::string, std::string> cases[] = {
      {R"("op": "scater")", R"(workload "row": "op" is "scater")"},
      {kMasked + R"("maks": [1000])", R"(unknown key "maks")"},
      {kMasked + R"("mask": [1000], "dim": 0)", R"(unknown key "dim")"},
      {kMasked + R"("in_place": true)", R"("mask" is missing)"},
      {kMasked + R"("mask": {"shape": [1000], "density": 50})", R"(mask: "density" is 50)"},
      {kMasked + R"("mask": {"shape": [4, 1000], "strides": [1, 1]})", R"("strides" is [1,1])"},
      {kMasked + R"("mask": [0])", R"("mask" is [0])"},
      {kMasked + R"("mask": [1000000, 1000000])", "2^36"},
      {kMasked + R"("mask": [3, 1000])", "does not broadcast"},
      {kMasked + R"("mask": [1000], "source": [1999])", R"("source" [1999] does not cover [2000])"},
      {kMasked + R"("mask": [2, 4, 1000], "in_place": true)", "must have the result's shape"},
      {kScatter + R"("index": [5, 17])", R"("index" [5, 17] does not fit)"},
      {kScatter + R"("index": [5, 16], "dim": 2)", R"("dim" is 2)"},
      {kScatter + R"("index": {"shape": [101, 16], "pattern": "permutation"})", "101 indices for 100 slots"},
  };
  for (const auto& [fields, words] : cases) expect_refused(file_of(fields), words);
}

TEST(WorkloadFile, ReadsABomAndCrLf) {
  EXPECT_EQ(parse_workloads("\xEF\xBB\xBF" + file_of(kMasked + "\r\n\"mask\": [1000]") + "\r\n").size(), 1);
}

TEST(Job, RotatesDistinctMasksOfOneDensity) {
  const Job job(parse(kMasked + R"("mask": {"shape": [4, 1000], "density": 0.25, "run": 8})"));
  std::set<test::Bytes> masks;
  for (const Operands& tensors : job.rotation()) masks.insert(test::pack(tensors.selector));
  EXPECT_EQ(masks.size(), 65);
  for (const test::Bytes& mask : masks) EXPECT_EQ(std::count(mask.begin(), mask.end(), std::byte{1}), 1000);
}

TEST(Job, NoticesAWrongResult) {
  Job job(parse(kMasked + R"("mask": [1000], "in_place": true)"));
  EXPECT_TRUE(job.is_right(call_through(reference_api(), nullptr, job.workload())));
  EXPECT_FALSE(job.is_right([](Operands&) {}));
}

TEST(Job, SmallShippedRowsAreRight) {
  int checked = 0;
  for (const Workload& workload : read_workloads(STREW_BENCH_SOURCE_DIR "/workloads.json")) {
    if (std::max(workload.out.elements(), workload.selector.elements()) > 1 << 15) continue;
    expect_all_right(workload);
    ++checked;
  }
  EXPECT_GE(checked, 5);
}

TEST(Job, DrawnCasesAreRight) {
  for (const Workload& workload : parse_workloads(draw_sweep(270, 1, 300))) expect_all_right(workload);
}

TEST(Traffic, CountsWhatMustMove) {
  // The mask, self, half a source and out.
  EXPECT_EQ(least_traffic(parse(kMasked + R"("mask": [4, 1000])")).bytes, 4000 * (1 + 4 + 2 + 4));
  // Two rows read and written, and the mask.
  EXPECT_EQ(least_traffic(parse(kMasked + R"("mask": [4, 1], "in_place": true)")).bytes, 2 * 2 * 4000 + 4);
  // One call reads half of self, but the rotating masks reach all of it.
  const Traffic by_rows = least_traffic(parse(kMasked + R"("mask": [4, 1])"));
  EXPECT_EQ(by_rows.bytes, 8000 + 8000 + 16000 + 4);
  EXPECT_EQ(by_rows.footprint, 16000 + 8000 + 16000 + 256 * 4);
  // Ten rows read and written, and the index twice.
  const std::string rows = R"("index": {"shape": [10, 16], "strides": [1, 0], "pattern": "permutation"})";
  EXPECT_EQ(least_traffic(parse(kScatter + rows + R"(, "in_place": true)")).bytes, 10 * (2 * 64 + 2 * 8));
}

TEST(Verdict, FollowsTheRule) {
  const auto outcome = [](double floor, std::optional<double> peer, Target target = {}) {
    Measurement row;
    row.strew = 10;
    row.floor = floor;
    row.peer = row.torch = peer;
    row.target = target;
    return judge(row).outcome;
  };
  EXPECT_EQ(outcome(1, 20), Outcome::kMet);
  EXPECT_EQ(outcome(1, 19), Outcome::kShort);
  EXPECT_EQ(outcome(8, 10), Outcome::kMet);
  EXPECT_EQ(outcome(8, 9), Outcome::kShort);
  EXPECT_EQ(outcome(8, {}), Outcome::kMetSoFar);
  EXPECT_EQ(outcome(7, {}), Outcome::kNeedsPeers);
  Target threefold;
  threefold.torch_speedup = 3;
  EXPECT_EQ(outcome(8, 29, threefold), Outcome::kShort);
  EXPECT_EQ(outcome(8, 31, threefold), Outcome::kMet);
}

}  // namespace
}  // namespace strew::bench
