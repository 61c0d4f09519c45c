// Writes as data. A command adds its operations to a batch, and says how to answer from their
// Changes. So a pipeline's writes can share a commit, and another writer can make it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "resp/errors.h"
#include "resp/keyspace.h"
#include "resp/reply.h"
#include "resp/scale.h"

namespace ladder::resp {

// Throws Failure if another writer gave fewer than `count`.
void RequireChanges(std::span<const Change> changes, std::size_t count);

struct Answer {
  enum Kind : uint8_t {
    kOk,
    kInserted,   // How many operations inserted.
    kChanged,    // How many changed anything.
    kApplied,    // How many were not skipped.
    kRows,       // The sum of their counts.
    kLastScore,  // The new score, or null if it was skipped.
  };

  // `changes` are those of the whole batch.
  void Write(std::span<const Change> changes, Replies& replies) const;

  Kind kind = kOk;
  std::size_t first = 0;  // Its operations' Changes.
  std::size_t end = 0;
  Scale scale{};
};

// Readers of every board wait while a commit is applied, so more rows than this go another way.
inline constexpr uint64_t kRowsInShortCommit = 2000;

// A batch refuses any other name, even where it would skip a missing board.
inline bool CanBeBoardName(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameBytes;
}

// Likewise, and so does a read.
inline bool CanBeMember(std::string_view member) { return member.size() <= kMaxMemberBytes; }

// A command throws only before it adds its first operation.
class Plan {
 public:
  // A key as the batch so far leaves it, as far as can be told before it runs.
  struct Subject {
    std::string_view name;
    Target target;
    const BoardOptions& options;  // If it is missing, those that it would be made with.
    bool exists;
    bool by_name;
  };

  // Handles are quicker than names, but fail the batch if their board has gone.
  Plan(Keyspace& keys, bool by_name) : keys_(keys), by_name_(by_name || keys.forwards()) {}

  // Marks a batch that the commands of a pipeline share.
  void Share() { shared_ = true; }
  bool shared() const { return shared_; }
  // For an operation that may be long. The store splits that only if it is alone in its batch.
  void RequireOwnCommit() const {
    if (shared_) throw NeedsOwnCommit();
  }

  // For adding operations.
  Batch& batch() {
    used_ = true;
    return batch_;
  }
  std::vector<Change> Write() const { return used_ ? keys_.Write(batch_) : std::vector<Change>(); }
  // How many Changes the batch gives so far.
  std::size_t changes() const { return batch_.size() - preconditions_; }
  // How many it gave just after Create last added to it.
  std::size_t created_until() const { return created_until_; }
  // For the operations from `first` on.
  Answer AnswerFrom(std::size_t first, Answer::Kind kind, const Scale& scale = {}) const {
    return {kind, first, changes(), scale};
  }

  // For a write that makes the board, and so fails if another writer has made a different one.
  Subject LookToCreate(std::string_view name, KeyType type = KeyType::kSortedSet);
  // For any other. Before it calls a key missing, it waits for what another writer has committed.
  Subject Look(std::string_view name, KeyType type = KeyType::kSortedSet);
  // For a write that depends on the score: the transaction keeps it true, or else Require must.
  std::optional<Score> ScoreOf(std::string_view name, std::string_view member);
  // Seasons belong to their series, and no command drops, renames or replaces one.
  void RefuseSeason(std::string_view name);

  // Adds what is needed for a submit to find the board.
  void Create(const Subject& key);
  void Require(const Subject& key, std::string_view member, const std::optional<Score>& score);
  void Drop(std::string_view name);
  void Rename(const Subject& key, std::string_view new_name);

 private:
  Keyspace& keys_;
  const bool by_name_;
  Batch batch_;
  bool shared_ = false;
  bool caught_up_ = false;
  bool used_ = false;  // Its size cannot tell, since it does not count what it has refused.
  std::size_t preconditions_ = 0;
  std::size_t created_until_ = 0;
  // What the batch makes or drops.
  std::map<std::string, std::optional<BoardOptions>, std::less<>> planned_;
};

}  // namespace ladder::resp
