// The one seam between the portable tests and the library.
#pragma once

#include <string>

#include "support/call.h"

namespace strew::test {

// Runs calls whose tensors are in host memory. A device with memory of its own mirrors each tensor's whole
// Storage there and back, so that offsets, overlap and gaps are tested too.
class Device {
 public:
  virtual ~Device() = default;

  // How many ways there are to run a call, which must all give the reference's result.
  virtual int variants() const = 0;
  virtual std::string describe(int variant) const = 0;
  virtual strew_status run(const Call& call, int variant) = 0;
  // The relative error allowed in floating-point sums, products and means.
  virtual double tolerance(DLDataType dtype) const = 0;
};

// Each test executable links one definition.
Device& device();

}  // namespace strew::test
