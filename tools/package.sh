#!/usr/bin/env bash
# usage: package.sh wheel|nuget BUILD_FOLDER OUTPUT_FOLDER
#
# Each package has libladder_c in it, and needs the system libraries that this needs.
set -euo pipefail
kind=$1 build=$2 output=$(realpath -m "$3")
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$output"
cmake --install "$build" --prefix "$scratch/prefix" --strip >/dev/null
library=$(find "$scratch/prefix" -name 'libladder_c.so.*')

package_wheel() {
  local info=$scratch/wheel/ladder-$version.dist-info
  mkdir -p "$info"
  cp -r "$(dirname "$(find "$scratch/prefix" -name _native.abi3.so)")" "$scratch/wheel"
  cp "$library" "$scratch/wheel/ladder"
  printf '%s\n' "Metadata-Version: 2.1" "Name: ladder" "Version: $version" \
    "Summary: An embedded, persistent leaderboard engine" "Requires-Python: >=3.11" >"$info/METADATA"
  printf '%s\n' "Wheel-Version: 1.0" "Root-Is-Purelib: false" \
    "Tag: cp311-abi3-linux_$(uname -m)" >"$info/WHEEL"
  /usr/bin/python3 -m wheel pack --dest-dir "$output" "$scratch/wheel"
}

package_nuget() {
  local -A runtimes=([x86_64]=linux-x64 [aarch64]=linux-arm64)
  cp "$library" "$scratch/libladder_c.so"
  dotnet pack "$root/lib/bindings/csharp" --artifacts-path "$scratch/artifacts" --output "$output" \
    --verbosity quiet -p:Version="$version" -p:NativeLibrary="$scratch/libladder_c.so" \
    -p:NativeRuntime="${runtimes[$(uname -m)]}"
}

"package_$kind"
