// Compiles only if the library's declarations of the driver API pass their arguments as cuda.h's do.
#include <cuda.h>

#include <type_traits>

#include "runtime/gpu/driver.h"

namespace strew::gpu {
namespace {

// `void*` stands for any handle or pointer, and an integer for an enum.
template <class Ours, class Theirs>
consteval bool alike() {
  if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
    using Pointee = std::remove_pointer_t<Ours>;
    if constexpr (std::is_void_v<Pointee>) {
      return true;
    } else {
      return alike<Pointee, std::remove_pointer_t<Theirs>>();
    }
  } else {
    return sizeof(Ours) == sizeof(Theirs) && std::is_pointer_v<Ours> == std::is_pointer_v<Theirs>;
  }
}

template <class... Ours, class... Theirs>
consteval bool same_call(Result (*)(Ours...), CUresult (*)(Theirs...)) {
  return (alike<Ours, Theirs>() && ...);
}

// cuda.h redefines a name that has a newer version, and the library would then look up the old one.
#define STREW_TEXT(name) #name
#define STREW_CHECK(name, ...)                                 \
  static_assert(same_call(decltype(Driver::name)(), &::name)); \
  static_assert(sizeof #name == sizeof STREW_TEXT(name));
STREW_DRIVER_FUNCTIONS(STREW_CHECK)

constexpr PoolProperties kProperties{.device = 0};
static_assert(kProperties.allocation_type == CU_MEM_ALLOCATION_TYPE_PINNED);
static_assert(kProperties.handle_types == CU_MEM_HANDLE_TYPE_NONE);
static_assert(kProperties.location_type == CU_MEM_LOCATION_TYPE_DEVICE);
static_assert(offsetof(PoolProperties, handle_types) == offsetof(CUmemPoolProps, handleTypes));
static_assert(offsetof(PoolProperties, location_type) == offsetof(CUmemPoolProps, location.type));
static_assert(offsetof(PoolProperties, device) == offsetof(CUmemPoolProps, location.id));
static_assert(kPoolReleaseThreshold == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);

}  // namespace
}  // namespace strew::gpu
