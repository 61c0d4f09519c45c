// A store: a folder that holds any number of named boards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/board.h"
#include "ladder/loader.h"
#include "ladder/score.h"
#include "ladder/status.h"
#include "ladder/write.h"

namespace ladder {

// Such as "0.1.0".
std::string_view Version();

struct StoreOptions {
  // For everything the store holds in memory, RocksDB's caches included. It is taken as needed.
  std::size_t memory_budget_bytes = std::size_t{256} << 20;
  bool create_if_missing = true;
  // Changes nothing in the folder and never creates it. Any number of read-only openers may share
  // a store, but not with a writer.
  bool read_only = false;
  // As if every write had WriteOptions::sync.
  bool sync = false;
  // WriteAsync refuses a batch while this many operations, or kMaxCommitBytes, are waiting.
  std::size_t async_queue_operations = 65'536;
};

struct BoardSummary {
  std::string name;
  BoardOptions options;
  uint64_t size = 0;
};

// Counters for a host's metrics. Totals count from the moment the store was opened.
struct Metrics {
  uint64_t last_commit = 0;
  uint64_t synced_commit = 0;        // The last that would survive a power cut.
  uint64_t checkpointed_commit = 0;  // A restart replays the journal from here.

  uint64_t cache_hits = 0;    // Reads answered from memory.
  uint64_t cache_misses = 0;  // Reads that needed the disk.
  uint64_t evictions = 0;
  uint64_t cache_bytes = 0;  // Count nodes, entries and metadata in memory.
  uint64_t dirty_bytes = 0;  // Journal that no checkpoint covers yet.

  uint64_t checkpoints = 0;
  uint64_t checkpoint_microseconds = 0;
  uint64_t stalls = 0;  // Times that a writer was held back to let checkpoints catch up.
  uint64_t stall_microseconds = 0;
};

// The store stays open until Close, until it and every board and loader from it are destroyed, or
// until the process begins to exit.
//
// After a write fails on the disk, the store refuses further writes with kUnavailable and goes on
// answering reads, except those of a whole board or store, such as Scan. Close and reopen it to
// recover.
class Store {
 public:
  // Takes about the same time at any size. Fails with kBusy if the store is open elsewhere, in this
  // process or another, and with kConflict if the folder holds something else.
  static Result<Store> Open(const std::filesystem::path& folder, const StoreOptions& options = {});

  // Creates the board, or checks that it has these options: kConflict names a difference.
  Result<Board> OpenBoard(std::string_view name, const BoardOptions& options) const;
  // Only an existing board, with its stored options.
  Result<Board> OpenBoard(std::string_view name) const;
  // In byte order of their names.
  Result<std::vector<BoardSummary>> ListBoards() const;
  // One small commit at any size. The disk comes back in the background, at the latest on Close.
  Status DropBoard(std::string_view name, const WriteOptions& write = {}) const;

  // One Change for each operation. If any operation fails, none is applied.
  Result<std::vector<Change>> Write(const Batch& batch, const WriteOptions& write = {}) const;

  // Queues the batch and returns at once, or fails with kBusy if the queue is full. Queued batches
  // commit in the order they were queued. A blocking write does not wait for them.
  Result<PendingWrite> WriteAsync(const Batch& batch, const WriteOptions& write = {}) const;
  // Empties `batch` if it is queued, and leaves it as it was if it is refused.
  Result<PendingWrite> WriteAsync(Batch&& batch, const WriteOptions& write = {}) const;

  // A serializable read-modify-write. Runs `body` on this thread while other writers wait, so keep
  // it short. If it returns ok its writes commit; otherwise none do and its status is returned.
  // `body` writes only through the Transaction. If it writes to a board that a Loader is
  // rebuilding, that call fails with kBusy, and `body` runs again once the load is over.
  Status Transact(const std::function<Status(Transaction&)>& body,
                  const WriteOptions& write = {}) const;

  // Starts a load into the board, which Finish creates if it is missing. `options` are checked as
  // OpenBoard checks them.
  Result<Loader> Load(std::string_view name, const BoardOptions& options,
                      LoadOptions load = {}) const;

  // Makes every acknowledged write survive a power cut.
  Status Sync() const;

  Metrics GetMetrics() const;

  // Finishes queued writes, syncs, and releases the folder. Afterwards every handle fails with
  // kUnavailable. Destroying the last handle does the same, but cannot report an error.
  Status Close() const;

 private:
  friend struct detail::Access;
  Store() = default;

  std::shared_ptr<detail::StoreState> state_;
};

}  // namespace ladder
