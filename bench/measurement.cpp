#include "measurement.h"

#include <algorithm>
#include <limits>
#include <set>
#include <stdexcept>
#include <utility>

#include "contenders/baselines.h"
#include "contenders/copy_floor.h"
#include "contenders/peers.h"
#include "harness/context.h"

namespace strew::bench {
namespace {

// Contenders, each with what to do with its median.
class Race {
 public:
  void add(Contender contender, std::function<void(double)> record) {
    contenders_.push_back(std::move(contender));
    records_.push_back(std::move(record));
  }

  template <typename Seconds>
  void add_checked(Job& job, const std::string& name, const Call& call, Seconds& seconds) {
    if (!call) return;
    if (!job.is_right(call)) throw std::runtime_error(name + " differs from the reference");
    add(job.contender(call), [&seconds](double time) { seconds = time; });
  }

  void run(double budget_seconds) const {
    const auto samples = time_interleaved(contenders_, budget_seconds);
    for (size_t i = 0; i < samples.size(); ++i) records_[i](median(samples[i]));
  }

 private:
  std::vector<Contender> contenders_;
  std::vector<std::function<void(double)>> records_;
};

void add_peers(Race& race, const PeerEntries& entries, Measurement& row) {
  row.peers_not_counted = entries.not_counted;
  for (const Peer& peer : entries.finalists) {
    race.add(peer.contender, [&row, peer](double time) {
      if (peer.is_torch_op) row.torch = time;
      if (row.peer && *row.peer <= time) return;
      row.peer = time;
      row.peer_name = peer.name;
    });
  }
}

}  // namespace

Measurement measure(Job& job, int threads, double budget_seconds, bool with_peers) {
  const Workload& workload = job.workload();
  const Api api = linked_api();
  const test::Context context = test::make_context(threads);
  Measurement row;
  row.name = workload.name;
  row.threads = threads;
  row.target = workload.target;

  Race race;
  race.add_checked(job, "strew", call_through(api, context.get(), workload), row.strew);
  race.add_checked(job, "the scalar loop", scalar_loop(workload), row.scalar);
  race.add_checked(job, "the decomposition", decomposed_masked_scatter(api, context.get(), job),
                   row.decomposed);
  race.add_checked(job, "the Highway loop", highway_loop(workload), row.highway);
  // A thread count is a limit, so the floor is that of one thread wherever more would be slower.
  row.floor = std::numeric_limits<double>::infinity();
  for (const int lanes : std::set{1, threads}) {
    race.add(copy_floor(least_traffic(workload), lanes),
             [&row](double time) { row.floor = std::min(row.floor, time); });
  }
  if (with_peers) add_peers(race, enter_peers(job, threads), row);
  race.run(budget_seconds);
  if (with_peers) release_peers();
  return row;
}

}  // namespace strew::bench
