// A durable queue of things to do at certain times.
#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "engine/write_txn.h"

namespace ladder::detail {

// For a period, a grace period and a request id.
inline constexpr std::chrono::days kLongestWait{36'525};

// Whether the time is in the years 1970 to 9999.
bool IsCalendarTime(Time time);

struct Deadline {
  Time time;
  std::string subject;
};
// These keys sort by time.
std::string DeadlineKey(RecordKind kind, Time time, std::string_view subject = {});

// In memory it keeps only a key before which it has nothing. That spares callers the scan, and
// spares the scan the deleted keys at the queue's head. It never decides what is done.
class DeadlineQueue {
 public:
  explicit DeadlineQueue(RecordKind kind) : kind_(kind), floor_(RecordKey(kind)) {}

  // These three are for any thread, and the rest for a commit.
  Time earliest() const { return earliest_; }
  bool IsKnownEmpty() const { return earliest_.load() == Time::max(); }
  bool MayHaveDue(Time now) const { return earliest_.load() <= now; }

  // After records were written past this class.
  void ForgetEarliest() { SetFloor(RecordKey(kind_)); }
  void Add(WriteTxn& txn, Time time, std::string_view subject);
  void Remove(WriteTxn& txn, Time time, std::string_view subject) const;
  // Takes out the earliest of those at or before `now`, one by one while `take` returns true.
  // Says whether there were any.
  bool TakeDue(WriteTxn& txn, Time now, std::size_t most,
               const std::function<bool(const Deadline&)>& take);

 private:
  void SetFloor(std::string key);

  const RecordKind kind_;
  std::string floor_;
  std::atomic<Time> earliest_ = Time();  // The floor's time.
};

}  // namespace ladder::detail
