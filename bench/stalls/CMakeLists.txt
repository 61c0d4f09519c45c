add_executable(ladder-bench-stalls bystanders.cc jobs.cc main.cc)
target_link_libraries(ladder-bench-stalls PRIVATE ladder_bench_common ladder::resp)
