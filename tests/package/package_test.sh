#!/usr/bin/env bash
# usage: package_test.sh installed|plain|fetch_content|deb SOURCE_FOLDER BUILD_FOLDER
#
# CMake gets no option that docs/development.md does not give, because a user would pass none.
set -euxo pipefail
route=$1 source=$2 build=$3
consumer=$source/tests/package/consumer
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset CMAKE_BUILD_TYPE CMAKE_GENERATOR CXXFLAGS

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

# copy_sources FOLDER: the files as they are now, committed or not.
copy_sources() {
  mkdir "$1"
  cp -r "$source"/{CMakeLists.txt,bench,cmake,include,lib,tests,tools} "$1"
}

# check_needless BUILD_FOLDER PACKAGE...: CMake has looked for none of them.
check_needless() {
  local package
  for package in "${@:2}"; do
    if grep "^${package}_DIR:" "$1/CMakeCache.txt"; then return 1; fi
  done
}

# Uses what is installed in prefix/.
check_installed() {
  CMAKE_PREFIX_PATH=$scratch/prefix cmake -S "$consumer" -B with-cmake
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
  if [[ $WITH_C == ON ]]; then check_examples prefix; fi
}

# check_examples PREFIX: those of docs/languages.md that need nothing but what is installed.
check_examples() {
  local language program
  for language in c python; do
    sed -n "/^\`\`\`$language\$/,/^\`\`\`\$/{/^\`/!p}" "$source/docs/languages.md" >"example.$language"
  done
  PKG_CONFIG_PATH=$(find "$scratch/$1" -name pkgconfig)
  export PKG_CONFIG_PATH PYTHONPATH=$1/lib/python3/dist-packages
  # shellcheck disable=SC2046 # A list of flags.
  cc -std=c99 -Wall -Wpedantic -Werror example.c -o example $(pkg-config --cflags --libs ladder-c) \
    -Wl,-rpath,"$(pkg-config --variable=libdir ladder-c)"
  for program in ./example "python3 example.python"; do
    rm -rf scores.db
    [[ $($program) == $'2\n1 bo 1500\n2 ana 1200' ]]
  done
}

test_installed() {
  cmake --install "$build" --prefix "$scratch/first"
  mv first prefix
  check_installed
}

test_plain() {
  copy_sources ladder
  (
    cd ladder
    cmake -B build
    grep -x CMAKE_BUILD_TYPE:STRING=Release build/CMakeCache.txt
    # Only to save time: the tests' own build is optimized.
    cmake -B build -DCMAKE_CXX_FLAGS_RELEASE=-O0
    cmake --build build --parallel 2
    DESTDIR=$scratch/root cmake --install build
  )
  check_needless ladder/build GTest benchmark
  mv root/usr/local prefix
  WITH_COMMAND=ON WITH_REPLICA=ON WITH_C=ON check_installed
}

test_fetch_content() {
  copy_sources repository
  git init -q -b main repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm Ladder

  LADDER_URL=file://$scratch/repository cmake -S "$consumer" -B fetched
  check_needless fetched GTest benchmark CLI11 nlohmann_json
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
  grep -x User=ladder root/usr/lib/systemd/system/ladder.service
  [[ $(dpkg-deb --info ladder_*.deb postinst) == *useradd* && -e root/usr/share/ladder/ladder.conf ]]
  if [[ $WITH_C == ON ]]; then check_examples root/usr; fi
}

"test_$route"
