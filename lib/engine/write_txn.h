// One commit while it is being resolved. Every change to a store is made through one of these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/key_locks.h"
#include "engine/pending.h"
#include "engine/pending_view.h"
#include "engine/reader.h"
#include "features/moderation/ban_filter.h"

namespace ladder::detail {

// Nothing else changes the store while a draft lives, so what it has read stays true.
class WriteTxn {
 public:
  WriteTxn(const Tuning& tuning, Reader& reader, Pending& pending, PendingOrder& order,
           KeyLocks& rebuilds, BanFilter& bans)
      : tuning_(tuning),
        reader_(reader),
        pending_(pending),
        order_(order),
        rebuilds_(rebuilds),
        bans_(bans) {}

  const Tuning& tuning() const { return tuning_; }
  // The commit that this one follows.
  uint64_t last_commit() const { return pending_.counters().commit; }

  // Runs a query, which takes a View, against the state with this commit's changes in it.
  template <typename Query>
  auto Read(const Query& query) {
    return reader_.Read([&](CacheView& committed) {
      PendingView view(committed, pending_, order_);
      return query(view);
    });
  }
  std::optional<EntryValue> Find(TreeId tree, std::string_view id);
  std::optional<std::string> Record(std::string_view key);
  bool HasRecord(std::string_view key);
  bool HasRecordIn(const KeyRange& range);
  bool HasPending(std::string_view key) const { return pending_.records().contains(key); }
  bool IsBanned(std::string_view space, std::string_view id);
  uint64_t Size(TreeId tree);
  BoardState StateOf(const BoardCell& board) const { return PendingStateOf(pending_, board); }
  // In order, until `visit` returns false. It must not change a record of the range.
  void ScanRecords(const KeyRange& range, const Reader::RecordVisitor& visit);
  // The first key of the range that is there, or could be if pending changes were taken back.
  std::optional<std::string> FirstPossibleKey(const KeyRange& range);
  // Only for speed: looks up many members at once, ahead of their use.
  void Warm(std::span<const TreeMember> members);

  // `current` is what Find gives.
  void SetEntry(TreeId tree, std::string_view id, const std::optional<EntryValue>& current,
                const std::optional<EntryValue>& next) {
    effect_ += kChangeBytes + id.size();
    pending_.SetEntry(tree, id, current, next);
  }
  void SetRecord(std::string_view key, std::optional<std::string_view> value) {
    if (value && IsRecordOf(RecordKind::kBan, key)) bans_.Add(key);
    // A board's record holds the ids of its trees, whose lengths differ between replicas.
    const bool portable = !IsRecordOf(RecordKind::kBoard, key);
    effect_ +=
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

  // Runs one step, so that if it throws, it has changed nothing.
  template <typename Step>
  auto Atomically(const Step& step) {
    const Pending::Savepoint savepoint = pending_.Save();
    try {
      return step();
    } catch (...) {
      pending_.RollBack(savepoint);
      throw;
    }
  }

  // Counts the user's operations. Fails with kInvalidArgument past a commit's limits.
  void Charge(std::size_t bytes, std::size_t operations = 1);
  // Gives the next write of this commit the limits to itself.
  void ResetCharges() { operations_ = bytes_ = effect_ = 0; }
  // The memory that all pending changes take, also those that were taken back.
  std::size_t held_bytes() const { return pending_.bytes(); }
  bool was_too_large() const { return was_too_large_; }
  // Call it before changing a board. If the board is being rebuilt it fails, and the committer
  // discards this draft, waits, and starts the commit again.
  void RequireNotRebuilding(std::string_view board);
  // The same for a change that could concern any board.
  void RequireNoRebuilds();
  const std::optional<std::string>& blocked_by() const { return blocked_by_; }

 private:
  static constexpr std::size_t kChangeBytes = 128;

  const Tuning& tuning_;
  Reader& reader_;
  Pending& pending_;
  PendingOrder& order_;
  KeyLocks& rebuilds_;
  BanFilter& bans_;
  // About the memory of its changes, counted so that all stores that follow one log agree on it.
  std::size_t effect_ = 0;
  std::size_t operations_ = 0;
  std::size_t bytes_ = 0;
  bool was_too_large_ = false;
  std::optional<std::string> blocked_by_;
};

// Ok, or the limit on one commit that these totals are past.
Status CheckCommitSize(std::size_t operations, std::size_t bytes);

}  // namespace ladder::detail
