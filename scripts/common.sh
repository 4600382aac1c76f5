# Sourced by ./dev's scripts, from the root of the checkout.

# Puts pinned CMake and Ninja first on PATH. Halide needs a newer CMake than many systems have.
use_build_tools() {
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
