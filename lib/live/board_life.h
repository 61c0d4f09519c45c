// Dropping, renaming and expiring a board because a caller asks for it.
#pragma once

#include <optional>
#include <string_view>

#include "board/timekeeper.h"

namespace ladder::detail {

// These two say whether they changed anything.
bool DropBoard(WriteTxn& txn, std::string_view name);
bool RenameBoard(TimedCommit& commit, std::string_view name, std::string_view new_name);

Outcome ExpireBoard(TimedCommit& commit, std::string_view name, std::optional<Time> when);

}  // namespace ladder::detail
