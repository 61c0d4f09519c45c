#include "board/deadline_queue.h"

#include <algorithm>

namespace ladder::detail {

void DeadlineQueue::Add(WriteTxn& txn, Time time, std::string_view subject) {
  txn.SetFlag(DeadlineKey(kind_, time, subject), true);
  earliest_ = std::min(earliest_.load(), time);
}

void DeadlineQueue::Remove(WriteTxn& txn, Time time, std::string_view subject) const {
  txn.SetFlag(DeadlineKey(kind_, time, subject), false);
}

std::vector<Deadline> DeadlineQueue::TakeDue(WriteTxn& txn, Time now, std::size_t most) {
  std::vector<Deadline> due;
  if (!MayHaveDue(now)) return due;
  const std::optional<std::string> first =
      txn.FirstPossibleKey({DeadlineKey(kind_, earliest_), PrefixRange(RecordKey(kind_)).end});
  earliest_ = first ? DecodeDeadlineKey(*first).time : Time::max();
  if (!MayHaveDue(now)) return due;
  txn.ScanRecords({*first, DeadlineKey(kind_, now + std::chrono::milliseconds(1))},
                  [&](std::string_view key, std::string_view /*value*/) {
                    due.push_back(DecodeDeadlineKey(key));
                    return due.size() < most;
                  });
  for (const Deadline& taken : due) Remove(txn, taken.time, taken.subject);
  return due;
}

}  // namespace ladder::detail
