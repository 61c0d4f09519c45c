// Work that time makes due on a board, and that may be too much for one commit.
#pragma once

#include <string_view>

#include "board/deadline_queue.h"
#include "board/store_txn.h"

namespace ladder::detail {

// A board has at most one alarm. When it rings, each feature does a slice of its work and names its
// next time. Unlike a deadline, no write waits for it: a feature that needs one member to be up to
// date sees to that itself. Boards with more to do take turns.
class Alarms {
 public:
  // Makes it ring at `time` at the latest. After the first, the caller writes the record.
  void SetBy(StoreTxn& txn, std::string_view name, BoardRecord& board, Time time);
  void SetBy(StoreTxn& txn, const BoardCell& board, Time time) {
    if (time < txn.PeekState(board).alarm) Bring(txn, board, time);
  }
  // With nullopt it takes the alarm away. The caller writes the record.
  void Move(StoreTxn& txn, std::string_view name, BoardRecord& board, std::optional<Time> time);

  // One slice, of the earliest alarm that is due or of this board's. Each says whether it was due.
  bool RingNext(StoreTxn& txn);
  bool Ring(StoreTxn& txn, std::string_view name, std::size_t units);

  DeadlineQueue& queue() { return queue_; }

 private:
  void Bring(StoreTxn& txn, const BoardCell& board, Time time);

  DeadlineQueue queue_{RecordKind::kAlarm};
};

// For a side tree that is ordered by time.
inline uint64_t WordOfTime(Time time) { return time.time_since_epoch().count() ^ kMiddleWord; }
inline Time TimeOfWord(uint64_t word) {
  return Time(std::chrono::milliseconds(static_cast<int64_t>(word ^ kMiddleWord)));
}

// The first multiple of `step` since 1970 that is not before `time`.
inline Time RoundUp(Time time, std::chrono::milliseconds step) {
  return Time((time.time_since_epoch() + step - std::chrono::milliseconds(1)) / step * step);
}

}  // namespace ladder::detail
