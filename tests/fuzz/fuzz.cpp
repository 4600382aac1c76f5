// A libFuzzer target. An input seeds a valid call, and then lists hostile edits to it.
// To replay one, pass its file with the same STREW_FUZZ_SMALL and STREW_TEST_EFFORT. STREW_FUZZ_DESCRIBE=1
// prints each call before it runs.
#include <cstdio>
#include <cstdlib>

#include "fuzz/claims.h"
#include "fuzz/mutate.h"
#include "harness/cases.h"
#include "harness/context.h"
#include "harness/families.h"
#include "support/expectation.h"

namespace strew::test {
namespace {

// Large calls reach more code, and small ones try more edits in the same time.
const bool kSmallOnly = environment_number("STREW_FUZZ_SMALL", 0) != 0;
const int64_t kMaxSteps = kSmallOnly ? 1 << 14 : 1 << 21;
constexpr int kMaxEdits = 6;

// Scratch from the sanitizer's heap, which guards every block.
struct Heap {
  int64_t failing_request, limit;
  int64_t requests = 0, taken = 0;

  static void* allocate(void* user, size_t bytes, size_t alignment) {
    auto& self = *static_cast<Heap*>(user);
    self.taken += static_cast<int64_t>(bytes);
    if (self.requests++ == self.failing_request || self.taken > self.limit) return nullptr;
    void* block = nullptr;
    return posix_memalign(&block, alignment, bytes) == 0 ? block : nullptr;
  }
  static void release(void* /*user*/, void* memory, size_t /*bytes*/, size_t /*alignment*/) {
    std::free(memory);
  }
};

void run_backwards(void* /*user*/, strew_task task, void* closure, int32_t count) {
  while (count-- > 0) task(closure, count);
}

Call draw_valid_call(FuzzedDataProvider& input) {
  const Op op = kOps[input.ConsumeIntegralInRange<size_t>(0, kOps.size() - 1)];
  const int scale = input.ConsumeIntegral<uint8_t>() / (kSmallOnly ? 2 : 1);
  Rng rng(input.ConsumeIntegral<uint32_t>());
  Problem problem = scale < 128   ? random_problem(rng, op, 300)
                    : scale < 200 ? sample_problem(rng, op, 0, 4096)
                    : scale < 252 ? sample_problem(rng, op, 4097, 1 << 17)
                                  : sample_problem(rng, op, 1 << 17, 1 << 20);
  problem.faulty = rng.chance(0.1);
  return make_call(rng, problem);
}

// The memory that the call's tensors really take, and a share for each step.
int64_t scratch_limit(const Call& call) {
  int64_t bytes = 1 << 20;
  for (const Tensor& tensor : call.tensors()) bytes += 3 * std::ssize(tensor.storage()->bytes());
  return bytes + 64 * static_cast<int64_t>(std::clamp<long double>(steps_of(call), 0, kMaxSteps));
}

bool promises_no_scratch(const Call& call) {
  const auto is_apart = [&](const Tensor& input) { return input.storage() != call.out.storage(); };
  return call.size() <= 4096 && std::all_of(call.inputs.begin(), call.inputs.end(), is_apart);
}

std::vector<Bytes> pack_inputs(const Call& call) {
  std::vector<Bytes> packed;
  for (const Tensor& tensor : call.inputs) {
    if (tensor.size() <= kMaxSteps) packed.push_back(pack(*tensor));
  }
  return packed;
}

// Whether the reference defines the call's bytes, and comparing them is quick.
bool is_comparable(const Call& call, strew_status status, bool edited) {
  // An edit can give a bool a byte other than 0 or 1.
  if (edited && call.options.reduce != STREW_REDUCE_NONE && call.out.dtype().code == kDLBool) return false;
  return call.size() <= kMaxSteps ||
         (status == STREW_OK && !is_scatter(call.op) && call.op != Op::kMaskedSelect);
}

// The helpers take any descriptor, and give the shape that an accepted call has.
std::string find_shape_fault(const Call& call, bool is_accepted) {
  int64_t shape[STREW_MAX_RANK];
  const DLTensor& out = *call.out;
  int32_t rank = out.ndim;
  strew_status status = STREW_OK;
  if (call.op == Op::kWhere) {
    const DLTensor* inputs[] = {&*call.inputs[0], &*call.inputs[1], &*call.inputs[2]};
    status = strew_broadcast_shape(inputs, 3, shape, &rank);
  } else if (call.op == Op::kConstantPad) {
    status = strew_constant_pad_shape(&*call.inputs[0], call.pads.data(),
                                      static_cast<int32_t>(call.pads.size()), shape);
  } else {
    return "";
  }
  const bool agrees = !is_accepted || (status == STREW_OK &&
                                       std::equal(shape, shape + rank, out.shape, out.shape + out.ndim));
  return agrees ? "" : "the shape helper disagrees";
}

std::string find_fault(const Call& call, strew_context* context, Heap heap, bool edited) {
  bool invalid = false, outside = false;
  for (const Tensor& tensor : call.tensors()) {
    invalid = invalid || claim_of(tensor) == Claim::kInvalid;
    outside = outside || claim_of(tensor) == Claim::kOutside;
  }
  if (!invalid && (outside || steps_of(call) > kMaxSteps)) return "";

  require_ok(strew_context_set_allocator(context, Heap::allocate, Heap::release, &heap));
  const Snapshot before(call.tensors());
  const strew_status status = call.run(context);
  const std::string message = status == STREW_OK ? "" : strew_last_error();
  if (status != STREW_OK && !message.starts_with(name_of(call.op) + ": "))
    return "no op is named: " + message;
  if (std::string fault = find_shape_fault(call, status == STREW_OK); !fault.empty()) return fault;
  if (status == STREW_INVALID_ARGUMENT || status == STREW_UNSUPPORTED) {
    const bool for_overlap = !invalid && message.ends_with("overlaps itself");
    if (!edited || (for_overlap && !overlaps_itself(call.out))) return "wrongly refused: " + message;
    return before.matches() ? "" : "memory changed before the refusal: " + message;
  }
  if (invalid || overlaps_itself(call.out)) return "wrongly accepted";
  if (heap.taken > heap.limit) return "far too much scratch: " + message;
  if (heap.requests > 0 && promises_no_scratch(call)) return "a small call allocated";
  if (status == STREW_OUT_OF_MEMORY) {
    const std::vector<Bytes> after = pack_inputs(call);
    before.restore();
    return after == pack_inputs(call) ? "" : "an input changed before: " + message;
  }

  // The reference takes only well-formed calls, which this one is now known to be.
  before.restore();
  const Expectation expectation(call);
  if (status == expectation.status() && !is_comparable(call, status, edited)) return "";
  heap = {-1, heap.limit};
  return expectation.find_fault(call.run(context));
}

}  // namespace
}  // namespace strew::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace strew::test;
  FuzzedDataProvider input(data, size);
  Call call = draw_valid_call(input);
  const int32_t threads = input.PickValueInArray({1, 1, 2, 3, 7, 64, INT32_MAX, 0});
  const Context context = make_context(threads);
  if (threads > 3 || input.ConsumeBool())
    require_ok(strew_context_set_parallel_for(context.get(), run_backwards, nullptr));
  const int64_t failing_request = input.ConsumeIntegralInRange(-1, 10);
  int edits = 0;
  for (; edits < kMaxEdits && input.remaining_bytes() > 0; ++edits) mutate(input, call);

  if (std::getenv("STREW_FUZZ_DESCRIBE") != nullptr) std::fprintf(stderr, "%s\n", call.describe().c_str());
  const std::string fault =
      find_fault(call, context.get(), {failing_request, scratch_limit(call)}, edits > 0);
  if (fault.empty()) return 0;
  std::fprintf(stderr, "%s\nthreads %d: %s\n", fault.c_str(), threads, call.describe().c_str());
  std::abort();
}
