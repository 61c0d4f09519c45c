add_executable(ladder-bench-cpp measure.cc)
target_include_directories(ladder-bench-cpp PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(ladder-bench-cpp PRIVATE ladder_bench_common)
