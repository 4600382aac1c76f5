#pragma once

#include <strew/strew.h>

#include <memory>
#include <stdexcept>

namespace strew::test {

using Context = std::unique_ptr<strew_context, decltype(&strew_context_destroy)>;

inline void require_ok(strew_status status) {
  if (status != STREW_OK) throw std::runtime_error(strew_last_error());
}

inline Context make_context(int32_t threads) {
  strew_context* created = nullptr;
  require_ok(strew_context_create(&created));
  Context context(created, strew_context_destroy);
  require_ok(strew_context_set_threads(created, threads));
  return context;
}

}  // namespace strew::test
