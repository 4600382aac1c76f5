#include <cstring>
#include <memory>

#include "contenders/baselines.h"

namespace strew::bench {
namespace {

// The intermediates, allocated beforehand like every contender's output.
class Decomposition {
 public:
  explicit Decomposition(const Job& job)
      : dtype_(job.workload().dtype),
        shaped_(Layout::row_major(job.workload().out.shape)),
        flat_(Layout::row_major({shaped_.elements()})),
        table_layout_(Layout::row_major({job.workload().source.elements() + 1})),
        table_(table_layout_.elements() * test::width_of(dtype_)),
        mask_(flat_.elements()),
        counts_(flat_.elements() * test::width_of(test::kI64)),
        gathered_(flat_.elements() * test::width_of(dtype_)) {
    // One spare element in front lets the inclusive counts serve as indices, with no pass to subtract 1.
    const test::Bytes source = test::pack(job.rotation().front().source);
    std::memset(table_.data(), 0, test::width_of(dtype_));
    std::memcpy(table_.data() + test::width_of(dtype_), source.data(), source.size());
  }

  void run(const Api& api, strew_context* context, Operands& tensors) const {
    DLTensor mask = make_tensor(mask_.data(), test::kBool, shaped_);
    DLTensor counts = make_tensor(counts_.data(), test::kI64, shaped_);
    DLTensor flat_gathered = make_tensor(gathered_.data(), dtype_, flat_);
    const DLTensor flat_counts = make_tensor(counts_.data(), test::kI64, flat_);
    const DLTensor table = make_tensor(table_.data(), dtype_, table_layout_);
    const DLTensor gathered = make_tensor(gathered_.data(), dtype_, shaped_);
    api.check(api.broadcast(context, &tensors.selector, &mask));
    api.check(api.mask_scan(context, &mask, &counts));
    api.check(api.gather(context, &table, 0, &flat_counts, STREW_INDEX_ERROR, &flat_gathered));
    api.check(api.where(context, &mask, &gathered, &tensors.self, &tensors.out));
  }

 private:
  DLDataType dtype_;
  Layout shaped_;
  Layout flat_;
  Layout table_layout_;
  Buffer table_;
  Buffer mask_;
  Buffer counts_;
  Buffer gathered_;
};

}  // namespace

Call decomposed_masked_scatter(const Api& api, strew_context* context, const Job& job) {
  if (!job.workload().decomposed) return {};
  return [api, context, steps = std::make_shared<Decomposition>(job)](Operands& tensors) {
    steps->run(api, context, tensors);
  };
}

}  // namespace strew::bench
