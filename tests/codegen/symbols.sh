# usage: symbols.sh NM OBJDUMP STATIC SHARED
# The libraries need no C++ runtime and no Halide, and the shared one exports the C API alone.
set -euo pipefail
export LC_ALL=C
nm=$1 objdump=$2 static=$3 shared=$4

expect_none() {
  [[ -z $2 ]] && return
  printf '%s:\n%s\n' "$1" "$2" >&2
  exit 1
}
names() { "$nm" --format=just-symbols "$@" | sort -u; }
matching() { grep -E "$@" || true; }

defined=$(names --extern-only --defined-only "$static")
undefined=$(names --undefined-only "$static")
needed=$(comm -13 <(echo "$defined") <(echo "$undefined"))
expect_none "libstrew.a needs the C++ runtime or Halide" \
  "$(matching '^(_Z|__cxa_|__gxx_|_Unwind_|__dynamic_cast|halide_)' <<<"$needed")"
expect_none "libstrew.a would replace an app's Halide runtime" "$(matching '^(halide_|_ZN6Halide)' <<<"$defined")"

declared=$(grep -hoP '^STREW_API [^(]*\K\bstrew_\w+(?=\()' "$(dirname "$0")"/../../include/strew/*.h | sort)
exported=$(names --dynamic --defined-only "$shared")
expect_none "libstrew.so's exports (indented) differ from the headers" "$(comm -3 <(echo "$declared") <(echo "$exported"))"

headers=$("$objdump" --private-headers "$shared")
expect_none "libstrew.so needs the C++ runtime or Halide" "$(matching 'NEEDED.*(c\+\+|Halide)' <<<"$headers")"
grep -qE 'SONAME +libstrew\.so\.[0-9]+$' <<<"$headers" || expect_none "libstrew.so has no SONAME" "$headers"
