#include "board/alarms.h"

#include <algorithm>

#include "board/catalog.h"

namespace ladder::detail {

void Alarms::Move(StoreTxn& txn, std::string_view name, BoardRecord& board,
                  std::optional<Time> time) {
  if (board.alarm) queue_.Remove(txn, *board.alarm, name);
  board.alarm = time;
  if (time) queue_.Add(txn, *time, name);
}

void Alarms::SetBy(StoreTxn& txn, std::string_view name, BoardRecord& board, Time time) {
  if (time < board.alarm.value_or(Time::max())) Move(txn, name, board, time);
}

void Alarms::Bring(StoreTxn& txn, const BoardCell& board, Time time) {
  BoardRecord record = *PeekBoard(txn, board.name);
  Move(txn, board.name, record, time);
  WriteBoard(txn, board.name, record);
}

bool Alarms::RingNext(StoreTxn& txn) {
  // A replica takes one slice for each entry of its log, and all replicas must take the same.
  constexpr std::size_t kUnitsOfAReplica = 1024;
  const bool is_follower = txn.core().timekeeper().is_follower();
  return queue_.TakeDue(txn, txn.now(), 1, [&](const Deadline& due) {
    const Status rung = Guard([&] {
      txn.Atomically([&] {
        Ring(txn, due.subject, is_follower ? kUnitsOfAReplica : txn.tuning().step_units);
      });
    });
    // As with a deadline, repair puts back the alarm of a damaged board.
    if (rung.code() != Code::kDamaged || is_follower) Check(rung);
    if (!rung.ok()) txn.core().engine().logger().NoteBackgroundError("ringing an alarm", rung);
    return false;
  });
}

bool Alarms::Ring(StoreTxn& txn, std::string_view name, std::size_t units) {
  std::optional<BoardRecord> record = CurrentBoard(txn, name);
  const Time now = txn.now();
  if (!record || record->alarm.value_or(Time::max()) > now) return false;
  const bool is_follower = txn.core().timekeeper().is_follower();
  Time next = Time::max();
  bool is_behind = true;
  if (txn.IsLocked(RecordKind::kBoard, name) && !is_follower) {
    // Waiting for the lock would hold up the alarms behind this one.
    next = now + std::chrono::seconds(1);
  } else {
    txn.RequireUnlocked(RecordKind::kBoard, name);
    const std::shared_ptr<BoardCell> board = FindBoard(txn, name);
    for (const auto& feature : txn.features()) {
      if (txn.PeekState(*board).trees.entries)
        next = std::min(next, feature->Ring(txn, *board, units));
    }
    record = PeekBoard(txn, name);
    if (!record) return true;
    is_behind = next <= now;
    if (is_behind) next = now + std::chrono::milliseconds(is_follower ? 1 : 0);
  }
  record->is_behind = is_behind;
  Move(txn, name, *record, next != Time::max() ? std::optional(next) : std::nullopt);
  WriteBoard(txn, name, *record);
  return true;
}

}  // namespace ladder::detail
