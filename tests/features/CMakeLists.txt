# Every C++ block of the page, one after another.
set(page ${PROJECT_SOURCE_DIR}/docs/live-games.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} recipes)
string(REGEX REPLACE "```cpp\n([^`]*)```" "*/\n\\1/*" recipes "/*${recipes}*/\n")
file(CONFIGURE OUTPUT recipes.inc CONTENT "${recipes}" @ONLY)

ladder_add_test(live_test
  SOURCES game_model.cc game_test.cc deadlines_test.cc jobs_test.cc moderation_test.cc
          operations_test.cc payouts_test.cc purge_test.cc recipes_test.cc repair_test.cc
          requests_test.cc seasons_test.cc shapes_test.cc time_zone_test.cc votes_test.cc
  LIBRARIES ladder_crash_harness ladder_sample)
target_include_directories(live_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
