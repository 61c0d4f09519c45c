// Request ids: what a write did is committed with it, so that a retry can be told apart.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "board/timekeeper.h"

namespace ladder::detail {

// Fails with kInvalidArgument.
void ValidateRequest(const WriteOptions& options);

// The first result, if the id is still kept. Fails with kRequestReused if `content` differs.
std::optional<std::vector<Change>> RecallRequest(TimedCommit& commit, const WriteOptions& options,
                                                 uint64_t content);
void RememberRequest(TimedCommit& commit, const WriteOptions& options, uint64_t content,
                     const std::vector<Change>& changes);

// Forgets some, and says whether there were any.
bool ForgetExpiredRequests(TimedCommit& commit);

}  // namespace ladder::detail
