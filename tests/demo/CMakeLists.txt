add_test(NAME Demo.LosesNothingWhenKilled
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/demo_test.sh $<TARGET_FILE:ladder-demo>)
