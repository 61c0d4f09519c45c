// Applies one entry of a log: its deadlines, then its writes, in as many commits as their size asks
// for. Each commit records how far it got, and where the commits end changes no outcome.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "board/timekeeper.h"
#include "command/command.h"
#include "features/replication/records.h"

namespace ladder::detail {

// Nullopt if the store follows none.
std::optional<LogRecord> ReadLog(StoreCore& core);

// As Follower::Apply.
AppliedEntry ApplyEntry(StoreCore& core, CommandTable commands, uint64_t sequence, Time time,
                        std::string_view frame);

}  // namespace ladder::detail
