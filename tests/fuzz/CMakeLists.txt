find_package(Boost CONFIG REQUIRED COMPONENTS serialization)

set(resp_readers glob.cc numbers.cc request_parser.cc)
list(TRANSFORM resp_readers PREPEND ${PROJECT_SOURCE_DIR}/lib/resp/)
set(targets resp_target.cc targets.cc zone_target.cc ${resp_readers})

ladder_add_test(fuzz_test SOURCES seeded_test.cc ${targets} LIBRARIES Boost::headers)
if(LADDER_BUILD_TOOLS)
  target_sources(fuzz_test PRIVATE import_targets.cc)
  target_compile_definitions(fuzz_test PRIVATE LADDER_FUZZ_IMPORT)
  target_link_libraries(fuzz_test PRIVATE ladder_commands)
endif()

# Any compiler can build this much, so that it is linted with the rest.
add_library(ladder_fuzz_main OBJECT EXCLUDE_FROM_ALL fuzzer.cc)
target_include_directories(ladder_fuzz_main PRIVATE ${PROJECT_SOURCE_DIR}/tests)

if(LADDER_SANITIZE MATCHES fuzzer AND LADDER_BUILD_TOOLS)
  # The decoders alone, without the engine or RocksDB.
  get_target_property(decoders ladder SOURCES)
  list(FILTER decoders INCLUDE REGEX
    "^(format/|dump/dump_file|api/values|api/score_text|board/board_options|live/calendar|live/time_zone)")
  list(TRANSFORM decoders PREPEND ${PROJECT_SOURCE_DIR}/lib/)
  set(parsers cli/text.cc cli/import/csv_reader.cc cli/import/numbers.cc service/arguments.cc service/text.cc)
  list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/lib/)
  add_executable(ladder-fuzz import_targets.cc ${targets} ${decoders} ${parsers})
  target_compile_definitions(ladder-fuzz PRIVATE LADDER_FUZZ_IMPORT)
  target_include_directories(ladder-fuzz PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/tests
    ${XXHASH_INCLUDE_DIR})
  target_link_libraries(ladder-fuzz PRIVATE
    ladder_fuzz_main Boost::serialization ${LIBCSV_LIBRARY} ${UTF8PROC_LIBRARY})
  target_link_options(ladder-fuzz PRIVATE -fsanitize=fuzzer)
endif()
