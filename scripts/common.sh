# Sourced by ./dev's scripts, from the root of the checkout.

# Puts pinned CMake and Ninja first on PATH. Halide needs a newer CMake than many systems have.
use_build_tools() {
  command -v "${CXX:-c++}" >/dev/null || need_packages g++
  local tools="$PWD/.deps/build-tools-1"
  if [[ ! -d $tools ]]; then
    rm -rf "$tools.part"
    python3 -m pip --version >/dev/null 2>&1 || need_packages python3-pip
    python3 -m pip install --quiet --no-warn-script-location --target "$tools.part" cmake==4.5.2 ninja==1.13.2
    mv "$tools.part" "$tools"
  fi
  export PATH="$tools/cmake/data/bin:$tools/bin:$PATH"
}

# Installs missing Debian packages when run as root, and otherwise names the command that does.
need_packages() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    echo "Missing packages. Install them with: sudo apt-get install ${missing[*]}" >&2
    return 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# What the dev preset needs.
need_developer_packages() { need_packages libgtest-dev libbenchmark-dev nlohmann-json3-dev libcli11-dev; }

die() {
  echo "$*" >&2
  exit 1
}

targets=(x86-64-linux x86-64-linux-cuda arm-64-linux arm-64-android x86-64-android arm-64-ios arm-64-ios-simulator
  arm-64-osx)

# Reads "TARGET DIR [-DOPTION=VALUE...]" into `target`, `destination` and `options`, and names `build` after them.
read_target_arguments() {
  local command=$1
  shift
  (($# >= 2)) && [[ -n $2 && $2 != -* ]] || die "usage: ./dev $command TARGET DIR [-DOPTION=VALUE...]"
  target=$1 destination=$2 options=("${@:3}")
  [[ $target != *' '* && " ${targets[*]} " == *" $target "* ]] ||
    die "TARGET is \"$target\", but must be one of: ${targets[*]}"
  [[ $destination == /* ]] || destination=${STREW_CALLER_DIR:-$PWD}/$destination
  mkdir -p "$destination"
  build=build/$command/$target
}

# Makes every build share one generator, which is built here unless STREW_PREBUILT_GENERATOR names one.
use_generator() {
  [[ -z ${STREW_PREBUILT_GENERATOR:-} ]] || return 0
  cmake --preset release --log-level=WARNING
  cmake --build --preset release --target strew_generator
  export STREW_PREBUILT_GENERATOR=$PWD/build/release/generators/strew_generator
}

# Configures `build` from a preset with `options`, forgetting those of an earlier run, then builds and installs it.
build_and_install() {
  use_generator
  cmake --fresh --preset "$1" -B "$build" --log-level=WARNING \
    "-DSTREW_PREBUILT_GENERATOR=$STREW_PREBUILT_GENERATOR" "${@:2}" ${options[@]+"${options[@]}"}
  cmake --build "$build"
  cmake --install "$build" --prefix "$destination" >/dev/null
  echo "Wrote $destination"
}

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || die "$(tail -n 60 <<<"$output")"$'\n'"Failed: $*"
}

# Sets `scratch` to a folder outside the checkout, which is removed on exit.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}
