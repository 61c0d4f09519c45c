find_package(Threads REQUIRED)

add_executable(ladder-demo game_server.cc main.cc)
target_link_libraries(ladder-demo PRIVATE ladder::ladder Threads::Threads)
