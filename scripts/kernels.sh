set -euo pipefail
source scripts/common.sh

read_target_arguments kernels "$@"
cuda=OFF
[[ $target != *-cuda ]] || cuda=ON
build_and_install release "-DSTREW_KERNELS_FOR=${target%-cuda}" -DSTREW_CUDA=$cuda
