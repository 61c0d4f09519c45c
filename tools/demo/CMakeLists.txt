find_package(Threads REQUIRED)

add_executable(ladder-demo game_server.cc live_game.cc main.cc)
target_link_libraries(ladder-demo PRIVATE ladder::ladder Threads::Threads)

if(LADDER_BUILD_REPLICA AND LADDER_BUILD_TOOLS)
  add_executable(ladder-cluster-demo EXCLUDE_FROM_ALL cluster.cc)
  target_link_libraries(ladder-cluster-demo PRIVATE ladder_cluster)
  add_dependencies(ladder-cluster-demo ladder_cli)
endif()

if(TARGET ladder_resp)
  add_executable(ladder-console-demo EXCLUDE_FROM_ALL console_demo.cc)
  target_include_directories(ladder-console-demo PRIVATE ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(ladder-console-demo PRIVATE ladder::resp)
endif()
