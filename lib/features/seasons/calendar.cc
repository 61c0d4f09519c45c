#include "features/seasons/calendar.h"

#include <algorithm>

#include "base/error.h"
#include "board/board_options.h"
#include "board/deadline_queue.h"

namespace ladder::detail {
namespace {

namespace chrono = std::chrono;

// The first moment at which the zone's clocks show this time or a later one.
Time MomentOf(const ZoneRules& zone, chrono::seconds local) {
  std::size_t i = 0;
  while (i + 1 < zone.size() && local.count() - zone[i].offset >= zone[i + 1].since) ++i;
  const int64_t moment = local.count() - zone[i].offset;
  return Time(chrono::seconds(i > 0 ? std::max(moment, zone[i].since) : moment));
}

Time BoundaryOf(const Schedule& schedule, const ZoneRules& zone, int64_t period) {
  const int64_t units = period * schedule.every;
  chrono::sys_days day = chrono::sys_days(schedule.from) + chrono::days(units);
  if (schedule.unit == Schedule::Unit::kMonths) {
    const chrono::year_month_day date = schedule.from + chrono::months(units);
    day = date.ok() ? chrono::sys_days(date)
                    : chrono::sys_days(date.year() / date.month() / chrono::last);
  }
  return MomentOf(zone, day.time_since_epoch() + schedule.time_of_day);
}

}  // namespace

void ValidateSchedule(const Schedule& schedule) {
  const auto refuse = [](const std::string& why) {
    Fail(Code::kInvalidArgument, "a schedule " + why);
  };
  if (schedule.unit > Schedule::Unit::kMonths) refuse("is manual, in days or in months");
  const uint32_t most = schedule.unit == Schedule::Unit::kMonths ? 1200 : kLongestWait.count();
  if (schedule.every < 1 || schedule.every > most) {
    refuse("has a period of 1 day to 100 years, and `every` is " + std::to_string(schedule.every));
  }
  const int year = static_cast<int>(schedule.from.year());
  if (!schedule.from.ok() || year < 1970 || year > 9999) {
    refuse("starts on a real date in the years 1970 to 9999");
  }
  if (schedule.time_of_day.count() < 0 || schedule.time_of_day >= chrono::days(1)) {
    refuse("has a time of day from 00:00 to 23:59");
  }
  ValidateName(schedule.zone, "a time zone's name");
}

Period PeriodAt(const Schedule& schedule, const ZoneRules& zone, Time now) {
  if (schedule.unit == Schedule::Unit::kManual) return {now, std::nullopt};
  const Time::duration elapsed = now - chrono::sys_days(schedule.from);
  const int64_t units = schedule.unit == Schedule::Unit::kMonths
                            ? chrono::floor<chrono::months>(elapsed).count()
                            : chrono::floor<chrono::days>(elapsed).count();
  // The guess ignores the zone, the time of day and the lengths of months.
  int64_t period = std::max<int64_t>(0, units / schedule.every);
  while (period > 0 && BoundaryOf(schedule, zone, period) > now) --period;
  while (BoundaryOf(schedule, zone, period + 1) <= now) ++period;
  return {std::min(now, BoundaryOf(schedule, zone, period)),
          BoundaryOf(schedule, zone, period + 1)};
}

}  // namespace ladder::detail
