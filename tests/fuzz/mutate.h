#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include "support/call.h"

namespace strew::test {

// Makes one hostile edit to a call's descriptors, options or indices.
void mutate(FuzzedDataProvider& input, Call& call);

}  // namespace strew::test
