#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include "tuner/process.h"

namespace strew::tuner {

// A folder whose name a shell would misread.
class ScratchTest : public testing::Test {
 protected:
  ScratchTest() { std::filesystem::create_directories(folder_); }
  ~ScratchTest() override { std::filesystem::remove_all(folder_); }

  // What `action` throws.
  template <class Action>
  static std::string error_of(const Action& action) {
    try {
      action();
    } catch (const std::exception& error) {
      return error.what();
    }
    return "no error";
  }

  Path folder_ = Path(testing::TempDir()) / ("strew 'tuner' $(false) " + std::to_string(getpid()));
  Runner runner_{600};
};

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

}  // namespace strew::tuner
