#!/usr/bin/env bash
# usage: layers_test.sh SOURCE_FOLDER
#
# Builds a project of empty headers that has the real rules, with one include at a time.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for folder in include/ladder lib/{base,storage,tree,engine,features/polls,api} \
  lib/{service,net,resp,replica} tools/cli bench; do
  mkdir -p "$folder"
  touch "$folder/${folder##*/}.h"
done
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(layers LANGUAGES NONE)
add_custom_target(ladder ALL)
include("$1/cmake/Layers.cmake")
ladder_check_layers(include lib tools bench)
END
cmake -B build >log

# expect allowed|refused FOLDER HEADER
expect() {
  local found=allowed
  echo "#include $3  // A comment; with a semicolon." >"$2/probe.cc"
  if ! cmake --build build >log 2>&1; then
    found=refused
    grep -qF "$2/probe.cc: " log || found="an error that does not name the file"
  fi
  rm "$2/probe.cc"
  [[ $found == "$1" ]] || { cat log && echo "$3 in $2: expected $1, found $found" && false; }
}

expect allowed lib/base '<vector>'
expect allowed lib/base '"ladder/ladder.h"'
expect allowed lib/tree '"tree.h"'
expect allowed lib/engine '"storage/storage.h"'
expect allowed lib/features/polls '"base/base.h"'
expect allowed lib/resp '"service/service.h"'
expect allowed bench '"cli/cli.h"'

expect refused include/ladder '"base/base.h"'
expect refused lib/tree '"storage/storage.h"'
expect refused lib/storage '"tree/tree.h"'
expect refused lib/engine '"features/polls/polls.h"'
expect refused lib/engine '<api/api.h>'
expect refused lib/engine '"../api/api.h"'
expect refused lib/replica '"engine/engine.h"'
expect refused lib/service '"net/net.h"'
expect refused lib/resp '"cli/cli.h"'
expect refused tools/cli '"bench.h"'

mkdir lib/unlisted
expect refused lib/unlisted '<vector>'
