// How one memory budget is divided, and the other sizes that only tests change.
#pragma once

#include <chrono>
#include <cstddef>

#include "ladder/store.h"
#include "storage/database.h"
#include "tree/tree_shape.h"

namespace ladder::detail {

struct Tuning {
  // Fails with kInvalidArgument for options that cannot work.
  static Tuning For(const StoreOptions& options);

  DatabaseOptions database;
  TreeShape shape;
  // Count nodes, entries and records, clean or dirty.
  std::size_t cache_bytes = 0;
  // A checkpoint starts when its changes would take this much memory to sort and write,
  std::size_t checkpoint_bytes = 0;
  // or when they keep this much of the cache's count nodes from being evicted.
  std::size_t dirty_node_bytes = 0;
  // For each sort of a bulk load, taken out of the cache's share meanwhile.
  std::size_t sort_bytes = 0;
  // A load of more rows than this may rebuild its board instead of making one ordinary commit.
  std::size_t small_load_rows = 4096;
  // A board with more members or votes leaves the roster, and moderation probes it instead.
  std::size_t most_listed = 4096;
  std::size_t ban_filter_bytes = 0;
  // Zero means never.
  std::chrono::milliseconds sync_interval{1000};
  bool sync_every_write = false;
};

}  // namespace ladder::detail
