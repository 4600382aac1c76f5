#include <array>

#include "harness/context.h"
#include "harness/device.h"

namespace strew::test {
namespace {

// A variant for each thread count, and a last one with no context.
class CpuDevice : public Device {
 public:
  CpuDevice() {
    for (const int32_t threads : kThreads) contexts_.push_back(make_context(threads));
    contexts_.emplace_back(nullptr, strew_context_destroy);
  }

  int variants() const override { return static_cast<int>(contexts_.size()); }

  std::string describe(int variant) const override {
    return std::string(strew_isa()) + ", " +
           (contexts_[variant] ? "threads " + std::to_string(kThreads[variant]) : "NULL context");
  }

  strew_status run(const Call& call, int variant) override { return call.run(contexts_[variant].get()); }

  double tolerance(DLDataType /*dtype*/) const override { return 0; }

 private:
  static constexpr std::array kThreads{1, 2, 3, 7};
  std::vector<Context> contexts_;
};

}  // namespace

Device& device() {
  static CpuDevice cpu;
  return cpu;
}

}  // namespace strew::test
