ladder_add_test(engine_test
  SOURCES arena_test.cc board_test.cc format_test.cc host_test.cc loader_test.cc model_test.cc
          parts_test.cc store_test.cc threads_test.cc
  LIBRARIES ladder_crash_harness ladder_test_support)
target_compile_definitions(engine_test PRIVATE LADDER_SANITIZERS="${LADDER_SANITIZE}")
