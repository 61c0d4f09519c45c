// A durable queue of things to do at certain times.
#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>
#include <vector>

#include "engine/draft.h"
#include "format/live_records.h"

namespace ladder::detail {

// In memory it keeps only a time before which it has nothing. That spares callers the scan, and
// scans the tombstones at the queue's head. It never decides what is done.
class Agenda {
 public:
  explicit Agenda(RecordKind kind) : kind_(kind) {}

  Time earliest() const { return earliest_; }
  bool IsKnownEmpty() const { return earliest_.load() == Time::max(); }
  bool MayHaveDue(Time now) const { return earliest_.load() <= now; }

  // Within a commit, after records were written past this class.
  void ForgetEarliest() { earliest_ = Time(); }

  void Add(Draft& draft, Time time, std::string_view subject);
  void Remove(Draft& draft, Time time, std::string_view subject) const;
  // Removes and gives the earliest of those at or before `now`.
  std::vector<Appointment> TakeDue(Draft& draft, Time now, std::size_t most);

 private:
  const RecordKind kind_;
  std::atomic<Time> earliest_ = Time();  // Changes only within a commit.
};

}  // namespace ladder::detail
