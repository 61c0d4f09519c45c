find_package(Boost CONFIG REQUIRED COMPONENTS serialization)

set(resp_readers glob.cc numbers.cc request_parser.cc script/pattern_cost.cc)
list(TRANSFORM resp_readers PREPEND ${PROJECT_SOURCE_DIR}/lib/resp/)
set(targets live_targets.cc resp_target.cc targets.cc zone_target.cc ${resp_readers})

ladder_add_test(fuzz_test SOURCES seeded_test.cc ${targets} LIBRARIES Boost::headers)
if(LADDER_BUILD_TOOLS)
  target_sources(fuzz_test PRIVATE import_targets.cc)
  target_compile_definitions(fuzz_test PRIVATE LADDER_FUZZ_IMPORT)
  target_link_libraries(fuzz_test PRIVATE ladder::resp ladder_commands)
endif()

# Any compiler can build this much, so that it is linted with the rest.
add_library(ladder_fuzz_main OBJECT EXCLUDE_FROM_ALL fuzzer.cc)
target_include_directories(ladder_fuzz_main PRIVATE ${PROJECT_SOURCE_DIR}/tests)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND LADDER_BUILD_TOOLS)
  add_executable(ladder-fuzz EXCLUDE_FROM_ALL import_targets.cc ${targets})
  target_compile_definitions(ladder-fuzz PRIVATE LADDER_FUZZ_IMPORT)
  target_include_directories(ladder-fuzz PRIVATE
    ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(ladder-fuzz PRIVATE ladder_fuzz_main ladder::resp ladder_commands Boost::headers)
  target_link_options(ladder-fuzz PRIVATE -fsanitize=fuzzer)
endif()
