set -euo pipefail
source scripts/common.sh

need_developer_packages
{
  cmake --preset dev --log-level=WARNING
  cmake --build --preset dev --target strew_tune
} >&2
tuner=$PWD/build/dev/tuner/strew_tune
cd "$STREW_CALLER_DIR"
exec "$tuner" "$@"
