# The tests and the demo start their brokers with this too.
add_library(ladder_cluster STATIC ../process.cc cluster.cc)
target_include_directories(ladder_cluster PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_include_directories(ladder_cluster SYSTEM PUBLIC ${NATS_INCLUDE_DIR})
target_link_libraries(ladder_cluster PUBLIC ladder::replica ${NATS_LIBRARY})

if(LADDER_BUILD_BENCH)
  add_executable(ladder-replica-bench main.cc)
  target_link_libraries(ladder-replica-bench PRIVATE ladder_cluster)
endif()
