// How a feature takes part in a store. The layers below features know them only through this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/assert.h"
#include "format/catalog.h"
#include "format/keys.h"
#include "ladder/store.h"

namespace ladder::detail {

class RecordAudit;
class Snapshot;
class StoreCore;
class StoreTxn;
class View;
struct BoardAudit;
struct BoardCell;

// A kind of record that a feature keeps. Declaring it is enough for dump, backup, digest and
// inspect. Records that a board owns (Owned) need no declaration.
struct RecordType {
  enum class Role : uint8_t {
    kContent,  // Part of what the store means, so it is in the digest.
    kDerived,  // It follows from other records. Verify compares it with RecordAudit::Expect.
    kLocal,    // Bookkeeping, which may differ between replicas.
  };

  RecordKind kind;
  Role role;
  const char* group;           // Its line in Inspect's report, or null for none.
  const char* noun = nullptr;  // For messages about a derived record.
  bool is_single = false;      // There is one, and its key is the kind alone.
  bool in_version_1 = false;   // The digest then has a place for the kind even if there are none.
};

// What of a board can change, and what every write has to know.
struct BoardState {
  enum class Writable : uint8_t { kFully, kOnlyRemovals, kNot };

  BoardTrees trees;  // None once the board is dropped.
  bool listed = false;
  uint64_t cap = 0;
  Time deadline = Time::max();
  uint32_t listeners = 0;  // A bit for each feature that hears of its entries.

  // Features set the rest.
  Writable writable = Writable::kFully;
  const char* noun = "board";
  const char* condition = "";  // Why it is not fully writable, such as "is sealed".
  // If a feature computes its scores, why callers cannot set them.
  const char* computed_scores = nullptr;
  bool takes_alias = false;  // It is the board that Feature::ResolveName now gives for its name.
};

// One member's entry has changed. A removal is reported even if there was no entry.
struct EntryEvent {
  enum class Cause : uint8_t { kWrite, kRemoval, kCap, kVisibility, kErasure, kComputation };

  const BoardCell& board;
  std::string_view member;
  const std::optional<EntryValue>& before;
  const std::optional<EntryValue>& after;
  bool was_hidden;
  bool is_hidden;
  Cause cause;
};

// A board is about to change as a whole. There are no events for its entries then.
struct BoardEvent {
  enum class Kind : uint8_t { kDrop, kRename, kReplaceEntries };

  Kind kind;
  std::string_view name;
  BoardRecord& board;  // The caller writes it afterwards, unless it is dropped.
  std::string_view new_name{};
};

// What a caller can ask of a whole board.
enum class BoardRequest : uint8_t { kDrop, kRename, kExpire, kChangeOptions };

// In the keys of the MemberBoardIndex.
enum class IdRole : char { kMember = 'm', kVoter = 'v' };

// One board's part of what is done to an id everywhere.
struct IdWork {
  enum class Action : uint8_t { kHide, kUnhide, kPurge, kErase };

  Action action;
  std::string space;
  std::string id;
  std::string cursor{};   // The feature's own, and empty at the start of each board.
  std::size_t units = 0;  // How many more records this step may change.
  uint64_t changed = 0;
};

// One object for each open store. A function that takes a StoreTxn runs within a commit, under the
// writer mutex. What it throws fails that commit, and it must do the same on every replica.
class Feature {
 public:
  using IdVisitor = std::function<void(IdRole, std::string_view id)>;

  Feature() = default;
  Feature(const Feature&) = delete;
  Feature& operator=(const Feature&) = delete;
  virtual ~Feature() = default;

  virtual std::vector<RecordType> RecordTypes() const { return {}; }

  // Rules. The first two are pure functions of the record.
  virtual void Configure(const BoardRecord& /*board*/, BoardState& /*state*/) const {}
  virtual bool Listens(const BoardState& /*state*/, const BoardOptions& /*options*/) const {
    return false;
  }
  // These two fail with kConflict to refuse.
  virtual void Permit(BoardRequest /*request*/, std::string_view /*name*/,
                      const BoardRecord& /*board*/) const {}
  virtual void RequireFreeName(StoreTxn& /*txn*/, std::string_view /*name*/) {}
  // The board that a name stands for, if no board has it. With `birth`, it fails with kNotFound
  // unless the name still belongs to what was born then.
  virtual std::shared_ptr<BoardCell> ResolveName(StoreTxn& /*txn*/, std::string_view /*name*/,
                                                 std::optional<uint64_t> /*birth*/) {
    return nullptr;
  }
  // Whether the id's entries are kept out of sight: for a write, for a read, and for any id.
  virtual bool Hides(StoreTxn& /*txn*/, std::string_view /*space*/, std::string_view /*id*/) {
    return false;
  }
  virtual bool HidesIn(View& /*view*/, std::string_view /*space*/, std::string_view /*id*/) const {
    return false;
  }
  virtual bool HidesAnyIn(const Snapshot& /*snapshot*/, std::string_view /*space*/) const {
    return false;
  }

