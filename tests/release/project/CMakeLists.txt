# Builds today's test and benchmark programs against the library of an earlier release.
cmake_minimum_required(VERSION 3.22)
project(ladder_release LANGUAGES CXX)

set(RELEASE_SOURCE "" CACHE PATH "A checkout of the release")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
foreach(option LADDER_BUILD_RESP LADDER_BUILD_REPLICA LADDER_MERGE_SOURCES)
  set(${option} ON)
endforeach()
add_subdirectory(${RELEASE_SOURCE} ladder)

add_compile_definitions(LADDER_IS_RELEASE_1)
foreach(folder tools/harness tests/release bench/common bench/stalls)
  add_subdirectory(../../../${folder} ${folder})
endforeach()

find_package(RocksDB CONFIG REQUIRED)
add_library(ladder-release MODULE ../../../bench/contenders/ladder.cc)
target_compile_definitions(ladder-release PRIVATE LADDER_ROCKSDB_VERSION="${RocksDB_VERSION}")
target_link_libraries(ladder-release PRIVATE ladder_bench_common)
target_link_options(ladder-release PRIVATE LINKER:-Bsymbolic LINKER:--exclude-libs,ALL)
