add_executable(ladder-bench-live games.cc main.cc waves.cc)
target_link_libraries(ladder-bench-live PRIVATE ladder_bench_common)
