ladder_add_test(check_test
  SOURCES damage_test.cc fixture.cc inspect_test.cc repair_test.cc verify_test.cc
  LIBRARIES ladder_test_support)
