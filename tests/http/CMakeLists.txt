# They use `ladder serve` as its operators and clients do.
find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  foreach(name api limits roles operating)
    add_test(NAME Http.${name} COMMAND Python3::Interpreter -B -m unittest ${name}_test
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(Http.${name} PROPERTIES COST 50 ENVIRONMENT LADDER=$<TARGET_FILE:ladder_cli>)
  endforeach()
endif()

if(LADDER_CONSOLE_DIR)
  add_test(NAME Console.WorksInChromium
           COMMAND node ${PROJECT_SOURCE_DIR}/tests/console/console.test.js)
  set_tests_properties(Console.WorksInChromium PROPERTIES COST 50 ENVIRONMENT LADDER=$<TARGET_FILE:ladder_cli>)
endif()
