# RocksDB matches only its own major version, so asking for one would hide a newer build.
find_package(RocksDB CONFIG REQUIRED)
if(RocksDB_VERSION VERSION_LESS 7.8)
  message(FATAL_ERROR "Ladder needs RocksDB 7.8 or later, and found ${RocksDB_VERSION}")
endif()
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS serialization)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(ladder
  api/async_queue.cc
  api/batch.cc
  api/board.cc
  api/check.cc
  api/close_at_exit.cc
  api/dump.cc
  api/loader.cc
  api/log.cc
  api/moderation.cc
  api/score_text.cc
  api/seasons.cc
  api/store.cc
  api/transaction.cc
  api/values.cc
  board/board_builder.cc
  board/board_entries.cc
  board/board_options.cc
  board/board_query.cc
  board/board_scan.cc
  board/board_writer.cc
  board/boards.cc
  board/bulk_load.cc
  board/rebuild.cc
  board/roster.cc
  board/score_text.cc
  board/wide_removal.cc
  check/audit.cc
  check/board_check.cc
  check/count_check.cc
  check/differences.cc
  check/histogram.cc
  check/inspect.cc
  check/journal_repair.cc
  check/live_check.cc
  check/poll_check.cc
  check/reopen.cc
  check/repair.cc
  check/stored_tree.cc
  check/stray_keys.cc
  dump/backup.cc
  dump/destination.cc
  dump/dump.cc
  dump/dump_file.cc
  dump/file.cc
  dump/live_keys.cc
  dump/new_store.cc
  dump/restore.cc
  engine/applier.cc
  engine/backlog.cc
  engine/ban_filter.cc
  engine/board_registry.cc
  engine/cache.cc
  engine/cache_view.cc
  engine/checkpointer.cc
  engine/committer.cc
  engine/draft.cc
  engine/engine.cc
  engine/latch.cc
  engine/pending.cc
  engine/pending_view.cc
  engine/reader.cc
  engine/reaper.cc
  engine/rebuild_locks.cc
  engine/record_cache.cc
  engine/recovery.cc
  engine/tuning.cc
  engine/worker.cc
  format/bytes.cc
  format/catalog.cc
  format/entry.cc
  format/error.cc
  format/frame.cc
  format/journal_record.cc
  format/keys.cc
  format/live_records.cc
  format/log_records.cc
  format/option_fields.cc
  format/score_codec.cc
  format/stored_node.cc
  live/agenda.cc
  live/board_life.cc
  live/calendar.cc
  live/moderation.cc
  live/operation_codec.cc
  live/payouts.cc
  live/poll.cc
  live/purge.cc
  live/requests.cc
  live/resolver.cc
  live/series.cc
  live/time_zone.cc
  live/timekeeper.cc
  log/apply.cc
  log/digest.cc
  log/writers.cc
  storage/database.cc
  storage/external_sorter.cc
  storage/folder.cc
  storage/guarded_env.cc
  storage/purge.cc
  storage/rocks.cc
  storage/salvage.cc
  storage/scanner.cc
  storage/sort_buffer.cc
  storage/table_writer.cc
  tree/arena.cc
  tree/forest.cc
  tree/leaf.cc
  tree/leaf_cache.cc
  tree/member_index.cc
  tree/node.cc
  tree/node_cache.cc
  tree/tree_builder.cc
)
add_library(ladder::ladder ALIAS ladder)

target_compile_features(ladder PUBLIC cxx_std_20)
target_compile_definitions(ladder PRIVATE LADDER_VERSION="${PROJECT_VERSION}")
target_include_directories(ladder
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(ladder SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(ladder
  PRIVATE RocksDB::rocksdb-shared Boost::serialization Threads::Threads)
# Position-independent, so that it can go into a game engine's plug-in, and yet inlined as if not.
target_compile_options(ladder PRIVATE -fno-semantic-interposition)
set_target_properties(ladder PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
