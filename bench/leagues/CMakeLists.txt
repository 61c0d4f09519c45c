add_executable(ladder-bench-leagues
  leagues.cc main.cc ../process.cc ../timing.cc ../usage.cc ../workload.cc)
target_include_directories(ladder-bench-leagues PRIVATE ..)
target_link_libraries(ladder-bench-leagues PRIVATE
  ladder::ladder PkgConfig::bench_libraries Threads::Threads)
