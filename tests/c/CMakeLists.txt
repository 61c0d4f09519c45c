ladder_add_test(c_test SOURCES guards_test.cc LIBRARIES ladder::c ladder_test_support)

add_test(NAME C.TheAbiIsKept COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/abi_test.py)
set_tests_properties(C.TheAbiIsKept PROPERTIES ENVIRONMENT
  "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/bindgen;LIBRARY=$<TARGET_FILE:ladder_c>")
