add_executable(ladder-bench-resp main.cc)
add_dependencies(ladder-bench-resp ladder_cli)
target_compile_definitions(ladder-bench-resp PRIVATE LADDER_BINARY="$<TARGET_FILE:ladder_cli>")
target_link_libraries(ladder-bench-resp PRIVATE ladder_bench_common)
