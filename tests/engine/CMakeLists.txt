ladder_add_test(engine_test
  SOURCES arena_test.cc board_test.cc loader_test.cc model_test.cc parts_test.cc store_test.cc
          threads_test.cc
  LIBRARIES ladder_test_support)
