// Reads the feed. A reader that waits looks again every few milliseconds, so no writer wakes it.
#pragma once

#include <chrono>
#include <optional>

#include "board/store_core.h"

namespace ladder::detail {

// As Store::ReadFeed.
FeedPage ReadFeed(StoreCore& core, uint64_t after, std::size_t count,
                  std::chrono::milliseconds wait);
// As Board::WatchTop, without the rows.
TopUpdate AwaitTopChange(StoreCore& core, const BoardCell& board, std::size_t count,
                         std::optional<uint64_t> after, std::chrono::milliseconds wait);

}  // namespace ladder::detail
