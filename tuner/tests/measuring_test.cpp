#include <csignal>

#include "tuner/bundle.h"
#include "tuner/locations.h"
#include "tuner/tests/scratch.h"

namespace strew::tuner {
namespace {

Verdict verdict_on(const std::vector<double>& candidate) {
  return judge(std::vector<double>(candidate.size(), 100), candidate, 0.03).verdict;
}

TEST(Judge, NeedsBothAMarginAndConsistency) {
  EXPECT_EQ(verdict_on({90, 91, 92, 90, 89, 93, 90}), Verdict::kFaster);
  EXPECT_EQ(verdict_on({110, 111, 112, 110, 109, 113, 110}), Verdict::kSlower);
  EXPECT_EQ(verdict_on(std::vector<double>(50, 98)), Verdict::kTie);
  EXPECT_EQ(verdict_on({50, 150, 50, 150, 50, 150, 50, 150, 50}), Verdict::kUnclear);
  EXPECT_EQ(verdict_on({50, 50, 50}), Verdict::kUnclear);
}

TEST(Judge, IgnoresDriftAndOneOutlier) {
  const Comparison result = judge({10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120},
                                  {5, 10, 15, 20, 25, 900, 35, 40, 45, 50, 55, 60}, 0.03);
  EXPECT_EQ(result.verdict, Verdict::kFaster);
  EXPECT_DOUBLE_EQ(result.speedup, 2);
}

using Processes = ScratchTest;

TEST_F(Processes, ArgumentsStayText) {
  EXPECT_EQ(runner_.run({"printf", "%s", "$HOME; `x` *"}).output, "$HOME; `x` *");
}

TEST_F(Processes, ATimeoutEndsEvenAChildThatIgnoresIt) {
  EXPECT_EQ(runner_.run({"sh", "-c", "trap '' TERM; sleep 100000"}, 0.2).failure, "timed out");
}

TEST_F(Processes, TheBudgetStopsAChild) { EXPECT_THROW(Runner(0.1).run({"sleep", "100000"}), Stopped); }

TEST_F(Processes, AnInterruptStopsAChildAndAllLaterOnes) {
  EXPECT_THROW(runner_.run({"sh", "-c", "kill -INT $PPID; sleep 100000"}), Stopped);
  EXPECT_EQ(runner_.signal(), SIGINT);
  EXPECT_THROW(runner_.run({"true"}), Stopped);
}

class Measuring : public ScratchTest {
 protected:
  Answer ask(const char* fault, const std::string& command = "") {
    Bundle bundle(runner_, folder_ / "bundle", command);
    bundle.put(kProgramFile, kMeasuringProgram);
    for (const char* name : {kIncumbentFile, kCandidateFile}) bundle.put(name, STREW_FAULTY_LIBRARY);
    write_json(bundle.path(kWorkloadsFile), copy_workload("even", 64));
    write_json(bundle.path(kChecksFile), copy_workload("odd", 7));
    setenv("STREW_FAULT", fault, 1);
    const unsigned timeout = std::string(fault) == "hang" ? 1 : 0;
    return bundle.ask({"", isa_, false, {{"odd", timeout}}, {{"even", timeout}}, {1, 2}, 0, 0.001});
  }

  static Json copy_workload(const char* name, int size) {
    const Json row{{"name", name}, {"op", "broadcast"}, {"dtype", "u8"}, {"self", {size}}, {"out", {size}}};
    return {{"version", 1}, {"workloads", Json::array({row})}};
  }

  std::string isa_ = "faulty";
};

TEST_F(Measuring, ARightCandidateIsTimedOnEachNumberOfThreads) {
  const Answer answer = ask("");
  EXPECT_EQ(answer.failure, "");
  ASSERT_EQ(answer.results.size(), 1);
  EXPECT_EQ(answer.results[0].workload, "even");
  EXPECT_EQ(answer.results[0].comparisons.size(), 2);
}

TEST_F(Measuring, FaultsAreNamedAndNeverTimed) {
  for (const auto& [fault, failure] : {std::pair{"wrong", "gave a wrong result on even"},
                                       {"tail", "gave a wrong result on odd"},
                                       {"crash", "crashed (Aborted) on odd"},
                                       {"hang", "hung on odd"}}) {
    const Answer answer = ask(fault);
    EXPECT_EQ(answer.failure, failure);
    EXPECT_TRUE(answer.results.empty());
  }
}

TEST_F(Measuring, AnotherInstructionSetIsRefused) {
  isa_ = "other";
  EXPECT_CONTAINS(ask("").failure, "not as other");
}

// An old adb adds chatter, turns LF into CRLF and loses the exit status.
TEST_F(Measuring, TheUsersCommandMayBeNoisy) {
  const std::string adb = R"(printf '3 files pushed'; "$STREW_BUNDLE/strew_measure" | sed 's/$/\r/')";
  EXPECT_EQ(ask("", adb).results.size(), 1);
  EXPECT_CONTAINS(ask("crash", adb).failure, "crashed");
}

TEST_F(Measuring, ABrokenCommandIsNotBlamedOnTheCandidate) {
  EXPECT_CONTAINS(error_of([&] { ask("", "echo no devices; exit 3"); }), "(exit status 3):\nno devices");
}

TEST_F(Measuring, AStaleCopyOfTheBundleIsNoticed) {
  const std::string copy_once =
      R"(cd "$STREW_BUNDLE/.."; [ -d copy ] || cp -r bundle copy; copy/strew_measure)";
  EXPECT_EQ(ask("", copy_once).failure, "");
  EXPECT_CONTAINS(error_of([&] { ask("", copy_once); }), "fresh copy");
}

}  // namespace
}  // namespace strew::tuner
