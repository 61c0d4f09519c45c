// A store: a folder that holds any number of named boards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/board.h"
#include "ladder/health.h"
#include "ladder/loader.h"
#include "ladder/score.h"
#include "ladder/seasons.h"
#include "ladder/snapshot.h"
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
  // For seasons, expiry and request ids; the system's clock if unset. It has to give a time from
  // 1970 to 9999. Any thread may call it, and it must not use the store.
  std::function<Time()> clock{};
  LogFunction log{};
};

// All that a store holds on one id.
struct MemberReport {
  struct Entry {
    std::string board;
    Score score;
    std::string metadata;
    std::optional<uint64_t> rank;  // Nullopt where it is hidden.
  };
  struct Vote {
    std::string board;
    std::string member;  // Empty if that member has been removed or erased.
    int32_t weight = 0;
    bool counted = false;
  };

  bool hidden = false;
  std::vector<Entry> entries;                   // Both in byte order of the boards' names.
  std::vector<Vote> votes;                      // Those that it has cast.
  std::map<std::string, std::string> groups{};  // By grouping.
  std::string profile{};
  // The boards that remember it in other ways: in their history, a league's seat, an earlier rank
  // or a group's points.
  std::vector<std::string> remembered_by{};
  uint64_t feed_events = 0;  // That name it.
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
// answering reads, Scan, Verify and Dump among them. Close and reopen it to recover.
//
// A range removal, moderation, a revert, SetCap and ChangeSeries can each have a great deal to do.
// One that is alone in its write, outside a transaction, then runs as a long write: many short
// commits, between which other writes go on. It is still atomic. Writers of its boards wait,
// readers see those boards as they were before it, and after a crash the next Open finishes it. One
// runs at a time.
class Store {
 public:
  // Takes about the same time at any size, plus the rest of an interrupted long write. Fails with
  // kBusy if the store is open elsewhere, in this process or another, and with kConflict if the
  // folder holds something else.
  static Result<Store> Open(const std::filesystem::path& folder, const StoreOptions& options = {});

  // Creates the board, or checks that it has these options: kConflict names a difference.
  Result<Board> OpenBoard(std::string_view name, const BoardOptions& options) const;
  // Only an existing board, with its stored options.
  Result<Board> OpenBoard(std::string_view name) const;
  // Up to `count` of those whose names come after `after`, in byte order. Seasons are among them.
  Result<std::vector<BoardSummary>> ListBoards(std::string_view after = {},
                                               std::size_t count = SIZE_MAX) const;
  // One quick commit at any size. The disk comes back in the background or on Close, and after
  // thousands of drops perhaps only once the store is open again.
  Status DropBoard(std::string_view name, const WriteOptions& write = {}) const;

  // Zero means no cap. Removes the worst rows past the new cap, and sets Change::count. Not for
  // seasons or polls.
  Result<Change> SetCap(std::string_view board, uint64_t cap, const WriteOptions& write = {}) const;

  // For good, and synced: no rank of the board moves any more, as in a sealed season. Not for a
  // season, or a board that time changes.
  Status SealBoard(std::string_view name) const;
  // As Series::OpenPayout.
  Result<Payout> OpenPayout(std::string_view board, const std::vector<Tier>& tiers) const;

  // From now on, rows carry the rank that they have now as Standing::previous_rank. It takes
  // constant time. Each later write to the board costs up to two more changes.
  Result<Change> MarkRanks(Target board, const WriteOptions& write = {}) const;

  // The same for series, whose names are distinct from those of boards. Opening one with its
  // options also renews the store's copy of the time zone's rules from this machine's.
  Result<Series> OpenSeries(std::string_view name, const SeriesOptions& options) const;
  Result<Series> OpenSeries(std::string_view name) const;
  Result<std::vector<SeriesSummary>> ListSeries() const;
  // With all its seasons. The ended ones go first, each in a commit of its own.
  Status DropSeries(std::string_view name, const WriteOptions& write = {}) const;

  // Drops the seasons that are no longer kept, which readers may see go one by one, and sets
  // Change::count. Handles that are open go on working, though their options() stay as they were.
  Result<Change> ChangeSeries(std::string_view name, const SeriesChange& change,
                              const WriteOptions& write = {}) const;

  // Moderation. Each is atomic over all the boards of an id space. It costs a lookup for each board
  // that the id is on and for each board of more than 4,096 members or votes, and a write for each
  // vote that the id has cast. Hide and Unhide do not wait for a Loader, and Erase waits only for
  // the load of a board that the id is on.
  //
  // On every board but sealed seasons, now and later, a hidden member is in no read, rank or count,
  // and its votes do not count. Its writes still apply, unseen.
  Result<Change> Hide(std::string_view member, std::string_view id_space = kDefaultIdSpace,
                      const WriteOptions& write = {}) const;
  // Brings back its scores, each in its place among ties, and its votes.
  Result<Change> Unhide(std::string_view member, std::string_view id_space = kDefaultIdSpace,
                        const WriteOptions& write = {}) const;
  // Retracts all its votes, except in sealed seasons.
  Result<Change> PurgeVotes(std::string_view voter, std::string_view id_space = kDefaultIdSpace,
                            const WriteOptions& write = {}) const;
  // Forgets the id everywhere, and that it was hidden. In a sealed season its row stays, anonymous,
  // and its votes stay in the tallies. Purge, in maintenance.h, then clears it from the files. The
  // outcome is kSkipped if this id space knows no such id.
  Result<Change> Erase(std::string_view member, std::string_view id_space = kDefaultIdSpace,
                       const WriteOptions& write = {}) const;
  // The same, but an id that is hidden stays so. The store then still holds the id, in its ban.
  Result<Change> EraseKeepingBan(std::string_view member,
                                 std::string_view id_space = kDefaultIdSpace,
                                 const WriteOptions& write = {}) const;
  // These two hold up no writer, and wait only for a long write that is changing such a ban. The
  // ids come in byte order, from the first that is `from` or later.
  Result<bool> IsHidden(std::string_view member, std::string_view id_space = kDefaultIdSpace) const;
  Result<std::vector<std::string>> ListHidden(std::string_view id_space = kDefaultIdSpace,
                                              std::string_view from = {},
                                              std::size_t count = SIZE_MAX) const;
  // From one state. Writers wait meanwhile.
  Result<MemberReport> Describe(std::string_view member,
                                std::string_view id_space = kDefaultIdSpace) const;

