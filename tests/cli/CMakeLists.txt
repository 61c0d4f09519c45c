if(NOT TARGET ladder_cli)
  return()
endif()

ladder_add_test(cli_test
  SOURCES answer_keys_test.cc checks_test.cc commands_test.cc copies_test.cc fixture.cc
          import_errors_test.cc import_forms_test.cc import_test.cc live_features_test.cc live_game_test.cc process_test.cc round_trip_test.cc
          score_text_test.cc text_test.cc
  LIBRARIES ladder_commands)
add_dependencies(cli_test ladder_cli)
set_property(SOURCE process_test.cc PROPERTY
  COMPILE_DEFINITIONS LADDER_BINARY="$<TARGET_FILE:ladder_cli>")
