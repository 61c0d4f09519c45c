// How one memory budget is divided, and the other sizes that only tests change.
#pragma once

#include <chrono>
#include <cstddef>

#include "format/tree_shape.h"
#include "ladder/store.h"
#include "storage/database.h"

namespace ladder::detail {

struct Tuning {
  // Fails with kInvalidArgument for options that cannot work.
  static Tuning For(const StoreOptions& options);

  DatabaseOptions database;
  TreeShape shape;
  // Count nodes, entries and records, clean or dirty.
  std::size_t cache_bytes = 0;
  // The most of that which the headers of stored segments may take.
  std::size_t header_bytes = 0;
  // A checkpoint starts when its changes would take this much memory to sort and write,
  std::size_t checkpoint_bytes = 0;
  // or when they keep this much of the cache's count nodes from being evicted.
  std::size_t dirty_node_bytes = 0;
  // For each sort of a bulk load, taken out of the cache's share meanwhile.
  std::size_t sort_bytes = 0;
  // A load of more rows than this may rebuild its board instead of making one ordinary commit.
  std::size_t small_load_rows = 4096;
  // A board with more ids than this leaves the index from ids to boards, and is probed instead.
  std::size_t most_listed = 4096;
  // For each filter that spares a feature lookups on the disk.
  std::size_t filter_bytes = 0;
  // A read that would bring more metadata than this into the cache reads a snapshot instead.
  std::size_t read_allowance_bytes = 0;
  // A checkpoint may have to wait while this many entries are converted or purged.
  std::size_t repaging_entries = 128 << 10;
  // Long work takes steps of this many rows, votes or boards,
  std::size_t step_units = 128;
  // and ends a commit after the step that passes this time. Work that fits four of these is one
  // commit.
  std::chrono::microseconds slice_time{1000};
  // A clock that has jumped ahead is believed for irreversible clean-up only after this long.
  std::chrono::milliseconds clock_patience = std::chrono::hours(24);
  // Zero means never.
  std::chrono::milliseconds sync_interval{1000};
  bool sync_every_write = false;
};

}  // namespace ladder::detail
