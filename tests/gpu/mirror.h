#pragma once

#include <map>

#include "app.h"
#include "support/call.h"

namespace strew::test {

// A copy on the device of the whole storage behind a call's tensors.
class Mirror {
 public:
  // With `scalars_on_cpu`, 0-d data that has its storage to itself stays where it is.
  Mirror(const Call& call, cuda::Stream* stream, bool scalars_on_cpu = false);

  // Runs the call with its descriptors pointing at the copies.
  strew_status run(strew_context* context) const;
  void upload();
  void download() const;

 private:
  std::vector<std::span<std::byte>> parts_in_use(const Storage& storage) const;

  Call call_;
  int device_ = 0;
  std::map<Storage*, DeviceMemory> copies_;
};

}  // namespace strew::test
