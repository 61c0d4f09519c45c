find_package(Boost CONFIG REQUIRED COMPONENTS serialization)

ladder_add_test(fuzz_test SOURCES seeded_test.cc targets.cc LIBRARIES Boost::headers)

# Any compiler can build this much, so that it is linted with the rest.
add_library(ladder_fuzz_main OBJECT EXCLUDE_FROM_ALL fuzzer.cc)
target_include_directories(ladder_fuzz_main PRIVATE ${PROJECT_SOURCE_DIR}/tests)

if(LADDER_SANITIZE MATCHES fuzzer)
  # The decoders alone, without the engine or RocksDB.
  get_target_property(decoders ladder SOURCES)
  list(FILTER decoders INCLUDE REGEX "^(format/|dump/dump_file|api/values|api/score_text)")
  list(TRANSFORM decoders PREPEND ${PROJECT_SOURCE_DIR}/lib/)
  add_executable(ladder-fuzz targets.cc ${decoders})
  target_include_directories(ladder-fuzz PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/tests
    ${XXHASH_INCLUDE_DIR})
  target_link_libraries(ladder-fuzz PRIVATE ladder_fuzz_main Boost::serialization)
  target_link_options(ladder-fuzz PRIVATE -fsanitize=fuzzer)
endif()
