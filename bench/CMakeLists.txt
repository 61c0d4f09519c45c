find_package(benchmark CONFIG REQUIRED)
find_package(RocksDB CONFIG REQUIRED)  # Only for its version, which labels the figures.
find_package(PkgConfig REQUIRED)
pkg_check_modules(sql_libraries REQUIRED IMPORTED_TARGET libmariadb sqlite3)

add_subdirectory(common)

add_library(ladder_contenders STATIC
  contenders/ladder.cc contenders/mariadb.cc contenders/pbds.cc contenders/release.cc
  contenders/score_counts.cc contenders/skip_list.cc contenders/sorted_set.cc contenders/sql.cc
  contenders/sqlite.cc)
target_compile_definitions(ladder_contenders PRIVATE LADDER_ROCKSDB_VERSION="${RocksDB_VERSION}")
target_link_libraries(ladder_contenders PUBLIC ladder_bench_common
                      PRIVATE PkgConfig::sql_libraries ${CMAKE_DL_LIBS})

add_executable(ladder-bench
  chart.cc checks.cc main.cc plan.cc report.cc rig.cc rows.cc session.cc targets.cc worker.cc)
target_link_libraries(ladder-bench PRIVATE ladder_contenders benchmark::benchmark)

add_subdirectory(installed)
add_subdirectory(languages)
add_subdirectory(leagues)
add_subdirectory(live)
if(TARGET ladder_cli)
  add_subdirectory(resp)
  add_subdirectory(stalls)
endif()
if(TARGET ladder_cluster)
  add_subdirectory(replica)
endif()
