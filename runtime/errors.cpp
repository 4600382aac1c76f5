#include "runtime/errors.h"

#include <cstdarg>
#include <cstdio>
#include <iterator>

namespace strew {
namespace {

thread_local char last_error[1024];

}  // namespace

strew_status fail(const char* op, strew_status status, const char* format, ...) {
  const int used = std::snprintf(last_error, sizeof last_error, "%s: ", op);
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(last_error + used, sizeof last_error - used, format, arguments);
  va_end(arguments);
  return status;
}

Text::Text(const int64_t* values, int count) {
  int used = std::snprintf(text_, sizeof text_, "[");
  for (int i = 0; i < count; ++i) {
    used += std::snprintf(text_ + used, sizeof text_ - used, i == 0 ? "%lld" : ", %lld", lld(values[i]));
  }
  std::snprintf(text_ + used, sizeof text_ - used, "]");
}

Text::Text(DLDataType dtype) {
  static constexpr const char* kPrefixes[] = {"i", "u", "f", "handle", "bf", "complex", "bool"};
  int used = 0;
  if (dtype.code == kDLBool && dtype.bits == 8) {
    used = std::snprintf(text_, sizeof text_, "bool");
  } else if (dtype.code < std::size(kPrefixes)) {
    used = std::snprintf(text_, sizeof text_, "%s%d", kPrefixes[dtype.code], dtype.bits);
  } else {
    used = std::snprintf(text_, sizeof text_, "DLPack type %d of %d bits", dtype.code, dtype.bits);
  }
  if (dtype.lanes != 1) std::snprintf(text_ + used, sizeof text_ - used, "x%d", dtype.lanes);
}

}  // namespace strew

const char* strew_last_error() { return strew::last_error; }
