#pragma once

#include <cstdint>

#include "strew/strew.h"

// Returns a failing status to the caller.
#define STREW_TRY(expression)                                             \
  do {                                                                    \
    if (const strew_status failure = (expression); failure != STREW_OK) { \
      return failure;                                                     \
    }                                                                     \
  } while (false)

namespace strew {

// Records "op: sentence" as this thread's last error, and returns `status`.
[[gnu::cold, gnu::format(printf, 3, 4)]] strew_status fail(const char* op, strew_status status,
                                                           const char* format, ...);

// A value spelt out for a message.
class Text {
 public:
  Text(const int64_t* values, int count);  // "[2, 3]"
  explicit Text(DLDataType dtype);         // "f32"
  const char* c_str() const { return text_; }

 private:
  char text_[STREW_MAX_RANK * 22 + 4];
};

// The type that printf's %lld takes on every platform.
constexpr long long lld(int64_t value) { return value; }

}  // namespace strew
