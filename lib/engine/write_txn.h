// One commit while it is being resolved. Every change to a store is made through one of these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/key_locks.h"
#include "engine/pending.h"
#include "engine/pending_view.h"
#include "engine/reader.h"

namespace ladder::detail {

// Nothing else changes the store while it lives, so what it has read stays true.
class WriteTxn {
 public:
  // What the committer lends to each commit.
  struct Parts {
    const Tuning& tuning;
    Reader& reader;
    Pending& pending;
    PendingOrder& order;
    KeyLocks& locks;
    const KeyLocks::Claim& claim;
    struct Blocked {
      std::string key;
      bool to_lock = false;
    };
    std::optional<Blocked> blocked{};
  };

  explicit WriteTxn(Parts& parts) : parts_(parts), reader_(parts.reader), pending_(parts.pending) {}
  WriteTxn(const WriteTxn&) = delete;
  WriteTxn& operator=(const WriteTxn&) = delete;
  ~WriteTxn() = default;

  const Tuning& tuning() const { return parts_.tuning; }
  // The commit that this one follows.
  uint64_t last_commit() const { return pending_.counters().commit; }

  // Runs a query, which takes a View, against the state with this commit's changes in it.
  template <typename Query>
  auto Read(const Query& query) {
    return reader_.Read([&](CacheView& committed) {
      PendingView view(committed, pending_, parts_.order);
      return query(view);
    });
  }
  std::optional<EntryValue> Find(TreeId tree, std::string_view id);
  std::optional<std::string> Record(std::string_view key);
  bool HasRecord(std::string_view key);
  bool HasRecordIn(const KeyRange& range);
  // Whether this commit, or an earlier one that is not applied yet, has changed the record.
  bool HasPending(RecordKind kind, std::string_view rest) const {
    return pending_.Changes(kind, rest);
  }
  // Its value then, which needs no read.
  std::optional<std::string_view> PendingRecord(std::string_view key) const {
    return pending_.records().at(key);
  }
  uint64_t Size(TreeId tree);

  // In order, until `visit` returns false. It must not change a record of the range.
  void ScanRecords(const KeyRange& range, const Reader::RecordVisitor& visit);
  // The first key of the range that is there, or could be if pending changes were taken back.
  std::optional<std::string> FirstPossibleKey(const KeyRange& range);
  // Only for speed: looks up many members at once, ahead of their use.
  void Warm(std::span<const TreeMember> members);

  // `current` is what Find gives.
  void SetEntry(TreeId tree, std::string_view id, const std::optional<EntryValue>& current,
                const std::optional<EntryValue>& next) {
    charges_.effect += kChangeBytes + id.size();
    pending_.SetEntry(tree, id, current, next);
  }
  void SetRecord(std::string_view key, std::optional<std::string_view> value) {
    // A board's record holds the ids of its trees, whose lengths differ between replicas.
    const bool portable = !IsRecordOf(RecordKind::kBoard, key);
    charges_.effect +=
        kChangeBytes + PortableSize(key) + (portable ? value.value_or("").size() : kChangeBytes);
    pending_.SetRecord(key, value);
  }
  // For a record whose value is empty.
  void SetFlag(std::string_view key, bool present) {
    SetRecord(key, present ? std::optional<std::string_view>("") : std::nullopt);
  }
  // For a record that holds a number, and is absent at zero.
  void SetCount(std::string_view key, uint64_t count);
  // Gives the first of `count` consecutive numbers.
  uint64_t TakeArrivals(uint64_t count) {
    return (pending_.counters().arrival += count) - count + 1;
  }
  uint64_t TakeSerial() { return ++pending_.counters().serial; }

  // What counts against the limits of one commit.
  struct Charges {
    std::size_t operations = 0;
    std::size_t bytes = 0;
    // About the memory of its changes, counted so that all stores that follow one log agree on it.
    std::size_t effect = 0;
  };
  struct Savepoint {
    Pending::Savepoint changes;
    Charges charges;
  };
  Savepoint Save() const { return {pending_.Save(), charges_}; }
  void RollBack(const Savepoint& savepoint) {
    pending_.RollBack(savepoint.changes);
    charges_ = savepoint.charges;
  }
  // Runs one step, so that if it throws, it has changed nothing.
  template <typename Step>
  auto Atomically(const Step& step) {
    const Savepoint savepoint = Save();
    try {
      return step();
    } catch (...) {
      RollBack(savepoint);
      throw;
    }
  }

  // Counts the user's operations. Fails with kInvalidArgument past a commit's limits.
  void Charge(std::size_t bytes, std::size_t operations = 1);
  // Gives the next write of this commit the limits to itself.
  void ResetCharges() { charges_ = {}; }
  // The memory that all pending changes take, also those that were taken back.
  std::size_t held_bytes() const { return pending_.bytes(); }

  // Call it before changing what a key stands for. If the key is locked it fails, and the committer
  // discards this commit, waits, and starts it again.
  void RequireUnlocked(RecordKind kind, std::string_view rest) {
    if (IsLocked(kind, rest)) Block(RecordKey(kind, rest), /*to_lock=*/false);
  }
  bool IsLocked(RecordKind kind, std::string_view rest) const {
    return parts_.locks.any() && !ignores_locks_ && parts_.locks.IsLocked(RecordKey(kind, rest));
  }
  // The same for all the keys of a kind that begin with `prefix`.
  void RequireNoneLocked(RecordKind kind, std::string_view prefix = {});
  // Locks a key, or fails in the same way. `lock` may outlive the commit.
  void Lock(std::string_view key, std::optional<KeyLocks::Lock>& lock);
  void LockAll(std::vector<std::string> keys, std::deque<std::optional<KeyLocks::Lock>>& locks);
  // For the holder of every lock that the commit could meet.
  void IgnoreLocks() { ignores_locks_ = true; }

 private:
  static constexpr std::size_t kChangeBytes = 128;

  [[noreturn]] void Block(std::string key, bool to_lock);

  Parts& parts_;
  Reader& reader_;
  Pending& pending_;
  Charges charges_;
  bool ignores_locks_ = false;
};

// Ok, or the limit on one commit that these totals are past.
Status CheckCommitSize(std::size_t operations, std::size_t bytes);

}  // namespace ladder::detail
