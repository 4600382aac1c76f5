# Runs ruff on all Python, and mypy on all but the tests.
set -euo pipefail

# NumPy is here for its types.
pins=(ruff==0.17.8 mypy==2.5.0 numpy==2.3.5)
tools=$PWD/.deps/python-linters
if [[ $(cat "$tools/pins" 2>/dev/null) != "${pins[*]}" ]]; then
  source scripts/common.sh
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
  python3 -m venv --clear "$tools"
  "$tools/bin/python" -I -m pip install --quiet --disable-pip-version-check "${pins[@]}"
  echo "${pins[*]}" >"$tools/pins"
fi

"$tools/bin/python" -I -m ruff check
"$tools/bin/python" -I -m ruff format --diff
"$tools/bin/python" -I -m mypy
