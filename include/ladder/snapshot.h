// Several reads of one state of a store.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "ladder/board.h"
#include "ladder/status.h"

namespace ladder {

// The store as it was when Store::TakeSnapshot was called. It holds up no writer, however long it
// is kept. Its reads go to the disk, so each takes tens of microseconds, and the disk keeps
// whatever later writes replace until the snapshot and its views are destroyed. Purge fails until
// then. Once the store is closed, its reads fail with kUnavailable.
class StoreSnapshot {
 public:
  // The number of its last commit.
  uint64_t commit() const;

  // As in Store. A view keeps the snapshot alive.
  Result<BoardView> OpenBoard(std::string_view name) const;
  Result<std::vector<BoardSummary>> ListBoards(std::string_view after = {},
                                               std::size_t count = SIZE_MAX) const;

 private:
  friend struct detail::Access;
  friend class Store;
  StoreSnapshot() = default;

  std::shared_ptr<const detail::SnapshotCell> cell_;
};

}  // namespace ladder
