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

#include "ladder/resp.h"
#include "ladder/store.h"

namespace ladder::resp {

struct Key {
  std::optional<Board> board;  // Not in a snapshot.

  BoardView view;  // For reads. Only LADDER.* commands send metadata, so it loads none.
  BoardView view_with_metadata;
  uint64_t size = 0;  // When it was last found.
};

// Every call throws Failure for an error of the store.
class Keyspace {
 public:
  Keyspace(const Store& store, const ServerOptions& options) : store_(store), options_(options) {}

  const Store& store() const { return store_; }
  // Whether writes go to ServerOptions::write.
  bool forwards() const { return static_cast<bool>(options_.write); }
  bool in_one_state() const { return transaction_ != nullptr || snapshot_; }

  // Null if there is no such board. Valid until Trim, or until this name is looked for again.
  const Key* Find(std::string_view name);
  // The score that a write would change. Inside a transaction that includes a hidden member's.
  std::optional<Score> ScoreOf(const Key& key, std::string_view member);
  std::vector<BoardSummary> List(std::string_view after, std::size_t count);
  // In byte order of the names, a page at a time.
  void ForEachBoard(const std::function<void(const BoardSummary&)>& visit);
  std::vector<Change> Write(const Batch& batch);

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

  const Store& store_;
  const ServerOptions& options_;
  Keys kept_;  // Opening a board costs more than most reads.

  Transaction* transaction_ = nullptr;
  std::optional<StoreSnapshot> snapshot_;
  Keys in_one_state_;
  std::function<void()> afterwards_;
};

}  // namespace ladder::resp
