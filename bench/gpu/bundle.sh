#!/usr/bin/env bash
# Builds a folder whose run.sh needs only a GPU, CUDA and PyTorch: bench/gpu/bundle.sh DIR
set -euo pipefail
bundle=$(realpath -m "${1:?usage: bench/gpu/bundle.sh DIR}")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source scripts/gpu_build.sh

use_build_tools
build_for_gpu strew_cuda_tests strew_gpu_jobs
mkdir -p "$bundle/peers"
install -s "$gpu_build"/tests/gpu/strew_cuda_tests "$gpu_build"/bench/gpu/libstrew_gpu_jobs.so "$bundle"
cp bench/gpu/{run.sh,*.py,gpu_workloads.json} bench/workloads.json "$bundle"
cp bench/peers/*.py "$bundle/peers"
echo "Copy $bundle ($(du -sh "$bundle" | cut -f1)) to the GPU's machine, and run its run.sh there."
