# Unpacks the arm64 libraries of the tests and the benchmark into the given folder. It needs no root, and leaves
# the system's own package lists as they are.
set -euo pipefail

folder=$1
[[ ! -d $folder ]] || exit 0
work=$folder.part
rm -rf "$work"
mkdir -p "$work"/{lists/partial,root}
cd "$work"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$PWD/lists"
  -o "Dir::Cache=$PWD" -o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" download libgtest-dev libgmock-dev libbenchmark-dev libcli11-dev '?name(^libbenchmark[0-9])'
for package in *.deb; do dpkg-deb --extract "$package" root; done
mv root "$folder"
rm -rf "$work"
