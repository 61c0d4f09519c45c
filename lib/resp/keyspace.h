// The store as one connection's commands see it: directly, or through a transaction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ladder/store.h"
#include "service/redis_keys.h"

namespace ladder::resp {

// Hands a batch to another writer. Empty if the server writes to its store itself.
using Forward = std::function<Result<std::vector<Change>>(const Batch&, const WriteOptions&)>;

enum class KeyType : uint8_t { kSortedSet, kHash, kAny };

inline std::string_view TypeName(const BoardOptions& board) {
  return service::IsHash(board) ? "hash" : "zset";
}
// Throws Redis's WRONGTYPE.
void RequireType(const BoardOptions& board, KeyType type);

struct Key {
  std::optional<Board> board;  // Not in a snapshot.

  BoardView view;  // For reads. It loads metadata only for a hash, whose values those are.
  BoardView view_with_metadata;
  std::optional<Series> series{};  // If the key names one. The rest is of its latest season.
  uint64_t size = 0;               // When it was last found.
};

// Every call throws Failure for an error of the store.
class Keyspace {
 public:
  Keyspace(const Store& store, const service::SortedSets& sorted_sets, const Forward& forward)
      : store_(store), sorted_sets_(sorted_sets), forward_(forward) {}

  const Store& store() const { return store_; }
  const service::SortedSets& sorted_sets() const { return sorted_sets_; }
  bool forwards() const { return static_cast<bool>(forward_); }
  bool in_one_state() const { return transaction_ != nullptr || snapshot_; }

  // Null if there is no such board. Valid until Trim, or until this name is looked for again.
  const Key* Find(std::string_view name, KeyType type = KeyType::kSortedSet);
  // The score that a write would change. Inside a transaction that includes a hidden member's.
  std::optional<Score> ScoreOf(const Key& key, std::string_view member);
  // Within a transaction. Nullopt if the board has gone.
  std::optional<uint64_t> RevisionOf(const Board& board);
  // The boards of a database, or of all, in byte order of their names. There may be fewer than
  // `count` before the end, and `after` moves on, and is empty at the end.
  std::vector<BoardSummary> List(std::optional<int> database, std::string& after,
                                 std::size_t count);
  void ForEachBoard(std::optional<int> database,
                    const std::function<void(const BoardSummary&)>& visit);
  std::vector<Change> Write(const Batch& batch, const WriteOptions& write = {});
  // For the audit trail. They go with the next write that has an operation and lands.
  void AddNote(AuditNote note) { notes_.push_back(std::move(note)); }
  void ForgetNotes() { notes_.clear(); }

  // For a command that makes several calls which must agree. It may throw NeedsOneState, so it
  // comes before the command's first write.
  void RequireOneState() const;
  // Runs `body`, perhaps more than once, while other writers wait. Its writes are one commit, and
  // none lands if it throws.
  void InOneState(const std::function<void()>& body);
  // From within `body`: leaves long work for when other writers no longer wait. Not inside EXEC.
  void Afterwards(std::function<void()> work) { afterwards_ = std::move(work); }

  // Runs `body`, which only finds keys and reads their views, against one state while writers go
  // on.
  void InSnapshot(const std::function<void()>& body);

  // Bounds the handles that are kept. Call it between commands.
  void Trim();
  // Forgets them all, because a handle keeps the options that its board had when it was opened.
  void ForgetHandles() { kept_.clear(); }

 private:
  using Keys = std::map<std::string, Key, std::less<>>;

  std::optional<Key> Open(std::string_view name) const;
  std::optional<Key> OpenBoard(std::string_view name) const;

  const Store& store_;
  const service::SortedSets& sorted_sets_;
  const Forward& forward_;
  Keys kept_;  // Opening a board costs more than most reads.

  Transaction* transaction_ = nullptr;
  std::optional<StoreSnapshot> snapshot_;
  Keys in_one_state_;
  std::function<void()> afterwards_;
  std::vector<AuditNote> notes_;
};

}  // namespace ladder::resp
