# What the demo, the tests and the benchmarks share. It uses only Ladder's public API.
add_library(ladder_harness STATIC EXCLUDE_FROM_ALL dialogue.cc process.cc scratch_folder.cc)
target_include_directories(ladder_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(ladder_harness PUBLIC ladder::ladder)

if(TARGET ladder::replica)
  add_library(ladder_cluster STATIC EXCLUDE_FROM_ALL cluster.cc)
  target_include_directories(ladder_cluster SYSTEM PUBLIC ${NATS_INCLUDE_DIR})
  target_link_libraries(ladder_cluster PUBLIC ladder_harness ladder::replica ${NATS_LIBRARY})
endif()
