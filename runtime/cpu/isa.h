// The instruction set that this process runs, and the runtime's tuned numbers for it.
#pragma once

#include <atomic>
#include <cstdint>

namespace strew {

// Each can run the kernels of those after it.
#if defined(__x86_64__)
enum class Isa { avx512, avx2, baseline };
inline constexpr const char* kIsaNames[] = {"avx512", "avx2", "baseline"};
#else
enum class Isa { neon };
inline constexpr const char* kIsaNames[] = {"neon"};
#endif
constexpr int kIsaCount = sizeof kIsaNames / sizeof *kIsaNames;

// The "runtime" section of schedules/parameters.json.
struct RuntimeTuning {
  int64_t blend_picoseconds;  // for each byte, in the masked kernels, which sets when other forms pay
  int64_t cache_kib;          // the working set that stays in a core's own cache
  int64_t far_kib;         // the span of cells that outgrows the shared cache, so that prefetching them pays
  int64_t mask_tile;       // positions in one call of a masked kernel
  int64_t prefetch_bytes;  // how far ahead grouped rows are fetched
  int64_t tasks_per_thread;  // more balance the load, and fewer keep the streams long
  int64_t thread_kib;        // the memory traffic that pays for one more thread
};
extern const RuntimeTuning kRuntimeTunings[kIsaCount];

extern std::atomic<int> chosen_isa;

// An index into kIsaNames. It is negative until cpu::check_usable has chosen, which is before any op runs.
inline int isa() { return chosen_isa.load(std::memory_order_relaxed); }
inline const RuntimeTuning& tuning() { return kRuntimeTunings[isa()]; }
inline int64_t cache_bytes() { return tuning().cache_kib << 10; }
inline int64_t far_bytes() { return tuning().far_kib << 10; }

}  // namespace strew
