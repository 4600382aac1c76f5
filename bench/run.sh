#!/bin/sh
# Builds and runs the benchmarks, from the repository's root: bench/run.sh [peers] [strew_bench flags]
set -eu
peers=$PWD/.deps/peers
highway=$PWD/.deps/highway

if [ "${1:-}" = peers ]; then
  shift
  bench/setup_peers.sh "$peers"
else
  set -- --peers=none "$@"
fi
# An installed environment stays linked, so that switching between the two kinds of run rebuilds nothing.
[ -x "$peers/bin/python" ] || peers=
if ! bench/setup_highway.sh "$highway"; then
  echo "Going on without the Highway loop." >&2
  highway=
fi

is_configured() { grep -qsxF "$1:PATH=$2" build/dev/CMakeCache.txt; }
if ! { [ -f build/dev/build.ninja ] && is_configured STREW_PEERS_DIR "$peers" &&
  is_configured STREW_HIGHWAY_DIR "$highway"; }; then
  cmake --preset dev "-DSTREW_PEERS_DIR:PATH=$peers" "-DSTREW_HIGHWAY_DIR:PATH=$highway" >&2
fi
cmake --build build/dev --target strew_bench >&2
bench=$PWD/build/dev/bench/strew_bench
cd "${STREW_CALLER_DIR:-.}"
exec "$bench" "$@"
