enable_language(C)

add_executable(ladder-scenario-cpp scenario.cc)
target_link_libraries(ladder-scenario-cpp PRIVATE ladder::ladder)
target_compile_options(ladder-scenario-cpp PRIVATE ${unoptimized})

add_executable(ladder-scenario-c scenario.c)
target_link_libraries(ladder-scenario-c PRIVATE ladder::c)
set_target_properties(ladder-scenario-c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

foreach(language c cpp)
  add_test(NAME Bindings.${language} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scenario_test.sh
                                             $<TARGET_FILE:ladder-scenario-${language}>)
endforeach()

# No other language's runtime can load a sanitized library.
if(LADDER_SANITIZE)
  return()
endif()
set(tests go csharp)
if(TARGET ladder_python)
  list(APPEND tests python)
endif()
if(LADDER_INSTALL)
  list(APPEND tests go_module nuget wheel)
endif()
foreach(test IN LISTS tests)
  add_test(NAME Bindings.${test} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bindings_test.sh ${test}
                                         ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(Bindings.${test} PROPERTIES SKIP_RETURN_CODE 77 COST 50)
endforeach()
