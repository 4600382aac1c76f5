# Builds the wheel as a user does, installs it, and tests it and the ExecuTorch kernels against the peers.
# Arguments go to pytest.
set -euo pipefail

peers=$PWD/.deps/peers
work=$PWD/build/peers
python=$work/env/bin/python
export PIP_DISABLE_PIP_VERSION_CHECK=1

bench/setup_peers.sh "$peers"
rm -rf "$work"
"$peers/bin/python" -m venv --system-site-packages --without-pip "$work/env"
executorch=$("$python" -c 'import executorch; print(executorch.__path__[0])')

# The wheel's own build also makes the ExecuTorch targets, so that the kernels are generated once.
"$python" -m pip wheel --quiet --no-deps --wheel-dir "$work" . \
  -C build-dir="$work/cmake" \
  -C build.targets="strew_python;compare_kernels;executorch_probe" \
  -C cmake.define.STREW_EXECUTORCH=ON \
  -C cmake.define.executorch_DIR="$executorch/share/cmake" \
  -C cmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=ON
"$python" -m pip install --quiet "$work"/strew-*.whl -r tests/peers/requirements.txt
site=$("$python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
cp "$work"/cmake/integrations/executorch/tests/executorch_probe.* "$site"

exec "$python" -m pytest --quiet "$@"
