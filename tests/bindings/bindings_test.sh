#!/usr/bin/env bash
# usage: bindings_test.sh python|go|csharp|wheel|nuget|go_module SOURCE_FOLDER BUILD_FOLDER
#
# The first three run a binding's tests and the scenario. The others use its package as a user would,
# from outside the checkout, for the example in docs/languages.md.
set -euo pipefail
test=$1 source=$2 build=$3
here=$source/tests/bindings
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch" && rm -rf "$scratch"' EXIT
cd "$scratch"

# require PROGRAM: skips the test without it.
require() {
  command -v "$1" >/dev/null && return
  echo "skipped: $1 is not on the PATH; tools/dev test installs it if micromamba is"
  [[ -n ${CI:-} ]] || exit 77
  exit 1
}

# example LANGUAGE: the manual's.
example() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`/!p}" "$source/docs/languages.md"
}

# use_library_for_go PKG_CONFIG_FOLDER LIBRARY_FOLDER. Go's build cache keeps what pkg-config once
# said, but tells builds apart by CGO_LDFLAGS.
use_library_for_go() {
  export PKG_CONFIG_PATH=$1 LD_LIBRARY_PATH=$2 CGO_LDFLAGS=-L$2
}

check_example() {
  diff <("$@") <(printf '2\n1 bo 1500\n2 ana 1200\n')
}

test_python() {
  export PYTHONPATH=$build/python PYTHONDONTWRITEBYTECODE=1
  "$here/scenario_test.sh" python3 "$here/python/scenario.py"
  python3 -X dev "$here/python/test_ladder.py"
}

test_go() {
  require go
  use_library_for_go "$build/lib" "$build/lib"
  go -C "$here/go" build -o "$scratch/scenario"
  "$here/scenario_test.sh" "$scratch/scenario"
  go -C "$here/go" test -count=1
}

test_csharp() {
  require dotnet
  export LD_LIBRARY_PATH=$build/lib
  dotnet build "$here/csharp" --artifacts-path "$scratch/artifacts" --output out --verbosity quiet
  "$here/scenario_test.sh" dotnet out/Tests.dll
  dotnet out/Tests.dll
}

test_wheel() {
  "$source/tools/package.sh" wheel "$build" .
  /usr/bin/python3 -m venv --without-pip environment
  /usr/bin/python3 -m pip --python environment/bin/python install --quiet --no-index ladder-*.whl
  example python >example.py
  check_example environment/bin/python example.py
  ldd environment/lib/*/site-packages/ladder/_native.abi3.so | grep "libladder_c.* $scratch/"
}

test_nuget() {
  require dotnet
  "$source/tools/package.sh" nuget "$build" feed
  export NUGET_PACKAGES=$scratch/packages
  dotnet new console --no-restore --no-update-check --output game
  sed -i 's|</Project>|<ItemGroup><PackageReference Include="Ladder" Version="*" /></ItemGroup>&|' game/game.csproj
  example csharp >game/Program.cs
  dotnet build game --source "$scratch/feed" --output out --verbosity quiet -p:NuGetAudit=false \
    -p:UseAppHost=false -p:UseSharedCompilation=false
  check_example dotnet out/game.dll
}

test_go_module() {
  require go
  cmake --install "$build" --prefix prefix >/dev/null
  local found
  found=$(find "$scratch/prefix" -name pkgconfig)
  use_library_for_go "$found" "$found/.."
  mkdir -p ladder.git/lib/bindings game
  cp -r "$source/lib/bindings/go" ladder.git/lib/bindings
  git init -q -b main ladder.git
  git -C ladder.git add .
  git -C ladder.git -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm Ladder
  # Go takes only a host's name, so git is told that this one stands for the folder.
  export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.file://$scratch/.insteadOf GIT_CONFIG_VALUE_0=https://git.invalid/
  export GIT_ALLOW_PROTOCOL=file:https GOPRIVATE=git.invalid GOMODCACHE=$scratch/modules
  cd game
  example go >main.go
  go mod init game
  go mod edit -replace ladder=git.invalid/ladder.git/lib/bindings/go@main
  go mod tidy
  check_example go run .
}

"test_$test"
