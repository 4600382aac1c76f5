# usage: kernel_archives.sh TARGET DIR
# What ./dev kernels wrote has TARGET's object format and vector code, and leaves reserved registers alone.
set -euo pipefail
source scripts/common.sh
target=$1 folder=$2

case $target in
  x86-64-*) format=elf64-x86-64 isa=avx512 vector='%[yz]mm[0-9]' ;;
  *-linux | *-android) format=elf64-littleaarch64 isa=neon vector='v[0-9]+\.(16b|4s)|q[0-9]+, ' ;;
  *) format='mach-o arm64' isa=neon vector='\.(16b|4s)|q[0-9]+, ' ;;
esac

[[ -f $folder/include/HalideRuntime.h ]] || die "$target: HalideRuntime.h is missing"
archives=("$folder"/lib/*.a "$folder"/internal/*.a)
formats=$(llvm-objdump --section-headers "${archives[@]}" | sed -n 's/.*file format //p' | sort -u)
[[ $formats == "$format" ]] || die "$target: the objects are $formats, not $format"

for archive in "$folder"/lib/libstrew_*scatter_*.a "$folder"/internal/*masked_scatter_u8_$isa.a; do
  name=$(basename "$archive" .a)
  [[ $archive == */internal/* || -f $folder/include/${name#lib}.h ]] || die "$target: $name has no header"
  code=$(llvm-objdump -d "$archive")
  grep -qE "$vector" <<<"$code" || die "$target: $name holds no vector code"
done

if [[ $target == arm-64-* && $target != *-linux ]]; then
  uses=$(llvm-objdump -d "${archives[@]}" | awk '/[ \t\[][xw]18([], ]|$)/ { n++ } END { print n + 0 }')
  ((uses == 0)) || die "$target: $uses instructions use x18, which the platform reserves"
fi
# Apple's linker reads only BSD archives.
if [[ $format == mach-o* ]]; then
  for archive in "${archives[@]}"; do grep -qa __.SYMDEF "$archive" || die "$target: $archive is not a BSD archive"; done
fi
echo "$target: ${#archives[@]} archives of $format objects"
