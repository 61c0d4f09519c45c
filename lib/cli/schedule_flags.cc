#include "cli/schedule_flags.h"

#include <array>
#include <charconv>
#include <ctime>
#include <utility>

#include "cli/text.h"

namespace ladder::cli {
namespace {

namespace chrono = std::chrono;

// A count, and what follows it.
std::optional<std::pair<uint32_t, std::string>> SplitCount(const std::string& text) {
  const std::string folded = FoldName(text);
  uint32_t count = 0;
  const auto [end, error] = std::from_chars(folded.data(), folded.data() + folded.size(), count);
  if (error != std::errc()) return std::nullopt;
  return std::pair(count, std::string(Trim(end)));
}

Result<std::tm> ReadCalendarFlag(const Arguments& arguments, const std::string& flag,
                                 const char* pattern, const std::string& example) {
  const std::string text(Trim(arguments.Text(flag)));
  std::tm fields{};
  const char* end = strptime(text.c_str(), pattern, &fields);
  if (end == text.c_str() + text.size()) return fields;
  return Invalid(flag + " must look like " + example + ", not " + Quote(text));
}

Result<Schedule> ReadPeriod(const Arguments& arguments) {
  const std::string word = FoldName(arguments.Text("--every"));
  if (word == "manual" || !arguments.Has("--every")) return Schedule();
  if (word == "day" || word == "daily") return Schedule::Daily();
  if (word == "week" || word == "weekly") return Schedule::Weekly();
  if (word == "month" || word == "monthly") return Schedule::Monthly();
  const auto days = SplitCount(word);
  if (!days || (days->second != "d" && days->second != "days")) {
    return Invalid(
        "--every must be day, week, month, a number of days such as 21d, or manual, not " +
        Quote(arguments.Text("--every")));
  }
  if (days->first > 1 && !arguments.Has("--from")) {
    return Invalid("--every " + word + " needs --from, the date on which a season starts");
  }
  Schedule schedule = Schedule::Daily();
  schedule.every = days->first;
  return schedule;
}

Result<Schedule> ReadSchedule(const Arguments& arguments) {
  Result<Schedule> schedule = ReadPeriod(arguments);
  if (!schedule.ok()) return schedule;
  for (const char* flag : {"--from", "--at", "--zone"}) {
    if (schedule->unit != Schedule::Unit::kManual || !arguments.Has(flag)) continue;
    return Invalid(std::string(flag) + " needs a schedule: give --every too");
  }
  if (arguments.Has("--zone")) schedule->zone = Trim(arguments.Text("--zone"));
  if (arguments.Has("--from")) {
    const Result<std::tm> date = ReadCalendarFlag(arguments, "--from", "%Y-%m-%d", "2026-01-05");
    if (!date.ok()) return date.status();
    schedule->from = chrono::year(1900 + date->tm_year) / (date->tm_mon + 1) / date->tm_mday;
  }
  if (arguments.Has("--at")) {
    const Result<std::tm> time = ReadCalendarFlag(arguments, "--at", "%H:%M", "04:30");
    if (!time.ok()) return time.status();
    schedule->time_of_day = chrono::hours(time->tm_hour) + chrono::minutes(time->tm_min);
  }
  return schedule;
}

}  // namespace

std::vector<Parameter> ScheduleParameters() {
  return {{"--every", "day, week, month, a number of days such as 21d, or manual (default)",
           Count::kOptional, "PERIOD"},
          {"--from", "A date on which a season starts (default: a Monday, or a month's first)",
           Count::kOptional, "DATE"},
          {"--at", "The local time at which seasons change (default: 00:00)", Count::kOptional,
           "HH:MM"},
          {"--zone", "An IANA time zone, such as Europe/Berlin (default: UTC)", Count::kOptional,
           "NAME"},
          {"--grace", "How long an ended season takes writes that name it, such as 10m",
           Count::kOptional, "DURATION"},
          {"--keep", "Drop a paid season once N later ones have ended (default: keep all)",
           Count::kOptional, "N"},
          {"--drop-unpaid", "Let --keep drop seasons that were never paid out", Count::kOptional}};
}

Result<SeriesOptions> ReadScheduleFlags(const Arguments& arguments) {
  const Result<Schedule> schedule = ReadSchedule(arguments);
  if (!schedule.ok()) return schedule.status();
  const Result<chrono::milliseconds> grace = ReadDuration(arguments, "--grace", {});
  if (!grace.ok()) return grace.status();
  SeriesOptions options{
      .schedule = *schedule, .grace = *grace, .drop_unpaid = arguments.Has("--drop-unpaid")};
  if (!arguments.Has("--keep")) {
    if (options.drop_unpaid) return Invalid("--drop-unpaid needs --keep");
    return options;
  }
  const Result<uint64_t> keep = arguments.WholeNumber("--keep", 0);
  if (!keep.ok()) return keep.status();
  if (*keep > UINT32_MAX) return Invalid("--keep is at most " + std::to_string(UINT32_MAX));
  options.keep = static_cast<uint32_t>(*keep);
  return options;
}

Result<chrono::milliseconds> ReadDuration(const Arguments& arguments, std::string_view flag,
                                          chrono::milliseconds otherwise) {
  if (!arguments.Has(flag)) return otherwise;
  constexpr std::array<std::pair<std::string_view, chrono::milliseconds>, 4> kUnits = {
      {{"s", chrono::seconds(1)},
       {"m", chrono::minutes(1)},
       {"h", chrono::hours(1)},
       {"d", chrono::days(1)}}};
  const auto count = SplitCount(arguments.Text(flag));
  for (const auto& [letter, unit] : kUnits) {
    if (count && count->second == letter) return unit * count->first;
  }
  return Invalid(std::string(flag) +
                 " must be a whole number and a unit, such as 90s, 15m, 2h or 7d, not " +
                 Quote(arguments.Text(flag)));
}

std::string TimeText(std::optional<Time> time) {
  if (!time) return "";
  const std::time_t seconds = chrono::floor<chrono::seconds>(*time).time_since_epoch().count();
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &fields)};
}

std::string StateWord(SeasonState state) {
  constexpr std::array<const char*, 5> kWords = {"open", "grace", "closed", "sealed", "paid"};
  return kWords.at(static_cast<std::size_t>(state));
}

}  // namespace ladder::cli
