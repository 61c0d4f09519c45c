#include "board/deadline_queue.h"

#include <algorithm>
#include <utility>

namespace ladder::detail {

namespace {

// It accepts any key, so that a damaged one cannot block the queue.
Time TimeOfDeadlineKey(std::string_view key) {
  return Time(std::chrono::milliseconds(std::min<uint64_t>(PaddedWord(key, 1), INT64_MAX)));
}

}  // namespace

bool IsCalendarTime(Time time) {
  constexpr std::chrono::sys_days kYear10000 = std::chrono::January / 1 / 10'000;
  return time >= Time() && time < kYear10000;
}

std::string DeadlineKey(RecordKind kind, Time time, std::string_view subject) {
  std::string key = RecordKey(kind);
  PutWord(key, time.time_since_epoch().count());
  return key.append(subject);
}

void DeadlineQueue::SetFloor(std::string key) {
  earliest_ = IsRecordOf(kind_, key) ? TimeOfDeadlineKey(key) : Time::max();
  floor_ = std::move(key);
}

void DeadlineQueue::Add(WriteTxn& txn, Time time, std::string_view subject) {
  std::string key = DeadlineKey(kind_, time, subject);
  txn.SetFlag(key, true);
  if (key < floor_) SetFloor(std::move(key));
}

void DeadlineQueue::Remove(WriteTxn& txn, Time time, std::string_view subject) const {
  txn.SetFlag(DeadlineKey(kind_, time, subject), false);
}

bool DeadlineQueue::TakeDue(WriteTxn& txn, Time now, std::size_t most,
                            const std::function<bool(const Deadline&)>& take) {
  if (!MayHaveDue(now)) return false;
  const std::string end = PrefixRange(RecordKey(kind_)).end;
  SetFloor(txn.FirstPossibleKey({floor_, end}).value_or(end));
  if (!MayHaveDue(now)) return false;
  std::vector<std::string> due;
  txn.ScanRecords({floor_, DeadlineKey(kind_, now + std::chrono::milliseconds(1))},
                  [&](std::string_view key, std::string_view /*value*/) {
                    due.emplace_back(key);
                    return due.size() < most;
                  });
  for (const std::string& key : due) {
    txn.SetFlag(key, false);
    if (!take({TimeOfDeadlineKey(key), key.substr(std::min(key.size(), 1 + kWordBytes))})) break;
  }
  return !due.empty();
}

}  // namespace ladder::detail
