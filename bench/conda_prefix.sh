# Sourced by the setup scripts. A stamp, written last, records the pins that a prefix was made from.

is_current() { [ -f "$1/.strew-pins" ] && [ "$(cat "$1/.strew-pins")" = "$2" ]; }

mark_current() { printf '%s\n' "$2" >"$1/.strew-pins"; }

# create_prefix DIR SPEC...
create_prefix() {
  if ! command -v micromamba >/dev/null; then
    echo "$0: needs micromamba on PATH, to install packages from conda-forge" >&2
    exit 1
  fi
  prefix=$(realpath -m "$1")
  shift
  # micromamba would erase an environment that is already there.
  if [ ! -f "$prefix/.strew-pins" ] && [ -n "$(ls -A "$prefix" 2>/dev/null)" ]; then
    echo "$0: $prefix holds files that this script did not finish installing; remove it first" >&2
    exit 1
  fi
  echo "Installing into $prefix" >&2
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$prefix" "$@"
  mark_current "$prefix" unfinished
}
