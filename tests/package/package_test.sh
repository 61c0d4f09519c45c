#!/usr/bin/env bash
# usage: package_test.sh installed|fetch_content|deb SOURCE_FOLDER BUILD_FOLDER
set -euxo pipefail
route=$1 source=$2 build=$3
consumer=$source/tests/package/consumer
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Three processes on one store. The last meets an error, which must not reach it as an exception.
check_consumer() {
  rm -rf scores.db
  [[ $("$1" scores.db ana 1200) == "rank 1" ]]
  [[ $("$1" scores.db bo 900) == "rank 2" ]]
  [[ $("$1" scores.db cy 12.7) == "invalid argument"* ]]
}

check_command() {
  "$1" rank scores.db arena bo --format json | grep -E '"rank": ?2'
}

test_installed() {
  cmake --install "$build" --prefix "$scratch/first"
  mv first prefix
  cmake -S "$consumer" -B with-cmake -DCMAKE_PREFIX_PATH="$scratch/prefix"
  grep "^ladder_DIR:PATH=$scratch/prefix/" with-cmake/CMakeCache.txt
  cmake --build with-cmake
  check_consumer with-cmake/consumer

  PKG_CONFIG_PATH=$(find "$scratch/prefix" -name pkgconfig):${PKG_CONFIG_PATH:-}
  export PKG_CONFIG_PATH
  # shellcheck disable=SC2046 # A list of flags.
  "$CXX" -std=c++20 -fno-exceptions -fno-rtti "$consumer/main.cc" -o with-pkg-config \
    $(pkg-config --cflags --libs ladder) -Wl,-rpath,"$(pkg-config --variable=libdir ladder)"
  check_consumer ./with-pkg-config

  if [[ $WITH_COMMAND == ON ]]; then
    check_command prefix/bin/ladder
    with-cmake/server scores.db 'test -S redis.sock && prefix/bin/ladder rank scores.db arena bo'
  fi
  if [[ $WITH_REPLICA == ON ]]; then with-cmake/replica; fi
}

test_fetch_content() {
  # A repository of the files as they are now, committed or not.
  git init -q -b main repository
  cp -r "$source"/{CMakeLists.txt,bench,cmake,include,lib,tests,tools} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm Ladder

  # Merged and unoptimised, only to be quick. Looking for a disabled package is an error.
  cmake -S "$consumer" -B fetched -DLADDER_URL="file://$scratch/repository" \
    -DLADDER_MERGE_SOURCES=ON --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_{GTest,benchmark,CLI11,nlohmann_json,PkgConfig}=ON
  cmake --build fetched --parallel 2
  check_consumer fetched/consumer
  [[ ! -e fetched/server ]]
  [[ ! -e fetched/_deps/ladder-build/tests && ! -e fetched/_deps/ladder-build/tools ]]
  cmake --install fetched --prefix "$scratch/prefix"
  [[ ! -e prefix ]]
}

test_deb() {
  cpack --config "$build/CPackConfig.cmake" -B "$scratch"
  local depends
  depends=$(dpkg-deb --field ladder_*.deb Depends)
  [[ $depends == *librocksdb[0-9]* && $depends == *libcsv[0-9]* ]]
  dpkg-deb --extract ladder_*.deb root
  if [[ -n $(find root -name libladder.a) ]]; then
    [[ $depends == *librocksdb-dev* && $depends == *libboost-serialization-dev* ]]
  fi
  for name in ladder.h ladder-config.cmake ladder.pc; do
    [[ -n $(find root/usr -name $name) ]]
  done
  root/usr/bin/ladder --help
}

"test_$route"
