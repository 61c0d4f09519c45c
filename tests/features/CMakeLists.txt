ladder_extract_recipes(live-games)
ladder_add_test(live_test
  SOURCES game_model.cc game_test.cc deadlines_test.cc jobs_test.cc moderation_test.cc
          operations_test.cc payouts_test.cc purge_test.cc recipes_test.cc repair_test.cc
          requests_test.cc seasons_test.cc shapes_test.cc time_zone_test.cc votes_test.cc
  LIBRARIES ladder_crash_harness ladder_sample)
target_include_directories(live_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The tutorial's program prints what the page says, and the same when it runs again.
set(page ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} tutorial)
string(REGEX MATCH "```text\n([^`]*)```" printed "${tutorial}")
file(CONFIGURE OUTPUT tutorial.txt CONTENT "${CMAKE_MATCH_1}${CMAKE_MATCH_1}" @ONLY)
string(REGEX REPLACE "```cpp\n([^`]*)```" "*/\n\\1/*" tutorial "/*${tutorial}*/\n")
file(CONFIGURE OUTPUT tutorial.cc CONTENT "${tutorial}" @ONLY)
add_executable(ladder_tutorial ${CMAKE_CURRENT_BINARY_DIR}/tutorial.cc)
target_link_libraries(ladder_tutorial PRIVATE ladder::ladder)
target_compile_options(ladder_tutorial PRIVATE ${unoptimized})
add_test(NAME Tutorial.PrintsWhatThePageSays
  COMMAND sh -c "rm -rf scores.db && (\"$0\" && \"$0\") | diff tutorial.txt -"
          $<TARGET_FILE:ladder_tutorial>)