  // Puts the id in a group of a grouping, such as "NZ" of "country", or with an empty group in
  // none. It moves in the same commit on every board that is neither closed nor sealed. That costs
  // a lookup for each board of the id space that is large or has groups.
  Result<Change> SetGroup(std::string_view member, std::string_view grouping,
                          std::string_view group, std::string_view id_space = kDefaultIdSpace,
                          const WriteOptions& write = {}) const;
  // By grouping.
  Result<std::map<std::string, std::string>> GroupsOf(
      std::string_view member, std::string_view id_space = kDefaultIdSpace) const;

  // Up to kMaxProfileBytes, for BoardView::WithProfiles. An empty one is the same as none. The id
  // space of a group is its grouping.
  Result<Change> SetProfile(std::string_view member, std::string_view profile,
                            std::string_view id_space = kDefaultIdSpace,
                            const WriteOptions& write = {}) const;
  Result<std::string> ProfileOf(std::string_view member,
                                std::string_view id_space = kDefaultIdSpace) const;

  // Up to `count` events past the position `after`, from the boards with BoardOptions::feed. It
  // waits up to `wait` for the first. It syncs the store before it gives an event, so no power cut
  // takes one back. Writers never wait for it. Fails with kConflict for a position past the end.
  Result<FeedPage> ReadFeed(uint64_t after, std::size_t count,
                            std::chrono::milliseconds wait = {}) const;
  // How many of the newest events the feed keeps, in place of kDefaultFeedLimit.
  Result<Change> SetFeedLimit(uint64_t events, const WriteOptions& write = {}) const;

  // The entries that Batch::Audit has added, newest first. The trail keeps them all.
  Result<std::vector<AuditEntry>> ReadAudit(const AuditQuery& query = {}) const;

  // Does all that time has made due, and waits for it. The store does this by itself: a little
  // before a read, and the rest in the background, while reads and writes go on.
  Status CatchUp() const;

  // One Change for each operation. If any operation fails, none is applied.
  Result<std::vector<Change>> Write(const Batch& batch, const WriteOptions& write = {}) const;

  // Queues the batch and returns at once, or fails with kBusy if the queue is full. Queued batches
  // commit in the order they were queued. A blocking write does not wait for them.
  Result<PendingWrite> WriteAsync(const Batch& batch, const WriteOptions& write = {}) const;
  // Empties `batch` if it is queued, and leaves it as it was if it is refused.
  Result<PendingWrite> WriteAsync(Batch&& batch, const WriteOptions& write = {}) const;

  // The same, and calls `on_done` once if the batch is queued.
  Result<PendingWrite> WriteAsync(const Batch& batch, const WriteOptions& write,
                                  WriteCallback on_done) const;
  Result<PendingWrite> WriteAsync(Batch&& batch, const WriteOptions& write,
                                  WriteCallback on_done) const;

  // A serializable read-modify-write. Runs `body` on this thread while other writers wait, so keep
  // it short. If it returns ok its writes commit; otherwise none do and its status is returned.
  // `body` writes only through the Transaction. Its reads through other handles see every earlier
  // commit, and none of its own writes. If it needs a board that a Loader or a long write is
  // changing, that call fails with kBusy, and `body` runs again afterwards.
  Status Transact(const std::function<Status(Transaction&)>& body,
                  const WriteOptions& write = {}) const;
  // The same for a `body` that only reads, so it also works on a replica and on a read-only store.
  Status Examine(const std::function<Status(Transaction&)>& body) const;

  // Holds every write acknowledged so far. It waits for a long write, and forces a checkpoint.
  Result<StoreSnapshot> TakeSnapshot() const;

  // Starts a load into the board, which Finish creates if it is missing. `options` are checked as
  // OpenBoard checks them.
  Result<Loader> Load(std::string_view name, const BoardOptions& options,
                      LoadOptions load = {}) const;

  // Makes every acknowledged write survive a power cut.
  Status Sync() const;

  // Absolute, and without links.
  std::filesystem::path folder() const;
  Metrics GetMetrics() const;
  // It waits for nothing.
  HealthReport Health() const;
  // By StoreOptions::clock.
  Result<Time> Now() const;

  // Finishes queued writes, syncs, and releases the folder. Afterwards every handle fails with
  // kUnavailable. Destroying the last handle does the same, but cannot report an error.
  Status Close() const;

 private:
  friend struct detail::Access;
  Store() = default;

  std::shared_ptr<detail::StoreState> state_;
};

}  // namespace ladder
