add_executable(ladder-replica-bench main.cc)
target_link_libraries(ladder-replica-bench PRIVATE ladder_bench_common ladder_cluster)
