#include "runtime/cpu/isa.h"

#include <cstdlib>
#include <cstring>

#include "runtime/backend.h"

namespace strew {
namespace {

constexpr int kUnchosen = -1, kBadCap = -2, kNoneBuilt = -3;

// The compiler's check includes whether the OS saves the wider registers.
bool cpu_runs([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  if (isa == Isa::avx2) return avx2;
  if (isa == Isa::avx512) {
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
  }
#endif
  return true;
}

// Only x86 has a choice to cap.
const char* cap() { return kIsaCount > 1 ? std::getenv("STREW_MAX_ISA") : nullptr; }

int best_isa() {
  int best = 0;
  if (const char* name = cap(); name != nullptr && *name != '\0') {
    while (best < kIsaCount && std::strcmp(name, kIsaNames[best]) != 0) ++best;
    if (best == kIsaCount) return kBadCap;
  }
  for (; best < kIsaCount; ++best) {
    if (config::lists(config::kIsas, kIsaNames[best]) && cpu_runs(static_cast<Isa>(best))) return best;
  }
  return kNoneBuilt;
}

int choose_isa() {
  if (isa() == kUnchosen) chosen_isa.store(best_isa(), std::memory_order_relaxed);
  return isa();
}

}  // namespace

std::atomic<int> chosen_isa{kUnchosen};

strew_status cpu::check_usable(const Call& call) {
  const int chosen = choose_isa();
  if (chosen >= 0) return STREW_OK;
  if (chosen == kBadCap) {
    const char* name = cap();
    return fail(call.op(), STREW_INVALID_ARGUMENT,
                "STREW_MAX_ISA is \"%.40s\", but must be avx512, avx2 or baseline",
                name != nullptr ? name : "");
  }
  return fail(
      call.op(), STREW_UNSUPPORTED,
      "this build holds no instruction set that the CPU and STREW_MAX_ISA allow: add one to STREW_ISAS");
}

}  // namespace strew

const char* strew_isa() {
  const int chosen = strew::choose_isa();
  return chosen >= 0 ? strew::kIsaNames[chosen] : "none";
}
