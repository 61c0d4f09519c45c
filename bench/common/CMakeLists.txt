find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(bench_libraries REQUIRED IMPORTED_TARGET GLOBAL gflags hiredis)

add_library(ladder_bench_common STATIC redis_connection.cc timing.cc usage.cc workload.cc)
target_include_directories(ladder_bench_common PUBLIC ..)
target_link_libraries(ladder_bench_common
  PUBLIC ladder_harness PkgConfig::bench_libraries Threads::Threads)
