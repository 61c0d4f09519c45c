// A store's clock, and the meeting of its boards' deadlines and alarms.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>

#include "base/worker.h"
#include "board/alarms.h"
#include "board/deadline_queue.h"
#include "board/store_txn.h"

namespace ladder::detail {

// Time changes a store only through commits that meet deadlines. Everything else looks at stored
// state, so a clock that steps back undoes nothing.
//
// Any number of deadlines can fall due at once. The background thread meets them in small commits,
// and a write meets those of the boards that it uses. So no write waits for the rest, and none sees
// a board from before its deadline.
class Timekeeper {
 public:
  Timekeeper(StoreCore& core, std::function<Time()> clock);
  ~Timekeeper() { Stop(); }
  Timekeeper(const Timekeeper&) = delete;
  Timekeeper& operator=(const Timekeeper&) = delete;

  // The background thread, unless the tuning turns that off.
  void Start();
  void Stop();
  bool is_started() const { return started_; }
  // Background work looks at this between its commits.
  bool stopping() const { return stopping_; }

  // Then only the log's entries meet deadlines, and the time is that of the last one.
  bool is_follower() const { return log_time_.load() != kNoLog; }
  void SetLogTime(Time time) { log_time_ = time; }

  // Fails with kInvalidArgument for a time outside the years 1970 to 9999.
  Time ReadClock() const;
  Time Now() const { return is_follower() ? log_time_.load() : ReadClock(); }
  bool HasPassed(Time time) const { return time != Time::max() && time <= Now(); }
  // `now` without the jumps ahead that the clock has made lately, and may yet take back.
  Time Discount(Time now);

  DeadlineQueue& deadlines() { return deadlines_; }
  Alarms& alarms() { return alarms_; }
  // No later than the first deadline or alarm that is to come.
  std::optional<Time> NextDeadline();

  // Before a write or a read: meets a few of the deadlines that are due, if the store can write.
  // Gives the time for the StoreTxn. It takes one load if nothing is scheduled.
  Time CatchUp() { return deadlines_.IsKnownEmpty() ? Time::min() : CatchUpALittle(); }
  // Before a read: also commits the deadlines that `use_boards` meets, or without it all that are
  // due.
  void CatchUpOn(const std::function<void(StoreTxn&)>& use_boards);
  // Before a read of a board whose alarm has come: does the first of its work, which is often all.
  void RingFor(const BoardCell& board);
  // Until no alarm is due, or for that many commits.
  void RingAll(std::size_t most = SIZE_MAX);

 private:
  static constexpr Time kNoLog = Time::min();

  Time CatchUpALittle();
  void MeetSome(Time now);
  void MeetAll(Time now);
  void Tend();

  StoreCore& core_;
  const std::function<Time()> clock_;
  std::atomic<Time> log_time_ = kNoLog;
  DeadlineQueue deadlines_{RecordKind::kDeadline};
  Alarms alarms_;
  std::atomic<int> meeting_ = 0;  // Threads that are meeting deadlines in their order.
  std::atomic<bool> started_ = false;
  std::atomic<bool> stopping_ = false;

  Mutex mutex_{LockRank::kLeaf};
  // How far the clock is believed to be ahead of the steady clock, and when it last was.
  std::optional<std::chrono::milliseconds> lead_ LADDER_GUARDED_BY(mutex_);
  std::chrono::milliseconds last_agreed_ LADDER_GUARDED_BY(mutex_){};

  Worker worker_;
};

// Meets some of the deadlines up to the commit's time, in order, and says whether there were any.
bool MeetDeadlines(StoreTxn& txn);
// Does what the board's deadline stands for. It does not wait for a lock on the board, because that
// would hold up the deadlines behind it.
void MeetDeadline(StoreTxn& txn, std::string_view name, BoardRecord& board);

}  // namespace ladder::detail
