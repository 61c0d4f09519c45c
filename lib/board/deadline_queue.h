// A durable queue of things to do at certain times.
#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>
#include <vector>

#include "engine/write_txn.h"
#include "format/live_records.h"

namespace ladder::detail {

// In memory it keeps only a time before which it has nothing. That spares callers the scan, and
// scans the tombstones at the queue's head. It never decides what is done.
class DeadlineQueue {
 public:
  explicit DeadlineQueue(RecordKind kind) : kind_(kind) {}

  Time earliest() const { return earliest_; }
  bool IsKnownEmpty() const { return earliest_.load() == Time::max(); }
  bool MayHaveDue(Time now) const { return earliest_.load() <= now; }

  // Within a commit, after records were written past this class.
  void ForgetEarliest() { earliest_ = Time(); }

  void Add(WriteTxn& txn, Time time, std::string_view subject);
  void Remove(WriteTxn& txn, Time time, std::string_view subject) const;
  // Removes and gives the earliest of those at or before `now`.
  std::vector<Deadline> TakeDue(WriteTxn& txn, Time now, std::size_t most);

 private:
  const RecordKind kind_;
  std::atomic<Time> earliest_ = Time();  // Changes only within a commit.
};

}  // namespace ladder::detail
