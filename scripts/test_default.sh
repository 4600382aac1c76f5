set -euo pipefail
source scripts/common.sh

need_developer_packages
cmake --preset dev --log-level=WARNING
cmake --build --preset dev
# CTest lists an instruction set that this CPU cannot run as skipped.
ctest --preset dev --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"
