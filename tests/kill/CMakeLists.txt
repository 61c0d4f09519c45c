add_library(ladder_kill_script STATIC model.cc perform.cc scenarios.cc)
target_include_directories(ladder_kill_script PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ladder_kill_script PUBLIC ladder_harness)
target_compile_options(ladder_kill_script PRIVATE -O1)

add_executable(ladder-kill-victim victim.cc)
target_link_libraries(ladder-kill-victim PRIVATE ladder_kill_script)
target_compile_options(ladder-kill-victim PRIVATE ${unoptimized})

ladder_add_test(ladder-kill-tests SOURCES killed_jobs_test.cc killed_salvage_test.cc
                LIBRARIES ladder_kill_script)
add_dependencies(ladder-kill-tests ladder-kill-victim)
file(GENERATE OUTPUT victim_path.h
     CONTENT "#pragma once\n#define LADDER_KILL_VICTIM \"$<TARGET_FILE:ladder-kill-victim>\"\n")
target_include_directories(ladder-kill-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
