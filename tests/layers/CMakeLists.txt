add_test(NAME Layers.ForbiddenIncludesFailTheBuild
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh ${PROJECT_SOURCE_DIR})
set_tests_properties(Layers.ForbiddenIncludesFailTheBuild PROPERTIES
  ENVIRONMENT "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
