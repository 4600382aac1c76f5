# usage: size.sh PACKAGE_DIR
# How much a stripped arm-64 app grows when it links libstrew.a with --gc-sections.
set -euo pipefail
source scripts/common.sh
static=$1/lib/libstrew.a include=$1/include
app=$(mktemp)
trap 'rm -f "$app"' EXIT

# The file's own size would round up to 64 KB pages.
bytes() {
  aarch64-linux-gnu-gcc -O2 -s -Wl,--gc-sections "-I$include" "$@" tests/codegen/size_app.c "$static" \
    -lpthread -ldl -lm -o "$app" || return
  aarch64-linux-gnu-size "$app" | awk 'NR == 2 { print $1 + $2 }'
}
empty=$(bytes -DCALLS=0)

expect_growth() {
  local what=$1 limit=$2 size
  size=$(bytes -DCALLS=1 "${@:3}")
  echo "An app that calls $what grows by $((size - empty)) bytes (limit: $limit)"
  ((size - empty <= limit)) || die "That is over the limit"
}
expect_growth masked_scatter 200000
mapfile -t every_function < <(aarch64-linux-gnu-nm --defined-only "$static" | sed -n 's/.* T \(strew_.*\)/-Wl,-u,\1/p')
expect_growth everything 1500000 "${every_function[@]}"
