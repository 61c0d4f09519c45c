find_package(benchmark CONFIG REQUIRED)
find_package(RocksDB CONFIG REQUIRED)  # Only for its version, which labels the figures.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(bench_libraries REQUIRED IMPORTED_TARGET gflags hiredis libmariadb sqlite3)

add_executable(ladder-bench
  chart.cc checks.cc main.cc plan.cc process.cc report.cc rig.cc rows.cc session.cc targets.cc
  timing.cc usage.cc worker.cc workload.cc
  contenders/ladder.cc contenders/mariadb.cc contenders/pbds.cc contenders/score_counts.cc
  contenders/skip_list.cc contenders/sorted_set.cc contenders/sql.cc contenders/sqlite.cc)
target_include_directories(ladder-bench PRIVATE .)
target_compile_definitions(ladder-bench PRIVATE LADDER_ROCKSDB_VERSION="${RocksDB_VERSION}")
target_link_libraries(ladder-bench PRIVATE
  ladder::ladder benchmark::benchmark PkgConfig::bench_libraries Threads::Threads)

add_subdirectory(leagues)
if(TARGET ladder_cli)
  add_subdirectory(resp)
endif()
