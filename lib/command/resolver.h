// Turns the operations of a write into the changes of a commit.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "command/running_job.h"

namespace ladder::detail {

// A failure names the operation, and may leave changes in the commit. With `job`, a long operation
// that is alone in its write, but for notes after it, may be started there instead of being
// applied.
std::vector<Change> ResolveWrite(CommandContext& context, const std::vector<Operation>& operations,
                                 const WriteOptions& options,
                                 std::optional<RunningJob>* job = nullptr);

// These run in the write's own commit, and fail it by throwing.
struct WriteChecks {
  std::function<void(StoreTxn&)> before{};
  std::function<void(const Change&)> after{};
};

// A direct write, from its start until it is durable.
std::vector<Change> CommitWrite(StoreCore& core, const std::vector<Operation>& operations,
                                const WriteOptions& options, const WriteChecks& checks = {});

}  // namespace ladder::detail
