// Writes: their options and results, batches, transactions and asynchronous writes.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/score.h"
#include "ladder/status.h"

namespace ladder {

class Board;
class BoardView;

namespace detail {
struct Access;
struct AsyncWrite;
struct BoardCell;
struct Operation;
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

// An acknowledged write survives a killed process. A power cut loses at most about the last second
// of them. What survives is always a prefix of whole commits.
struct WriteOptions {
  // Return only once this commit and all before it would survive a power cut. Threads that ask at
  // the same time share one flush of the disk.
  bool sync = false;
};

enum class Outcome : uint8_t {
  kInserted,
  kUpdated,    // The score, the metadata or both are different now.
  kUnchanged,  // The entry is as it was, and so is its position.
  kRemoved,
  kSkipped,  // Its `when` did not hold, or there was no such member to remove or to annotate.
};

// What one operation did. A score or rank is nullopt where the member was not on the board.
struct Change {
  Outcome outcome = Outcome::kSkipped;
  std::optional<Score> old_score;
  std::optional<Score> new_score;
  std::optional<uint64_t> old_rank;  // Only on request: just before and after this operation.
  std::optional<uint64_t> new_rank;
  // Commits that change something are numbered 1, 2, 3 and so on. One that changes nothing reports
  // the number of the state it saw. Zero inside a transaction, which has no number yet.
  uint64_t commit = 0;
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

  void Submit(const Board& board, std::string_view member, const Score& score,
              const SubmitOptions& options = {});
  void Submit(const Board& board, std::string_view member, const Score& score, NamedOp auto op) {
    Submit(board, member, score, SubmitOptions{.op = op});
  }
  void Remove(const Board& board, std::string_view member, const RemoveOptions& options = {});
  void SetMetadata(const Board& board, std::string_view member, std::string_view metadata);

  // A precondition: the batch fails with kConflict unless, at this point in it, the member has
  // exactly this score (nullopt: is not on the board). It yields no Change.
  void Require(const Board& board, std::string_view member, const std::optional<Score>& score);

  // Operations and preconditions.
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

  Result<std::optional<Score>> ScoreOf(const Board& board, std::string_view member);
  // Every other read. The view's calls fail once the function has returned.
  BoardView View(const Board& board);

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

 private:
  friend struct detail::Access;
  Transaction() = default;

  std::shared_ptr<detail::TransactionLink> link_;
};

// A write that Store::WriteAsync has queued. Dropping the handle does not cancel it.
class PendingWrite {
 public:
  // Never blocks. Until it is true, the write is not acknowledged and a crash may lose it.
  bool Ready() const;
  // What Store::Write would have returned. Blocks unless Ready(), or fails within a transaction.
  Result<std::vector<Change>> Wait() const;

 private:
  friend struct detail::Access;
  PendingWrite() = default;

  std::shared_ptr<detail::AsyncWrite> write_;
};

}  // namespace ladder
