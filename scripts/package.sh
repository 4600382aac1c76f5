set -euo pipefail
source scripts/common.sh

read_target_arguments package "$@"
preset=$target
host=$(uname -sm)
case $target in
  x86-64-linux*) [[ $host == "Linux x86_64" ]] || die "$target builds on x86-64 Linux, but this is $host" ;;
  arm-64-linux)
    if [[ $host == "Linux aarch64" ]]; then
      preset=release
    elif ! command -v aarch64-linux-gnu-g++ >/dev/null; then
      need_packages g++-aarch64-linux-gnu
      command -v aarch64-linux-gnu-g++ >/dev/null ||
        die "$target needs aarch64-linux-gnu-g++. On Debian: sudo apt-get install g++-aarch64-linux-gnu"
    fi
    ;;
  *-android)
    [[ -f ${ANDROID_NDK_HOME:-}/build/cmake/android.toolchain.cmake ]] ||
      die "$target needs the Android NDK. Install it with: sdkmanager \"ndk;27.2.12479018\", and set" \
        "ANDROID_NDK_HOME to its folder (it is \"${ANDROID_NDK_HOME:-}\"). ./dev kernels needs no NDK."
    ;;
  *)
    case $target in
      *-simulator) sdk=iphonesimulator ;;
      *-ios) sdk=iphoneos ;;
      *) sdk=macosx ;;
    esac
    xcrun --sdk $sdk --show-sdk-path >/dev/null 2>&1 ||
      die "$target needs a Mac with Xcode's $sdk SDK. Install Xcode, then run:" \
        "sudo xcode-select --switch /Applications/Xcode.app. ./dev kernels needs no Xcode."
    ;;
esac
build_and_install "$preset"
