// Every standing of a board, streamed from a snapshot.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "board/store_core.h"
#include "ladder/board.h"
#include "storage/segment_store.h"

namespace ladder::detail {

// For an entry whose flags say that it has some.
std::string StoredMetadata(const Snapshot& snapshot, TreeId tree, std::string_view id);

// Fails with kDamaged unless a scan of the tree found as many entries as its root counts. Call it
// before anything that was built from the scan is published.
void RequireWholeScan(const Snapshot& snapshot, TreeId tree, std::string_view board,
                      uint64_t found);

// Stops when `visit` returns false.
void ScanBoard(const Snapshot& snapshot, const BoardCell& board,
               const std::function<bool(const Standing&)>& visit);

}  // namespace ladder::detail