  // Events, in the commit of their cause.
  virtual void OnEntryChanged(StoreTxn& /*txn*/, const EntryEvent& /*event*/) {}
  virtual void OnBoardChanging(StoreTxn& /*txn*/, const BoardEvent& /*event*/) {}
  // Says whether the deadline was this feature's. If so, it has moved it or dropped the board.
  virtual bool MeetDeadline(StoreTxn& /*txn*/, std::string_view /*name*/, BoardRecord& /*board*/) {
    return false;
  }
  // On a replica, before each entry of the log: does some of what else is due, if there is any.
  virtual bool PassLogTime(StoreTxn& /*txn*/) { return false; }

  // The ids in its records, so that Hide, Erase and Describe reach them.
  virtual void ListIds(StoreTxn& /*txn*/, const BoardRecord& /*board*/,
                       const IdVisitor& /*visit*/) {}
  virtual bool KnowsMember(StoreTxn& /*txn*/, const BoardCell& /*board*/,
                           std::string_view /*member*/) {
    return false;
  }
  virtual bool HoldsRecordsOf(StoreTxn& /*txn*/, const BoardCell& /*board*/,
                              const IdWork& /*work*/) {
    return false;
  }
  // Says whether it has finished with this board.
  virtual bool ApplyToId(StoreTxn& /*txn*/, const BoardCell& /*board*/, IdWork& /*work*/) {
    return true;
  }
  virtual void DescribeId(StoreTxn& /*txn*/, const BoardCell& /*board*/, std::string_view /*space*/,
                          std::string_view /*id*/, MemberReport& /*report*/) {}

  // Outside commits. Open follows recovery. The next two are only for a store that takes direct
  // writes: Tend runs about once a second, and Settle finishes put-off work then too, before a
  // snapshot, and before the store closes.
  virtual void Open(StoreCore& /*core*/) {}
  virtual void Tend(StoreCore& /*core*/) {}
  virtual void Settle(StoreCore& /*core*/) {}
  // Within a commit, after repair has written records past the feature.
  virtual void ForgetCachedRecords() {}

  // Verify and repair.
  virtual void VerifyRecords(RecordAudit& /*audit*/) const {}
  virtual void VerifyBoard(const BoardAudit& /*audit*/) const {}
};

class Features {
 public:
  using HiddenTest = std::function<bool(std::string_view id)>;

  explicit Features(std::vector<std::unique_ptr<Feature>> all);

  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }
  std::size_t size() const { return all_.size(); }
  Feature& operator[](std::size_t index) const { return *all_[index]; }

  // For the layer that defines the feature, which must be there.
  template <typename T>
  T& Get() const {
    for (const auto& feature : all_) {
      if (auto* found = dynamic_cast<T*>(feature.get())) return *found;
    }
    FailAssertion("the feature is registered", __FILE__, __LINE__);
  }

  // Of all features and of the deadlines.
  const std::vector<RecordType>& record_types() const { return record_types_; }
  BoardState StateOf(const BoardRecord& board) const;
  void Permit(BoardRequest request, std::string_view name, const BoardRecord& board) const;
  bool HidesIn(View& view, std::string_view space, std::string_view id) const;
  // Empty if no id of the space is hidden. The snapshot must outlive it.
  HiddenTest HiddenIn(const Snapshot& snapshot, const std::string& space) const;

 private:
  std::vector<std::unique_ptr<Feature>> all_;
  std::vector<RecordType> record_types_;
};

// Each fails unless the board takes writes of this kind.
void RequireWritable(std::string_view name, const BoardState& state, BoardState::Writable needed);
void RequireSettableScores(std::string_view name, const BoardState& state);

}  // namespace ladder::detail
