#include "engine/tuning.h"

#include <algorithm>
#include <string>

#include "base/error.h"

namespace ladder::detail {

Tuning Tuning::For(const StoreOptions& options) {
  constexpr std::size_t kMiB = 1 << 20;
  const std::size_t budget = options.memory_budget_bytes;
  if (budget < kMinMemoryBudgetBytes) {
    Fail(Code::kInvalidArgument, "a memory budget of " + std::to_string(budget) +
                                     " bytes is below the minimum of " +
                                     std::to_string(kMinMemoryBudgetBytes));
  }
  Tuning tuning;
  tuning.database.read_only = options.read_only;
  tuning.database.create_if_missing = options.create_if_missing;
  tuning.sync_every_write = options.sync;

  tuning.database.block_cache_bytes = budget / 8;
  tuning.database.memtable_bytes = std::min(budget / 64, 8 * kMiB);
  tuning.database.journal_file_bytes = std::min(budget / 16, 2 * kMiB);
  // This cap bounds what a restart replays, whatever the budget.
  tuning.checkpoint_bytes = std::min(budget / 8, 80 * kMiB);
  tuning.database.first_level_bytes =
      std::clamp(4 * tuning.checkpoint_bytes, 32 * kMiB, 256 * kMiB);
  const std::size_t rest = budget - tuning.database.block_cache_bytes -
                           tuning.database.memtable_bytes - tuning.checkpoint_bytes;
  // The remainder allows for the gaps between allocations.
  tuning.cache_bytes = rest / 8 * 7;
  tuning.header_bytes = tuning.cache_bytes / 3;
  tuning.dirty_node_bytes = std::min(tuning.cache_bytes / 4, 256 * kMiB);
  tuning.sort_bytes = std::min(budget / 10, 192 * kMiB);
  tuning.filter_bytes = std::min(budget / 1024, kMiB);
  tuning.read_allowance_bytes = std::max(tuning.cache_bytes / 4, kMiB);
  return tuning;
}

}  // namespace ladder::detail
