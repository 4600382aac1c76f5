# Tests the CUDA path with no GPU. Arguments go to CTest. bench/gpu/bundle.sh is for a machine that has one.
set -euo pipefail
source scripts/gpu_build.sh

build_for_gpu strew_gpu_suite strew_gpu_jobs
ctest --test-dir "$gpu_build" --tests-regex '^gpu_' --no-tests=error --output-on-failure \
  --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"
