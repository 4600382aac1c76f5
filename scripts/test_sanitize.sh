# The conformance suite under ASan with UBSan and under TSan, and two seeded fuzz runs. Arguments go to libFuzzer:
# -runs=-1 -max_total_time=600 -seed=0 fuzzes for 20 minutes in all. STREW_TEST_EFFORT scales the suite.
set -euo pipefail
source scripts/common.sh

need_developer_packages
need_packages clang-14 libclang-rt-14-dev
use_generator
export STREW_TEST_EFFORT=${STREW_TEST_EFFORT:-10}

# One instruction set keeps this quick, and the default suite runs the others between guard pages.
isa=neon
[[ $(uname -m) != x86_64 ]] || isa=avx2

# Instrumented frames are larger than the stack's limit allows for.
suite=(--gtest_brief=1 '--gtest_filter=-Huge.*:Stack.*')

build() {
  step "Building with the $1 sanitizer"
  CC=clang-14 CXX=clang++-14 cmake --preset dev -B "build/$1" --log-level=WARNING "-DSTREW_SANITIZE=$1" \
    "-DSTREW_ISAS=$isa" "-DSTREW_PREBUILT_GENERATOR=$STREW_PREBUILT_GENERATOR"
  quietly cmake --build "build/$1" --target "${@:2}"
}

build address strew_tests strew_fuzz
step "ASan and UBSan"
build/address/tests/strew_tests "${suite[@]}"

step "Fuzzing"
fuzz=(build/address/tests/fuzz/strew_fuzz -seed=1 -max_len=96 -len_control=0 -entropic_scale_per_exec_time=1
  -timeout=120 -rss_limit_mb=2048 -artifact_prefix=build/address/)
STREW_FUZZ_SMALL=1 quietly "${fuzz[@]}" -runs=20000 "$@"
quietly "${fuzz[@]}" -runs=2000 "$@"

build thread strew_tests
step "TSan"
TSAN_OPTIONS='die_after_fork=0 halt_on_error=1' build/thread/tests/strew_tests "${suite[@]}"
step "Passed"
