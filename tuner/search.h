// Local search that deepens. It first climbs each of a kernel's strategies. Then it tries what suits the
// kernel's other types, changes one parameter at a time, and screens on the smallest workloads. Each round
// without a winner adds larger workloads, and every second one changes one more parameter at once.
#pragma once

#include <functional>

#include "tuner/journal.h"
#include "tuner/lab.h"

namespace strew::tuner {

class Search {
 public:
  // Called with the best tuning so far, whenever it or the journal has changed.
  using Save = std::function<void(const Json& best)>;

  // `sections` hold the values of `start`, which is the lab's incumbent.
  Search(Lab& lab, std::string isa, std::vector<Section> sections, Json start, Journal& journal, Save save);

  // Returns when nothing is left that could be confirmed in the time. Throws Stopped.
  void run();

 private:
  struct Finalist {
    Json values;
    Trial screening;
  };

  // Values, and their mean speed-up over the incumbent, or zero if they fail.
  struct Foothold {
    Json values;
    double speedup = 0;

    bool operator<(const Foothold& other) const { return speedup < other.speedup; }
  };

  bool run_round(int round);
  bool explore(Section& section, double least_promise);
  Foothold climb(const Section& section, Foothold start, const Names& workloads);
  Foothold scout(const Section& section, const Json& values, const Names& workloads);
  bool improve(Section& section, const std::vector<Json>& candidates, double allowance);
  void screen(const Section& section, const Json& values, size_t reach, std::vector<Finalist>& finalists);
  bool confirm(Section& section, const Finalist& finalist);
  Trial attempt(const Section& section, const Json& values, Names workloads, Stage stage);
  bool earns_retry(const Section& section, const Json& values, const Trial& trial);
  size_t& tried(const Section& section, const Json& values);

  Lab& lab_;
  std::string isa_;
  std::vector<Section> sections_;
  Json best_;
  Journal& journal_;
  Save save_;
  std::set<std::string> retried_;
  bool has_more_ = false;  // whether a later round has a candidate to try
};

}  // namespace strew::tuner
