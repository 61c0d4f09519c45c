// Writes: their options and results, batches, transactions and asynchronous writes.
#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/operations.h"
#include "ladder/score.h"
#include "ladder/status.h"

namespace ladder {

class Board;
class BoardView;
class Series;
struct AuditNote;
struct BoardSummary;
struct SeriesChange;
struct SeriesOptions;
struct Tier;

namespace detail {
struct Access;
struct AsyncWrite;
struct BoardCell;
struct Operation;
struct SeriesCell;
struct SnapshotCell;
struct StoreState;
struct TransactionLink;
}  // namespace detail

enum class When : uint8_t { kAlways, kIfNew, kIfPresent };

struct SubmitOptions {
  std::optional<Op> op{};  // The board's own if left out.
  When when = When::kAlways;
  // Replaces the entry's metadata, unless the submit is skipped or is a kBest that does not win.
  std::optional<std::string> metadata{};
  bool ranks = false;  // Fill in Change::old_rank and new_rank, at the cost of two reads.
};

// Only an Op. A plain parameter would also take `{}`, and turn "no options" into Op::kSet.
template <typename T>
concept NamedOp = std::same_as<T, Op>;

struct RemoveOptions {
  bool ranks = false;  // Fill in Change::old_rank.
};

struct VoteOptions {
  int32_t weight = 1;  // What the vote adds to the tally.
};

// An acknowledged write survives a killed process. A power cut loses at most about the last second
// of them. What survives is always a prefix of whole commits.
struct WriteOptions {
  // Return only once this commit and all before it would survive a power cut. Threads that ask at
  // the same time share one flush of the disk.
  bool sync = false;
  // Makes a retry safe. The id is committed with the write, unless that fails. While it is kept,
  // the same write with this id changes nothing and gives the first result, marked as a duplicate,
  // and any other, to any board of the store, fails with kRequestReused. Not for transactions.
  std::string request_id{};
  std::chrono::milliseconds keep_request_id = std::chrono::hours(24);
};

enum class Outcome : uint8_t {
  kInserted,
  kUpdated,    // The score, the metadata or both are different now.
  kUnchanged,  // The entry is as it was, and so is its position.
  kRemoved,
  // Its `when` did not hold, the score was too poor for a capped board, or there was nothing to
  // remove or to annotate.
  kSkipped,
};

// What one operation did. A score or rank is nullopt where the member was not on the board.
struct Change {
  Outcome outcome = Outcome::kSkipped;
  std::optional<Score> old_score{};
  std::optional<Score> new_score{};
  std::optional<uint64_t> old_rank{};  // Only on request: just before and after this operation.
  std::optional<uint64_t> new_rank{};
  // Commits that change something are numbered 1, 2, 3 and so on. One that changes nothing reports
  // the number of the state it saw. Zero inside a transaction, which has no number yet.
  uint64_t commit = 0;
  // The rows that a range removal took, or the entries and votes that moderation changed.
  uint64_t count = 0;
  bool duplicate = false;  // Its request id was known. All but `commit` is of the first time.
};

// Where an operation of a batch goes: a board, the open season of a series, or either by its name.
// A name is looked up when the batch commits. If it is unknown then, a removal is skipped and
// anything else fails with kNotFound. Only for arguments: it refers to what it was made from.
class Target {
 public:
  Target(const Board& board) : board_(&board) {}
  Target(const Series& series) : series_(&series) {}
  Target(const std::convertible_to<std::string_view> auto& name) : name_(name) {}

 private:
  friend struct detail::Access;

  const Board* board_ = nullptr;
  const Series* series_ = nullptr;
  std::string_view name_;
};

// Operations on any boards of one store that commit together or not at all, in order: each sees the
// earlier ones. Mistakes are reported by Store::Write. One thread fills a batch at a time.
class Batch {
 public:
  Batch();
  Batch(const Batch& other);
  Batch(Batch&& other) noexcept;
  Batch& operator=(const Batch& other);
  Batch& operator=(Batch&& other) noexcept;
  ~Batch();

  // As in Board.
  void Submit(Target board, std::string_view member, const Score& score,
              const SubmitOptions& options = {});
  void Submit(Target board, std::string_view member, const Score& score, NamedOp auto op) {
    Submit(board, member, score, SubmitOptions{.op = op});
  }
  void Remove(Target board, std::string_view member, const RemoveOptions& options = {});
  void SetMetadata(Target board, std::string_view member, std::string_view metadata);
  void RemovePositions(Target board, int64_t first, int64_t last);
  void RemoveInRange(Target board, const ScoreRange& range);
  void Vote(Target poll, std::string_view voter, std::string_view member,
            const VoteOptions& options = {});
  void Retract(Target poll, std::string_view voter, std::string_view member);
  void Nominate(Target poll, std::string_view member);
  void Revert(Target board, Time to, std::optional<std::string_view> member = std::nullopt);

  // A precondition. At this point in the batch, the member must have exactly this score, or for
  // nullopt must not be on the board. Otherwise the batch fails with kConflict. It yields no
  // Change.
  //
  // A hidden member has a score that reads do not show, so two answers are accepted for it: its
  // real score, and nullopt. After nullopt, the batch's submits to that member are skipped.
  // Otherwise they would replace a score that the caller has never seen.
  void Require(Target board, std::string_view member, const std::optional<Score>& score);

