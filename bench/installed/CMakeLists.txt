# Also a project of its own, which sees only Ladder's installed package, as a user's does.
cmake_minimum_required(VERSION 3.22)
if(NOT TARGET ladder::ladder)
  project(ladder_bench_installed LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  find_package(ladder CONFIG REQUIRED)
  add_subdirectory(../../tools/harness harness)
  add_subdirectory(../common common)
endif()

add_executable(ladder-bench-installed main.cc)
target_link_libraries(ladder-bench-installed PRIVATE ladder_bench_common)
