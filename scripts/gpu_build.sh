# Sourced by the scripts that build the CUDA library with its tests.
source scripts/common.sh

gpu_build=build/gpu

# Builds the named targets. The CPU kernels are not what is tested here, so one instruction set is enough.
build_for_gpu() {
  need_developer_packages
  need_packages ocl-icd-opencl-dev pocl-opencl-icd oclgrind
  cmake --preset dev -B "$gpu_build" --log-level=NOTICE -DSTREW_CUDA=ON -DSTREW_ISAS=baseline
  cmake --build "$gpu_build" --target "$@"
}
