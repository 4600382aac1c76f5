# Checks the format of all C and C++, and runs clang-tidy on it and the Python linters. Arguments name the only
# files for clang-tidy.
set -euo pipefail
source scripts/common.sh

need_developer_packages
need_packages clang-format-14 clang-tidy-14 libclang-rt-14-dev ocl-icd-opencl-dev pocl-opencl-icd oclgrind

step "clang-format"
git ls-files -z '*.c' '*.cpp' '*.h' | xargs -0 clang-format-14 --dry-run --Werror

step "ruff and mypy"
bash scripts/lint_python.sh

step "clang-tidy"
# Every optional part is switched on, so that every file has its flags.
peers=$PWD/.deps/peers
bench/setup_peers.sh "$peers"
bench/setup_highway.sh "$PWD/.deps/highway"
executorch=$("$peers/bin/python" -c 'import executorch; print(executorch.__path__[0])')
nanobind=$(grep -o 'nanobind==[0-9.]*' pyproject.toml)
export PYTHONPATH=$PWD/.deps/${nanobind/==/-}
[[ -d $PYTHONPATH ]] || quietly python3 -m pip install --no-deps --target "$PYTHONPATH" "$nanobind"
quietly cmake --preset dev -B build/lint -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DSTREW_ISAS=baseline -DSTREW_CUDA=ON \
  -DSTREW_PYTHON=ON -DSTREW_EXECUTORCH=ON "-DPython_EXECUTABLE=$peers/bin/python" \
  "-Dexecutorch_DIR=$executorch/share/cmake" "-DSTREW_PEERS_DIR=$peers" "-DSTREW_HIGHWAY_DIR=$PWD/.deps/highway"
# The examples include these kernels' headers.
use_generator
quietly cmake --build --preset release --target strew_stable_kernels
"$STREW_PREBUILT_GENERATOR" -g scatter_matrix -f add_rows -e c_header -o build/lint target=host type=f32 reduce=sum \
  tuning=vector_bytes:16

# Programs that are built outside this project take a neighbour's flags, and these folders.
dlpack=$(sed -n 's/^STREW_DLPACK_INCLUDE_DIR:[A-Z]*=//p' build/lint/CMakeCache.txt)
flags=(-Wno-unknown-warning-option "-I$PWD/include" "-isystem$dlpack" "-isystem$PWD/.deps/halide-21.0.0/halide/include"
  "-isystem$PWD/build/release/kernels" "-isystem$PWD/build/lint")
files=("$@")
(($#)) || mapfile -t files < <(git ls-files '*.c' '*.cpp')
printf '%s\0' "${files[@]}" |
  xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy-14 -p build/lint --quiet "${flags[@]/#/--extra-arg-before=}" 2>&1 |
  sed '/^[0-9]* warnings\? generated\.$/d'
echo "${#files[@]} files are clean"
