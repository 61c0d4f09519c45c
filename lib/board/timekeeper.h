// All that time does to a store is done by commits that meet deadlines, before any later write.
// Everything else looks only at stored state. So a clock that steps back undoes nothing, and the
// same writes at the same times give the same store.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "base/worker.h"
#include "board/deadline_queue.h"
#include "engine/engine.h"

namespace ladder::detail {

class Timekeeper {
 public:
  // Also catches up in the background, unless the engine's tuning turns that off. A store that has
  // joined a log is a follower in any case.
  Timekeeper(Engine& engine, std::function<Time()> clock, bool follower);

  // Then only the log's entries meet deadlines, and the time is that of the last one.
  bool is_follower() const { return log_time_.load() != kNoLog; }
  void SetLogTime(Time time) { log_time_ = time; }
  // No later than the first that is to come.
  std::optional<Time> NextDeadline();

  Engine& engine() const { return engine_; }
  // Fails with kInvalidArgument for a time outside the years 1970 to 9999.
  Time ReadClock() const;
  Time Now() const { return is_follower() ? log_time_.load() : ReadClock(); }
  bool HasPassed(Time time) const { return time != Time::max() && time <= Now(); }

  // Commits what is due. It takes two loads if nothing is scheduled.
  void CatchUp() {
    if (!deadlines_.IsKnownEmpty() || !request_expiries_.IsKnownEmpty()) CommitWhatIsDue(kLeeway);
  }
  // The same before a read, which goes on even if the store cannot write.
  void TryCatchUp();
  void Stop();

  DeadlineQueue& deadlines() { return deadlines_; }
  DeadlineQueue& request_expiries() { return request_expiries_; }

 private:
  // An expired request id is ignored anyway, so writers leave it to the background for this long.
  static constexpr std::chrono::seconds kLeeway{60};

  static constexpr Time kNoLog = Time::min();

  void CommitWhatIsDue(std::chrono::seconds leeway);

  Engine& engine_;
  const std::function<Time()> clock_;
  std::atomic<Time> log_time_ = kNoLog;
  DeadlineQueue deadlines_{RecordKind::kDeadline};
  DeadlineQueue request_expiries_{RecordKind::kRequestExpiry};
  std::atomic<bool> stopping_ = false;
  Worker worker_{"ladder-time"};
};

// One commit and its time, which is asked of the clock only if something depends on it.
class TimedCommit {
 public:
  TimedCommit(Timekeeper& timekeeper, WriteTxn& txn, std::optional<Time> now = std::nullopt)
      : timekeeper_(timekeeper), txn_(txn), now_(now) {}

  Engine& engine() const { return timekeeper_.engine(); }
  Timekeeper& timekeeper() const { return timekeeper_; }
  WriteTxn& txn() const { return txn_; }
  Time now() {
    if (!now_) now_ = timekeeper_.Now();
    return *now_;
  }

  // Writes the board's record, with its deadline moved.
  void Reschedule(std::string_view name, BoardRecord& board, std::optional<Time> deadline);

 private:
  Timekeeper& timekeeper_;
  WriteTxn& txn_;
  std::optional<Time> now_;
};

// Meets some of the deadlines that have come, and says whether there were any.
bool MeetDeadlines(TimedCommit& commit);

}  // namespace ladder::detail
