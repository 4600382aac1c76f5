# Each way of linking strew, from projects outside the checkout, and the reduced builds.
set -euo pipefail
source scripts/common.sh

need_developer_packages
need_packages git make pkg-config
make_scratch
cp -r examples "$scratch"
small=(-DSTREW_DTYPES=bf16 -DSTREW_ISAS=baseline)

# Configures and builds an example project, and runs its app.
run_example() {
  local name=$1
  quietly cmake -S "$scratch/examples/$name" -B "$scratch/$name" -G Ninja -DCMAKE_BUILD_TYPE=Release "${@:2}"
  quietly cmake --build "$scratch/$name"
  "$scratch/$name/app"
}

step "FetchContent from a git URL, into a project in C"
mkdir "$scratch/strew"
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -x -C "$scratch/strew"
git -C "$scratch/strew" init --quiet --initial-branch=main
git -C "$scratch/strew" add .
git -C "$scratch/strew" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm "The working tree"
fetch=("-DSTREW_URL=file://$scratch/strew" "-DSTREW_DEPS_DIR=$PWD/.deps")
run_example fetch_content "${fetch[@]}" "${small[@]}"
export STREW_PREBUILT_GENERATOR=$PWD/build/link/strew_generator
mkdir -p build/link
cp "$scratch/fetch_content/_deps/strew-build/host/generators/strew_generator" build/link
generator=-DSTREW_PREBUILT_GENERATOR=$STREW_PREBUILT_GENERATOR

cmake --install "$scratch/fetch_content" --prefix "$scratch/parent" >/dev/null
leaks=$(
  find "$scratch/fetch_content" -name CTestTestfile.cmake -not -path '*/host/*'
  find "$scratch/fetch_content" -name 'libstrew.so*' -o -name merge_embeddings -o -name 'libstrew_*.a'
  find "$scratch" -path "$scratch/parent/*"
  grep -E '^(BUILD_\w+|CMAKE_CXX_STANDARD|CMAKE_POSITION_\w+):' "$scratch/fetch_content/CMakeCache.txt" || true
)
[[ -z $leaks ]] || die "strew leaked into its parent: $leaks"

step "The generators, from another project's add_halide_library"
halide=$(sed -n 's/^Halide_DIR:[A-Z]*=//p' "$scratch/fetch_content/_deps/strew-build/host/CMakeCache.txt")
run_example generators "${fetch[@]}" "$generator" "-DHalide_DIR=$halide"

step "find_package and pkg-config, on a moved package"
quietly bash scripts/package.sh x86-64-linux "$scratch/first place" -DSTREW_OPS=masked_scatter -DSTREW_ISAS=avx2
mv "$scratch/first place" "$scratch/package"
run_example find_package "-DCMAKE_PREFIX_PATH=$scratch/package"
"$scratch/find_package/app_shared"
PKG_CONFIG_PATH=$scratch/package/lib/pkgconfig quietly make -C "$scratch/examples/pkg_config"
"$scratch/examples/pkg_config/app"
"$scratch/examples/pkg_config/app_shared"
bash tests/codegen/symbols.sh nm objdump "$scratch"/package/lib/libstrew.{a,so}

step "An instruction set that the build left out"
if refusal=$(STREW_MAX_ISA=baseline "$scratch/find_package/app" 2>&1) || [[ $refusal != *STREW_ISAS* ]]; then
  die "An AVX2 build that is capped at baseline should name STREW_ISAS, but said: $refusal"
fi

step "The stable kernels through their C headers, and libstrew beside their Halide runtime"
quietly bash scripts/kernels.sh x86-64-linux "$scratch/kernels" -DSTREW_OPS=masked_scatter,scatter -DSTREW_ISAS=baseline \
  -DSTREW_DTYPES=bool,bf16,f32,f64
for program in examples/stable_kernel.c tests/link/stable_kernels.c "tests/link/beside_halide.c tests/link/merge.c"; do
  # shellcheck disable=SC2086
  cc -std=c99 -O1 $program "-I$scratch"/{kernels,package}/include "$scratch/package/lib/libstrew.a" \
    "$scratch"/kernels/lib/libstrew_*scatter_*.a "$scratch/kernels/lib/libstrew_halide_runtime.a" \
    -lpthread -ldl -lm -o "$scratch/program"
  "$scratch/program"
done

# One build folder serves them all, so each kernel and each test is compiled once.
check_reduced() {
  step "A build of ops: $1, dtypes: $2"
  quietly cmake --preset dev -B build/link/reduced "$generator" -DSTREW_ISAS=baseline "-DSTREW_OPS=$1" "-DSTREW_DTYPES=$2"
  quietly cmake --build build/link/reduced --target strew_reduced_tests
  quietly env STREW_TEST_EFFORT=30 "$3" build/link/reduced/tests/link/strew_reduced_tests --gtest_brief=1
}
for op in masked_scatter masked_select mask_scan where broadcast constant_pad scatter scatter_nd gather; do
  check_reduced $op all STREW_TEST_OP=$op
done
check_reduced all f16 STREW_TEST_DTYPE=f16
step Passed
