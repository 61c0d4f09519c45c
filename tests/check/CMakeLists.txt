ladder_add_test(check_test
  SOURCES damage_test.cc fixture.cc inspect_test.cc repair_test.cc verify_test.cc
  LIBRARIES ladder_test_support)
if(LADDER_BUILD_TOOLS)
  target_sources(check_test PRIVATE read_only_test.cc)
  target_link_libraries(check_test PRIVATE ladder_commands)
endif()
