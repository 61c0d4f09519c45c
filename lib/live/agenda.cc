#include "live/agenda.h"

#include <algorithm>

namespace ladder::detail {

void Agenda::Add(Draft& draft, Time time, std::string_view subject) {
  draft.SetFlag(AgendaKey(kind_, time, subject), true);
  earliest_ = std::min(earliest_.load(), time);
}

void Agenda::Remove(Draft& draft, Time time, std::string_view subject) const {
  draft.SetFlag(AgendaKey(kind_, time, subject), false);
}

std::vector<Appointment> Agenda::TakeDue(Draft& draft, Time now, std::size_t most) {
  std::vector<Appointment> due;
  if (!MayHaveDue(now)) return due;
  const std::optional<std::string> first =
      draft.FirstPossibleKey({AgendaKey(kind_, earliest_), PrefixRange(RecordKey(kind_)).end});
  earliest_ = first ? DecodeAgendaKey(*first).time : Time::max();
  if (!MayHaveDue(now)) return due;
  draft.ScanRecords({*first, AgendaKey(kind_, now + std::chrono::milliseconds(1))},
                    [&](std::string_view key, std::string_view /*value*/) {
                      due.push_back(DecodeAgendaKey(key));
                      return due.size() < most;
                    });
  for (const Appointment& taken : due) Remove(draft, taken.time, taken.subject);
  return due;
}

}  // namespace ladder::detail
