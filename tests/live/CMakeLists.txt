ladder_extract_recipes(leagues)
ladder_extract_recipes(changes)
ladder_add_test(live_game_test
  SOURCES audit_test.cc damage_test.cc feed_test.cc groups_test.cc history_test.cc leagues_test.cc
          model.cc model_test.cc recipes_test.cc time_test.cc
  LIBRARIES ladder_crash_harness)
target_include_directories(live_game_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
