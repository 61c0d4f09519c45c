ladder_add_test(replica_test SOURCES determinism_test.cc log_test.cc
                LIBRARIES ladder_test_support LABEL replica)
if(LADDER_BUILD_REPLICA)
  target_sources(replica_test PRIVATE stream_test.cc)
  target_link_libraries(replica_test PRIVATE ladder_cluster)
endif()
if(LADDER_BUILD_REPLICA AND LADDER_BUILD_TOOLS)
  target_sources(replica_test PRIVATE broker_test.cc cluster_test.cc serve_test.cc ../resp/wire.cc)
  target_link_libraries(replica_test PRIVATE ladder::resp)
  add_dependencies(replica_test ladder_cli)
  # For ladder_binary.h.
  target_include_directories(replica_test PRIVATE ${PROJECT_BINARY_DIR}/tests/resp)
endif()
