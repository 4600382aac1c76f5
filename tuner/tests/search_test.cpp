#include "tuner/search.h"

#include <gtest/gtest.h>

#include <optional>

#include "tuner/process.h"
#include "tuner/report.h"

namespace strew::tuner {
namespace {

// A kernel with the parameters a and b, a runtime with c, and a kernel that no workload calls. Times come
// from `model`, and every step takes a second.
class SearchTest : public testing::Test, public Lab {
 protected:
  struct Point {
    int a = 0, b = 0, c = 0;
    bool operator==(const Point&) const = default;
    bool operator<(const Point& other) const {
      return std::tie(a, b, c) < std::tie(other.a, other.b, other.c);
    }
  };

  Point search() {
    const Point start = incumbent_ = point_of(best_);
    const auto text = [](int value) { return std::to_string(value); };
    Json in_force{{"isa/kernel.u8", {{a_name_, text(start.a)}, {"b", text(start.b)}}},
                  {"isa/idle.u8", {{"d", "0"}}},
                  {"isa/runtime.any", {{"c", text(start.c)}}}};
    if (sibling_) in_force["isa/kernel.u16"] = {{a_name_, text(sibling_->a)}, {"b", text(sibling_->b)}};
    const Json declared{{"kernel", {{a_name_, {0, 1, 2, 3}}, {"b", {0, 1, 2}}}},
                        {"idle", {{"d", {0, 1}}}},
                        {"runtime", {{"c", {0, 1}}}}};
    // Through text, as for --resume.
    Journal journal = nlohmann::json::parse(saved_journal_);
    const auto save = [&](const Json& best) {
      best_ = best;
      saved_journal_ = nlohmann::json(journal).dump();
    };
    try {
      Search(*this, "isa", parse_sections(in_force, declared), best_, journal, save).run();
    } catch (const Stopped&) {
      was_stopped_ = true;
    }
    return point_of(best_);
  }

  Point point_of(const Json& tuning) const {
    const auto value = [&](const std::string& path) {
      return tuning.value(Json::json_pointer("/parameters/isa/" + path), 0);
    };
    EXPECT_EQ(value("idle.u8/d"), 0);
    return {value("kernel.u8/" + a_name_), value("kernel.u8/b"), value("runtime/c")};
  }

  const std::vector<Profile>& profiles() const override { return profiles_; }
  std::string build(const Json& tuning, Stage stage) override {
    tick();
    candidate_ = point_of(tuning);
    if (stage == Stage::kScreen) screened_.insert(candidate_);
    return unbuildable_.contains(candidate_) ? "does not compile" : "";
  }
  Trial measure(const Names& workloads, Stage stage) override {
    tick();
    stage_ = stage;
    Trial trial;
    for (const std::string& name : workloads) {
      const double before = model_(incumbent_, name), after = model_(candidate_, name);
      if (after == kCrash) return {"crashed", trial.results};
      const int rounds = after < before && noisy_gains_-- > 0 ? 3 : 9;
      const Comparison comparison = judge(std::vector(rounds, before), std::vector(rounds, after), 0.03);
      trial.results.push_back({name, {comparison}, {}, 0});
      if (comparison.verdict == Verdict::kSlower && stage != Stage::kScout) break;
    }
    return trial;
  }
  void promote() override { incumbent_ = candidate_; }
  void survey() override { ++surveys_; }
  double seconds_left() const override { return seconds_; }
  void log(const std::string& text) const override { log_ += text + "\n"; }

  void tick() {
    if (--seconds_ < 0 || --steps_to_interrupt_ == 0) throw Stopped();
  }