  // As in Store. Creating what exists checks its options, and dropping what does not is skipped.
  void CreateBoard(std::string_view name, const BoardOptions& options);
  void DropBoard(std::string_view name);
  void CreateSeries(std::string_view name, const SeriesOptions& options);
  void DropSeries(std::string_view name);
  void Hide(std::string_view member, std::string_view id_space = kDefaultIdSpace);
  void Unhide(std::string_view member, std::string_view id_space = kDefaultIdSpace);
  void PurgeVotes(std::string_view voter, std::string_view id_space = kDefaultIdSpace);
  void Erase(std::string_view member, std::string_view id_space = kDefaultIdSpace);
  void EraseKeepingBan(std::string_view member, std::string_view id_space = kDefaultIdSpace);
  void SetCap(std::string_view board, uint64_t cap);
  void ChangeSeries(std::string_view name, const SeriesChange& change);
  void SealBoard(std::string_view name);
  void MarkRanks(Target board);
  void SetGroup(std::string_view member, std::string_view grouping, std::string_view group,
                std::string_view id_space = kDefaultIdSpace);
  void SetProfile(std::string_view member, std::string_view profile,
                  std::string_view id_space = kDefaultIdSpace);
  void SetFeedLimit(uint64_t events);

  // Neither is for seasons. The new name must be free, and handles stay with the old one.
  void RenameBoard(std::string_view name, std::string_view new_name);
  // Drops the board at that time (nullopt: never), which is before the year 10000. Skipped if there
  // is no such board.
  void ExpireBoard(std::string_view name, std::optional<Time> when);

  // As in Series and Payout. For the payout of a sealed board, give its name and the season 0.
  void CloseSeason(std::string_view series, uint64_t season);
  void SealSeason(std::string_view series, uint64_t season);
  void StartPayout(std::string_view series, uint64_t season, const std::vector<Tier>& tiers);
  void AcknowledgePayout(std::string_view series, uint64_t season, uint64_t position);

  // One of NamedOperations().
  void Add(std::string_view operation, const Arguments& arguments = {});

  // Adds an entry to the store's audit trail, which lands if and only if the batch does. It yields
  // no Change, and a retry may have other notes. Notes after a long write leave it one (see Store).
  void Audit(const AuditNote& note);

  // Operations, preconditions and notes.
  std::size_t size() const;
  void Clear();

 private:
  friend struct detail::Access;

  std::vector<detail::Operation> operations_;
  std::size_t bytes_ = 0;
  Status refusal_;
};

// The store as a function given to Store::Transact sees it: its own writes, and no one else's.
// A call that fails changes nothing and leaves the transaction usable. For that thread only.
class Transaction {
 public:
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() = default;

  // As in Store, but they see the boards that this transaction has made or dropped.
  Result<Board> OpenBoard(std::string_view name);
  Result<std::vector<BoardSummary>> ListBoards(std::string_view after = {},
                                               std::size_t count = SIZE_MAX);

  // The score that a write would change, so unlike a read it gives a hidden member's too.
  Result<std::optional<Score>> ScoreOf(const Board& board, std::string_view member);
  // Every other read. The view's calls fail once the function has returned.
  BoardView View(const Board& board);
  // For optimistic locking: it differs in a later transaction if what reads of the board show may
  // have changed meanwhile. Only the numbers of one handle and its copies can be compared.
  Result<uint64_t> Revision(const Board& board);

  Result<Change> Submit(const Board& board, std::string_view member, const Score& score,
                        const SubmitOptions& options = {});
  Result<Change> Submit(const Board& board, std::string_view member, const Score& score,
                        NamedOp auto op) {
    return Submit(board, member, score, SubmitOptions{.op = op});
  }
  Result<Change> Remove(const Board& board, std::string_view member,
                        const RemoveOptions& options = {});
  Result<Change> SetMetadata(const Board& board, std::string_view member,
                             std::string_view metadata);
  // Every other write.
  Result<std::vector<Change>> Write(const Batch& batch);

 private:
  friend struct detail::Access;
  Transaction() = default;

  std::shared_ptr<detail::TransactionLink> link_;
};

// Gets what Store::Write would have returned. The store calls these on one thread of its own, in
// the order in which the writes were queued, and each write keeps its place in the queue until its
// turn. It may use the store, but not close it. What it throws is counted in Store::Health. A
// handle that it has captured keeps the store open until it has run, so call Close before
// reopening.
using WriteCallback = std::function<void(const Result<std::vector<Change>>&)>;

// A write that Store::WriteAsync has queued. Dropping the handle does not cancel it.
class PendingWrite {
 public:
  // Never blocks. Until it is true, the write is not acknowledged and a crash may lose it.
  bool Ready() const;
  // What Store::Write would have returned. Blocks unless Ready(). Where that would never end, it
  // fails with kInvalidArgument instead: within a transaction, and in a function of a load that the
  // queue is waiting for.
  Result<std::vector<Change>> Wait() const;

 private:
  friend struct detail::Access;
  PendingWrite() = default;

  std::shared_ptr<detail::AsyncWrite> write_;
};

}  // namespace ladder
