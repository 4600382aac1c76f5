#!/bin/sh
# Creates a Python environment with the frameworks that strew is compared with. Quick when it is up to date.
set -eu
dir=${1:?usage: setup_peers.sh DIR}
here=$(dirname "$0")
. "$here/conda_prefix.sh"

# PyPI's torch would bring gigabytes of CUDA libraries, so it comes from conda-forge.
pins=$(cat "$here/conda_requirements.txt" "$here/requirements.txt")
is_current "$dir" "$pins" && exit
create_prefix "$dir" --file "$here/conda_requirements.txt"
"$dir/bin/python" -m pip install --quiet --root-user-action=ignore -r "$here/requirements.txt"
mark_current "$dir" "$pins"
