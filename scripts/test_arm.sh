# The suite on arm-64 under qemu, and checks on what is built for each target.
set -euo pipefail
source scripts/common.sh

need_packages g++-aarch64-linux-gnu qemu-user nlohmann-json3-dev libcli11-dev llvm clang libc++-dev libc++abi-dev
bash scripts/arm_libraries.sh "$PWD/.deps/arm64-libraries"
make_scratch

step "Cross-compiling the library, the tests and the benchmark in one configure"
cmake --preset arm --log-level=WARNING
quietly cmake --build build/arm --target all strew_bench
export STREW_PREBUILT_GENERATOR=$PWD/build/arm/host/generators/strew_generator

step "The suite under qemu"
echo "Skipped: the Fork tests, as qemu-user 7 aborts when the child of a threaded process starts a thread"
GTEST_FILTER='-Fork.*' STREW_TEST_EFFORT=${STREW_TEST_EFFORT:-10} ctest --test-dir build/arm --output-on-failure --no-tests=error \
  --parallel "$(getconf _NPROCESSORS_ONLN)"

step "Size"
quietly cmake --install build/arm --prefix "$scratch/package"
bash tests/codegen/size.sh "$scratch/package"

step "Kernels for each target"
for target in "${targets[@]}"; do
  # Any kernel might take x18. Format and vector code show in a few.
  options=(-DSTREW_OPS=masked_scatter -DSTREW_DTYPES=u8)
  [[ $target != x86-64-* ]] || options+=(-DSTREW_ISAS=avx512)
  [[ $target != arm-64-android ]] || options=(-DSTREW_OPS=all)
  quietly bash scripts/kernels.sh "$target" "$scratch/$target" "${options[@]}"
  bash tests/codegen/kernel_archives.sh "$target" "$scratch/$target"
done

# This stands in for the NDK: its compiler and C++ library, and Android's kernels and linker flags, over glibc.
step "The runtime under clang and libc++, with Android's page size"
CC=clang CXX=clang++ quietly cmake --preset release -B build/libc++ -DCMAKE_CXX_FLAGS="-stdlib=libc++ -Werror" \
  -DHalide_CMAKE_TARGET=x86-64-android -DSTREW_ISAS=baseline -DSTREW_DTYPES=f32 \
  "-DSTREW_PREBUILT_GENERATOR=$STREW_PREBUILT_GENERATOR"
quietly cmake --build build/libc++
build/libc++/examples/graph_messages
bash tests/codegen/symbols.sh nm objdump build/libc++/lib/libstrew.{a,so}
alignments=$(llvm-readelf --segments build/libc++/lib/libstrew.so | awk '$1 == "LOAD" { print $NF }' | sort -u)
[[ $alignments == 0x4000 ]] || die "libstrew.so's segments are aligned to $alignments, not to 16 KB"
step Passed
