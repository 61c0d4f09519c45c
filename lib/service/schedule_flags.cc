#include "service/schedule_flags.h"

#include <array>
#include <ctime>

#include "service/errors.h"
#include "service/text.h"

namespace ladder::service {
namespace {

namespace chrono = std::chrono;

std::tm ReadCalendarFlag(const Arguments& arguments, const std::string& flag, const char* pattern,
                         const std::string& example) {
  const std::string text(Trim(arguments.Text(flag)));
  std::tm fields{};
  const char* end = strptime(text.c_str(), pattern, &fields);
  if (end == text.c_str() + text.size()) return fields;
  FailInvalid(flag + " must look like " + example + ", not " + Quote(text));
}

Schedule ReadPeriod(const Arguments& arguments) {
  const std::string word = FoldName(arguments.Text("--every"));
  if (word == "manual" || !arguments.Has("--every")) return Schedule();
  if (word == "day" || word == "daily") return Schedule::Daily();
  if (word == "week" || word == "weekly") return Schedule::Weekly();
  if (word == "month" || word == "monthly") return Schedule::Monthly();
  const auto days = SplitCount(word);
  if (!days || (days->second != "d" && days->second != "days")) {
    FailInvalid("--every must be day, week, month, a number of days such as 21d, or manual, not " +
                Quote(arguments.Text("--every")));
  }
  if (days->first > 1 && !arguments.Has("--from")) {
    FailInvalid("--every " + word + " needs --from, the date on which a season starts");
  }
  Schedule schedule = Schedule::Daily();
  schedule.every = days->first;
  return schedule;
}

Schedule ReadSchedule(const Arguments& arguments) {
  Schedule schedule = ReadPeriod(arguments);
  for (const char* flag : {"--from", "--at", "--zone"}) {
    if (schedule.unit != Schedule::Unit::kManual || !arguments.Has(flag)) continue;
    FailInvalid(std::string(flag) + " needs a schedule: give --every too");
  }
  if (arguments.Has("--zone")) schedule.zone = Trim(arguments.Text("--zone"));
  if (arguments.Has("--from")) {
    const std::tm date = ReadCalendarFlag(arguments, "--from", "%Y-%m-%d", "2026-01-05");
    schedule.from = chrono::year(1900 + date.tm_year) / (date.tm_mon + 1) / date.tm_mday;
  }
  if (arguments.Has("--at")) {
    const std::tm time = ReadCalendarFlag(arguments, "--at", "%H:%M", "04:30");
    schedule.time_of_day = chrono::hours(time.tm_hour) + chrono::minutes(time.tm_min);
  }
  return schedule;
}

}  // namespace

std::vector<Parameter> WithScheduleFlags(std::vector<Parameter> parameters) {
  const Type text = {Type::kText};
  parameters.insert(
      parameters.end(),
      {{"--every", text, "day, week, month, a number of days such as 21d, or manual (default)",
        "PERIOD"},
       {"--from", text, "A date on which a season starts (default: a Monday, or a month's first)",
        "DATE"},
       {"--at", text, "The local time at which seasons change (default: 00:00)", "HH:MM"},
       {"--zone", text, "An IANA time zone, such as Europe/Berlin (default: UTC)", "NAME"},
       {"--grace",
        {Type::kDuration},
        "How long an ended season takes writes that name it, such as 10m",
        "DURATION"},
       {"--keep",
        {Type::kCount, 0, UINT32_MAX},
        "Drop a paid season once N later ones have ended (default: keep all)",
        "N"},
       Flag("--drop-unpaid", "Let --keep drop seasons that were never paid out")});
  return parameters;
}

SeriesOptions ReadScheduleFlags(const Arguments& arguments) {
  SeriesOptions options{
      .schedule = ReadSchedule(arguments),
      .grace = arguments.Get<chrono::milliseconds>("--grace").value_or(chrono::seconds(0)),
      .keep = arguments.Get<uint32_t>("--keep"),
      .drop_unpaid = arguments.Has("--drop-unpaid")};
  if (options.drop_unpaid && !options.keep) FailInvalid("--drop-unpaid needs --keep");
  return options;
}

std::string TimeText(std::optional<Time> time) {
  if (!time) return "";
  const std::time_t seconds = chrono::floor<chrono::seconds>(*time).time_since_epoch().count();
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &fields)};
}

std::string ExactTimeText(Time time) {
  std::string text = TimeText(time);
  const auto fraction = time - chrono::floor<chrono::seconds>(time);
  return text.insert(text.size() - 1, '.' + std::to_string(1000 + fraction.count()).substr(1));
}

Time ParseTime(const std::string& flag, std::string_view text, Time now) {
  std::string rest = FoldName(text);
  if (rest.ends_with("ago")) rest.resize(rest.size() - 3);
  if (const auto span = SplitCount(rest); span && span->second.size() == 1) {
    Arguments read;
    read.Add({flag, {Type::kDuration}, ""}, rest);
    return now - *read.Get<chrono::milliseconds>(flag);
  }
  rest = Trim(text);
  for (char& letter : rest)
    letter = letter == 'T' || letter == 't' ? ' ' : letter == 'z' ? 'Z' : letter;
  std::tm fields{};
  const char* at = strptime(rest.c_str(), "%Y-%m-%d %H:%M", &fields);
  if (at != nullptr && *at == ':') at = strptime(at, ":%S", &fields);
  chrono::milliseconds fraction{0};
  if (at != nullptr && *at == '.') {
    for (int unit = 100; *++at >= '0' && *at <= '9'; unit /= 10)
      fraction += chrono::milliseconds((*at - '0') * unit);
  }
  if (at == rest.c_str() + rest.size()) {
    FailInvalid(flag + " " + Quote(text) +
                " does not say its time zone: add Z for UTC, or an offset such as +02:00");
  }
  const chrono::year_month_day date =
      chrono::year(1900 + fields.tm_year) / (fields.tm_mon + 1) / fields.tm_mday;
  if (at == nullptr || strptime(at, " %z", &fields) != rest.c_str() + rest.size() || !date.ok()) {
    FailInvalid(
        flag +
        " must be a time such as 2026-03-08T17:30:00Z, or a span before now such as 90m, not " +
        Quote(text));
  }
  return chrono::sys_days(date) + chrono::hours(fields.tm_hour) + chrono::minutes(fields.tm_min) +
         chrono::seconds(fields.tm_sec - fields.tm_gmtoff) + fraction;
}

std::string StateWord(SeasonState state) {
  constexpr std::array<const char*, 5> kWords = {"open", "grace", "closed", "sealed", "paid"};
  return kWords.at(static_cast<std::size_t>(state));
}

}  // namespace ladder::service
