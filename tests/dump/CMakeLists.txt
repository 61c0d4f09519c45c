ladder_add_test(dump_test
  SOURCES copies_test.cc damaged_dump_test.cc destination_test.cc format_test.cc
          new_mount_test.cc no_links_test.cc power_cut_test.cc sync_watch.cc
  LIBRARIES ladder_sample)
target_compile_definitions(dump_test PRIVATE
  LADDER_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
target_include_directories(dump_test SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
