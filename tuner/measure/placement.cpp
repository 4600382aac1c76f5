#include "tuner/measure/placement.h"

#include "tuner/measure/cuda_placement.h"
#include "tuner/measure/protocol.h"

namespace strew::tuner {

bool Placement::is_right(const bench::Call& call) {
  return job_.is_right([&](bench::Operands& host) {
    upload();
    call(on_device(host));
    wait();
    download();
  });
}

bench::Contender Placement::contender(const bench::Call& call) {
  const auto launch = job_.contender([this, call](bench::Operands& host) { call(on_device(host)); });
  return [this, launch](int64_t calls) {
    const bench::Stopwatch stopwatch;
    launch(calls);
    wait();
    return stopwatch.seconds();
  };
}

std::unique_ptr<Placement> place(bench::Job& job, const std::string& isa) {
  if (isa == kCudaIsa) return place_on_cuda(job);
  return std::make_unique<Placement>(job);
}

}  // namespace strew::tuner
