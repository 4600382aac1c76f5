// What a test can ask of the stand-in for libcuda.so.1, beside the driver API.
//
// It has two devices. Work waits on its stream until that is synchronised, so a missing wait or a wrong
// stream gives a wrong result. A misuse is printed and refused, and fails the process at exit, as a leak
// does. With STREW_STANDIN_LAUNCHED naming a folder, it saves the text of each module that it launches there.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "driver_api.h"

namespace strew::standin {

struct DriverCall {
  std::string name;
  cuda::Context* context;
  bool is_on_stream;
  cuda::Stream* stream;
};

// Starts a new record of calls. The one at position `failing` does nothing and gives an error, unless it only
// gives something back: a pop or a free takes effect all the same.
void record_calls(int64_t failing = -1);
std::vector<DriverCall> stop_recording();

// The misuses so far, which then no longer fail the process.
std::vector<std::string> take_misuses();
int64_t live_allocations();

}  // namespace strew::standin
