add_executable(ladder-bench-leagues leagues.cc main.cc)
target_link_libraries(ladder-bench-leagues PRIVATE ladder_contenders)
