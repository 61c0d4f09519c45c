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
  Time alarm = Time::max();
  uint32_t listeners = 0;  // A bit for each feature that hears of its entries.

  // Features set the rest.
  Writable writable = Writable::kFully;
  const char* noun = "board";
  const char* condition = "";  // Why it is not fully writable, such as "is sealed".
  // If a feature computes its scores, why callers cannot set them.
  const char* computed_scores = nullptr;
  bool takes_alias = false;  // It is the board that Feature::ResolveName now gives for its name.
  // Some feature must hear of every change of an entry, so even a large load reports each one.
  bool needs_every_event = false;
  // A bit for each side tree whose ids are those of the entries. An erased row is renamed there
  // too.
  uint16_t mirrors = 0;

  void AddMirror(Side side) { mirrors |= 1U << static_cast<unsigned>(side); }
};

// One member's entry has changed. A removal, an erasure and a revert are reported even if they
// change nothing.
struct EntryEvent {
  // As readers see it.
  std::optional<EntryValue> visible_before() const { return was_hidden ? std::nullopt : before; }
  std::optional<EntryValue> visible_after() const { return is_hidden ? std::nullopt : after; }

  const BoardCell& board;
  std::string_view member;
  const std::optional<EntryValue>& before;
  const std::optional<EntryValue>& after;
  bool was_hidden;
  bool is_hidden;
  Cause cause;
  // With BoardState::needs_every_event, if the metadata has changed: what it was.
  std::optional<std::string_view> old_metadata{};
  Time reverted_to{};  // For Cause::kRevert.
};

// A board is about to change as a whole. There are no events for its entries then.
struct BoardEvent {
  enum class Kind : uint8_t {
    kCreate,  // Features give it side trees now.
    kDrop,
    kRename,
    kUnlist,   // The MemberBoardIndex can no longer follow its ids.
    kClose,    // A season takes no more submits.
    kRelease,  // A feature has stopped needing it. It has been written, and may be dropped.
  };

  Kind kind;
  std::string_view name;
  BoardRecord& board;  // The caller writes it afterwards, unless it is dropped.
  std::string_view new_name{};
  BoardRecord* predecessor = nullptr;  // Of a new season. The caller writes that too.
};

// The rows that one read has found.
struct RowsRead {
  View& view;
  const BoardCell& board;
  const BoardTrees& trees;
  std::string_view id_space;
  bool is_whole_board;  // They are not ranked within a group or a cohort.
  bool with_profiles;
  std::span<const Entry> entries;
  std::span<Standing> rows;
};

// What a caller can ask of a whole board.
enum class BoardRequest : uint8_t { kDrop, kRename, kExpire, kChangeOptions, kSeal };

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
  // Why the board cannot be dropped yet, or null. It announces BoardEvent::Kind::kRelease later.
  virtual const char* StillNeeds(StoreTxn& /*txn*/, const BoardRecord& /*board*/) {
    return nullptr;
  }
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

  // Fills in its fields of the rows, on a board with side trees or for a view with profiles.
  virtual void Annotate(const RowsRead& /*read*/) const {}

  // Events, in the commit of their cause. The first two go around every submit to a board that the
  // feature listens to and that needs every event, whether or not it changes the score.
  virtual void BeforeSubmit(StoreTxn& /*txn*/, const BoardCell& /*board*/,
                            std::string_view /*member*/) {}
  virtual void AfterSubmit(StoreTxn& /*txn*/, const BoardCell& /*board*/,
                           std::string_view /*member*/, const ScoreWords& /*submitted*/) {}
  virtual void OnEntryChanged(StoreTxn& /*txn*/, const EntryEvent& /*event*/) {}
  virtual void OnBoardChanging(StoreTxn& /*txn*/, const BoardEvent& /*event*/) {}
  // Says whether the deadline was this feature's. If so, it has moved it or dropped the board.
  virtual bool MeetDeadline(StoreTxn& /*txn*/, std::string_view /*name*/, BoardRecord& /*board*/) {
    return false;
  }
  // At the board's alarm: does about `units` of the work that is due. Says when there is more.
  virtual Time Ring(StoreTxn& /*txn*/, const BoardCell& /*board*/, std::size_t /*units*/) {
    return Time::max();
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
  // The same two for records that belong to no board. They come after all boards.
  virtual bool ApplyToIdInStore(StoreTxn& /*txn*/, IdWork& /*work*/) { return true; }
  virtual void DescribeIdInStore(StoreTxn& /*txn*/, std::string_view /*space*/,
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

  // Of all features, and of deadlines and alarms.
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
