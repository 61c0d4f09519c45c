ladder_add_test(engine_test
  SOURCES arena_test.cc board_test.cc format_test.cc host_test.cc loader_test.cc model_test.cc
          parts_test.cc prefetch_probe.cc store_test.cc threads_test.cc
  LIBRARIES ladder_crash_harness ladder_test_support)
target_compile_definitions(engine_test PRIVATE LADDER_SANITIZERS="${LADDER_SANITIZE}")

add_test(NAME Prefetch.SurvivesTheOptimizer
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -O2 -I${PROJECT_SOURCE_DIR}/lib -S -o -
          ${CMAKE_CURRENT_SOURCE_DIR}/prefetch_probe.cc)
set_tests_properties(Prefetch.SurvivesTheOptimizer PROPERTIES
  PASS_REGULAR_EXPRESSION "prefetcht0|prfm")