  static constexpr double kCrash = -1;
  std::function<double(Point, const std::string&)> model_ = [](Point p, const std::string&) {
    return 10 + std::abs(p.a - 2) + std::abs(p.b - 1) - p.c;
  };
  std::vector<Profile> profiles_{
      {"small", {"isa/kernel.u8"}, {}, 1}, {"other", {}, {}, 1}, {"large", {"isa/kernel.u8"}, {}, 10}};
  std::string a_name_ = "a";
  std::optional<Point> sibling_;
  std::set<Point> unbuildable_;
  std::multiset<Point> screened_;
  Point incumbent_, candidate_;
  Stage stage_ = Stage::kScreen;
  Json best_ = empty_tuning("arch");
  std::string saved_journal_ = nlohmann::json(Journal()).dump();
  double seconds_ = 1000;
  int steps_to_interrupt_ = -1, surveys_ = 0, noisy_gains_ = 0;
  bool was_stopped_ = false;
  mutable std::string log_;
};

TEST_F(SearchTest, FindsTheBestAndEnds) {
  EXPECT_EQ(search(), (Point{2, 1, 1}));
  EXPECT_FALSE(was_stopped_);
  EXPECT_EQ(surveys_, 1);
  const Journal journal = nlohmann::json::parse(saved_journal_);
  EXPECT_DOUBLE_EQ(journal.gains.at("small")[0].incumbent, 13);
  EXPECT_DOUBLE_EQ(journal.gains.at("small")[0].speedup, 13.0 / 9);
}

TEST_F(SearchTest, ChangesTwoParametersWhenNeitherHelpsAlone) {
  model_ = [](Point p, const std::string&) { return p.a == 3 && p.b == 2 ? 5 : 10 + p.a + p.b; };
  EXPECT_EQ(search(), (Point{3, 2, 0}));
}

TEST_F(SearchTest, ClimbsFromAStrategyThatLosesWithItsRivalsNumbers) {
  a_name_ = "strategy";
  model_ = [](Point p, const std::string&) { return p.a == 0 ? 10 + p.b : p.a == 2 ? 14 - 3 * p.b : 40; };
  EXPECT_EQ(search(), (Point{2, 2, 0}));
  EXPECT_FALSE(was_stopped_);
  // It comes before the library's own parameters, and the hopeless strategies come after them.
  EXPECT_LT(log_.find("strategy=2 b=2: KEPT"), log_.find("runtime c=1")) << log_;
  EXPECT_GT(log_.find("strategy=1 b=0: scouted"), log_.find("runtime c=1")) << log_;
  log_.clear();
  search();
  EXPECT_EQ(log_, "");
}

TEST_F(SearchTest, ReachesTheBestAverageThatSmallWinsWouldBlock) {
  a_name_ = "strategy";
  profiles_.back().cost = 1;
  model_ = [](Point p, const std::string& name) {
    return p.a != 1 ? 50 : p.b != 2 ? 10 : name == "large" ? 3 : 11;
  };
  EXPECT_EQ(search(), (Point{1, 2, 0}));
}

TEST_F(SearchTest, FirstTriesWhatSuitsAnotherType) {
  sibling_ = {2, 1, 0};
  EXPECT_EQ(search(), (Point{2, 1, 1}));
  EXPECT_TRUE(log_.starts_with("kernel.u8 a=2 b=1: leads")) << log_;
}

TEST_F(SearchTest, FindsAGainThatOnlyTheLargestWorkloadShows) {
  model_ = [](Point p, const std::string& name) { return p.c == 1 && name == "large" ? 5 : 10; };
  EXPECT_EQ(search(), (Point{0, 0, 1}));
}

TEST_F(SearchTest, RefusesAWinnerThatLosesElsewhere) {
  model_ = [](Point p, const std::string& name) { return p.a == 0 ? 10 : name == "small" ? 1 : 11; };
  EXPECT_EQ(search(), Point());
  EXPECT_NE(log_.find("kernel.u8 a=1: loses, 0.91x on large"), std::string::npos) << log_;
}

TEST_F(SearchTest, RefusesAWinThatDoesNotRepeat) {
  model_ = [&](Point p, const std::string&) { return p.a == 1 && stage_ == Stage::kScreen ? 5 : 10; };
  EXPECT_EQ(search(), Point());
}

TEST_F(SearchTest, ForgivesASmallLossThatDoesNotRepeat) {
  int flukes = 1;
  model_ = [&](Point p, const std::string&) { return p.c == 0 ? 10 : flukes-- > 0 ? 11 : 5; };
  EXPECT_EQ(search(), (Point{0, 0, 1}));
}

TEST_F(SearchTest, LooksOnceMoreForAGainThatNoiseHid) {
  profiles_.resize(1);
  model_ = [](Point p, const std::string&) { return 10 - p.c; };
  noisy_gains_ = 1;
  EXPECT_EQ(search(), (Point{0, 0, 1}));
}

TEST_F(SearchTest, EndsThoughTheNoiseDoesNot) {
  noisy_gains_ = 1000;
  EXPECT_EQ(search(), Point());
  EXPECT_FALSE(was_stopped_);
}

TEST_F(SearchTest, ReportsAndSkipsCandidatesThatFail) {
  unbuildable_ = {{3, 0, 0}};
  model_ = [](Point p, const std::string& name) {
    return p.a == 2 && name == "large" ? kCrash : 10 - p.a % 3;
  };
  EXPECT_EQ(search(), (Point{1, 0, 0}));
  EXPECT_EQ(screened_.count({3, 0, 0}), 1);
  EXPECT_NE(log_.find("a=3: does not compile"), std::string::npos) << log_;
  EXPECT_NE(log_.find("a=2: crashed"), std::string::npos) << log_;
}

TEST_F(SearchTest, StartsNothingThatItCouldNotConfirm) {
  seconds_ = 15;
  EXPECT_EQ(search(), Point());
  EXPECT_TRUE(screened_.empty());
}

TEST_F(SearchTest, ResumesAfterAnInterruptAtAnyStep) {
  for (int steps = 1; steps < 40; ++steps) {
    best_ = empty_tuning("arch");
    saved_journal_ = nlohmann::json(Journal()).dump();
    seconds_ = 1000;
    steps_to_interrupt_ = steps;
    const Point so_far = search();
    EXPECT_EQ(so_far, incumbent_) << steps;
    steps_to_interrupt_ = -1;
    EXPECT_EQ(search(), (Point{2, 1, 1})) << steps;
    screened_.clear();
    search();
    EXPECT_TRUE(screened_.empty()) << steps;
  }
}

TEST(Sections, AScalarKernelIsWrittenForBothInstructionSets) {
  const Section scalar{"baseline/kernel.f32", "baseline", "kernel.f32"};
  EXPECT_EQ(with_values(empty_tuning("x86-64"), scalar, {{"a", 1}}, "avx2")["parameters"].dump(),
            R"({"avx2":{"kernel.f32":{"a":1}},"baseline":{"kernel.f32":{"a":1}}})");
}

TEST(Report, HasARowForEachNumberOfThreads) {
  EXPECT_EQ(format_table({{"w", {{2e-3, 4, Verdict::kFaster}, {5e-7, 1}}, {}, 0}}, {1, 0}, "before", "after"),
            "| workload       | threads |  before |     after | speed-up | verdict |\n"
            "| -------------- | ------- | ------- | --------- | -------- | ------- |\n"
            "| w              |       1 | 2.00 ms | 500.00 us |    4.00x |  faster |\n"
            "| w              |     all |  500 ns |    500 ns |    1.00x |   level |\n"
            "| geometric mean |         |         |           |    2.00x |         |\n");
}

}  // namespace
}  // namespace strew::tuner
