// strew with a broadcast that only copies bytes, and goes wrong as STREW_FAULT says.
#include <strew/strew.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

const char* strew_isa() { return "faulty"; }

strew_status strew_broadcast(strew_context* /*context*/, const DLTensor* self, DLTensor* out) {
  const char* setting = std::getenv("STREW_FAULT");
  const std::string_view fault = setting != nullptr ? setting : "";
  if (fault == "crash") std::abort();
  if (fault == "hang") pause();
  const int64_t size = out->shape[0];
  std::memcpy(out->data, self->data, size);
  if (fault == (size % 2 == 0 ? "wrong" : "tail")) static_cast<char*>(out->data)[size - 1] ^= 1;
  return STREW_OK;
}
