#!/bin/sh
# Installs Highway's headers and CMake package. Debian's is too old to have LoadExpand.
set -eu
dir=${1:?usage: setup_highway.sh DIR}
. "$(dirname "$0")/conda_prefix.sh"

pin=libhwy=1.4.0
is_current "$dir" "$pin" && exit
create_prefix "$dir" --no-deps "$pin"
mark_current "$dir" "$pin"
