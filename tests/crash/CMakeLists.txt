find_package(RocksDB CONFIG REQUIRED)

add_library(ladder_crash_harness STATIC disk_state.cc life.cc oracle.cc script.cc simulated_disk.cc)
target_link_libraries(ladder_crash_harness PUBLIC ladder_test_support RocksDB::rocksdb-shared)
target_compile_options(ladder_crash_harness PRIVATE -O2)

add_executable(ladder-crash-victim victim.cc)
target_link_libraries(ladder-crash-victim PRIVATE ladder_crash_harness Threads::Threads)
target_compile_options(ladder-crash-victim PRIVATE ${unoptimized})

ladder_add_test(ladder-crash-tests
  SOURCES conversion_test.cc damage_test.cc io_error_test.cc power_cut_test.cc process_test.cc
          repair_test.cc scan_test.cc
  LIBRARIES ladder_crash_harness OPTIMIZED)
target_compile_options(ladder-crash-tests PRIVATE -O1)
add_dependencies(ladder-crash-tests ladder-crash-victim)
target_compile_definitions(ladder-crash-tests
  PRIVATE LADDER_CRASH_VICTIM="$<TARGET_FILE:ladder-crash-victim>")

ladder_add_test(ladder-late-thread-tests SOURCES late_thread_test.cc
  LIBRARIES ladder_test_support RocksDB::rocksdb-shared)
