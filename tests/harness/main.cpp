#include <gtest/gtest.h>
#include <strew/strew.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;  // CTest's SKIP_RETURN_CODE
  const char* asked = std::getenv("STREW_MAX_ISA");
  if (asked != nullptr && *asked != '\0' && std::strcmp(asked, strew_isa()) != 0) {
    // Only a lower tier is the CPU's doing.
    if (std::strcmp(asked, "baseline") == 0 || std::strcmp(strew_isa(), "avx512") == 0) {
      std::printf("STREW_MAX_ISA=%s did not cap the choice: strew chose %s.\n", asked, strew_isa());
      return EXIT_FAILURE;
    }
    std::printf("Skipped: this CPU cannot run the %s tier, and strew chose %s.\n", asked, strew_isa());
    return kSkipped;
  }
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
