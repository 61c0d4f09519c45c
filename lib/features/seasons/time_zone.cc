#include "features/seasons/time_zone.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <vector>

#include "base/error.h"
#include "format/bytes.h"

namespace ladder::detail {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kZoneDaySeconds = 86'400;
constexpr int64_t kZoneHourSeconds = 3'600;
constexpr chrono::year kZoneHorizonYear{2200};
constexpr int64_t kZoneHorizon =
    chrono::sys_seconds(chrono::sys_days(kZoneHorizonYear / 1 / 1)).time_since_epoch().count();
// An offset is stored in at most 10 bytes.
constexpr std::size_t kMostZoneOffsets = kMaxZoneRulesBytes / 10;
constexpr std::size_t kLongestZoneFile = 1 << 20;

// Takes changes in order of time. Of those at one moment, or before 1970, the last holds.
void AddZoneChange(ZoneRules& rules, ZoneOffset change) {
  if (change.since >= kZoneHorizon) return;
  change.since = std::max<int64_t>(change.since, 0);
  while (!rules.empty() && rules.back().since >= change.since) rules.pop_back();
  if (rules.empty() || rules.back().offset != change.offset) rules.push_back(change);
}

// A file's last line, such as "WET0WEST,M3.5.0/1,M10.5.0", in the syntax of POSIX's TZ variable. It
// gives the changes after the last one that the file lists.
class ZoneFooter {
 public:
  ZoneFooter(std::string_view text, const ByteReader& file) : rest_(text), file_(file) {
    SkipAbbreviation();
    standard_ = -Seconds();
    if (rest_.empty()) return;
    SkipAbbreviation();
    const int64_t summer = rest_.starts_with(',') ? standard_ + kZoneHourSeconds : -Seconds();
    changes_ = {ReadChange(standard_, summer), ReadChange(summer, standard_)};
    file_.Require(rest_.empty());
  }

  void AddChangesAfter(int64_t last, ZoneRules& rules) const {
    if (changes_.empty() && last == INT64_MIN) rules = {{0, standard_}};
    const chrono::sys_days last_day(
        chrono::days(std::clamp<int64_t>(last, 0, kZoneHorizon) / kZoneDaySeconds));
    // A change's time of day can carry it into the year before or after its own.
    chrono::year year = chrono::year_month_day(last_day).year() - chrono::years(1);
    for (; !changes_.empty() && year <= kZoneHorizonYear; ++year) {
      std::array both = {changes_[0].In(year), changes_[1].In(year)};
      if (both[1].since < both[0].since) std::swap(both[0], both[1]);
      for (const ZoneOffset& change : both) {
        if (change.since > last) AddZoneChange(rules, change);
      }
    }
  }

 private:
  struct YearlyChange {
    unsigned month = 0;  // If 0, `day` counts the days of the year from 0.
    unsigned week = 0;   // 5 is the last.
    unsigned day = 0;
    bool skips_leap_day = false;
    int64_t seconds = 0;  // From that day's midnight in UTC.
    int64_t offset = 0;

    ZoneOffset In(chrono::year year) const {
      chrono::sys_days date;
      if (month == 0) {
        const bool shifted = skips_leap_day && year.is_leap() && day >= 31 + 28;
        date = chrono::sys_days(year / 1 / 1) + chrono::days(day + (shifted ? 1 : 0));
      } else if (week == 5) {
        date = year / chrono::month(month) / chrono::weekday(day)[chrono::last];
      } else {
        date = year / chrono::month(month) / chrono::weekday(day)[week];
      }
      return {date.time_since_epoch().count() * kZoneDaySeconds + seconds, offset};
    }
  };

  bool Take(char mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  unsigned Number(unsigned least, unsigned most) {
    unsigned number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    file_.Require(error == std::errc() && number >= least && number <= most);
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  // [+|-]hours[:minutes[:seconds]]
  int64_t Seconds() {
    const bool negative = !Take('+') && Take('-');
    int64_t seconds = Number(0, 167) * kZoneHourSeconds;
    if (Take(':')) seconds += Number(0, 59) * 60;
    if (Take(':')) seconds += Number(0, 59);
    return negative ? -seconds : seconds;
  }

  void SkipAbbreviation() {
    const std::size_t end = Take('<') ? rest_.find('>') : rest_.find_first_of("+-,0123456789");
    file_.Require(end != 0 && end != std::string_view::npos);
    rest_.remove_prefix(end);
    Take('>');
  }

  // ,Mmonth.week.weekday or ,Jday or ,day and then perhaps /time
  YearlyChange ReadChange(int64_t offset_before, int64_t offset) {
    YearlyChange change{.offset = offset};
    file_.Require(Take(','));
    if (Take('M')) {
      change.month = Number(1, 12);
      file_.Require(Take('.'));
      change.week = Number(1, 5);
      file_.Require(Take('.'));
      change.day = Number(0, 6);
    } else {
      change.skips_leap_day = Take('J');
      change.day = change.skips_leap_day ? Number(1, 365) - 1 : Number(0, 365);
    }
    change.seconds = (Take('/') ? Seconds() : 2 * kZoneHourSeconds) - offset_before;
    return change;
  }

  std::string_view rest_;
  const ByteReader& file_;
  int64_t standard_ = 0;
  std::vector<YearlyChange> changes_;  // None, or to summer time and back.
};

int64_t SignedBigEndian(std::string_view bytes) {
  return static_cast<int64_t>(PaddedWord(bytes)) >> (64 - 8 * bytes.size());
}

// A header and the parts of its data that bear on offsets.
struct ZoneFileBlock {
  bool is_version_1 = false;
  std::size_t time_bytes = 0;
  std::string_view times;
  std::string_view type_of_each_time;
  std::string_view types;
};
constexpr std::size_t kZoneTypeBytes = 6;

ZoneFileBlock ReadZoneFileBlock(ByteReader& in, std::size_t time_bytes) {
  in.Require(in.Bytes(4) == "TZif");
  const bool is_version_1 = in.Bytes(16)[0] == '\0';
  std::array<uint64_t, 6> counts{};
  for (uint64_t& count : counts) count = PaddedWord(in.Bytes(4)) >> 32;
  const auto [ut_flags, standard_flags, leap_seconds, times, types, name_bytes] = counts;
  // The times of a file with leap seconds are not Unix times.
  in.Require(leap_seconds == 0);
  const ZoneFileBlock block{is_version_1, time_bytes, in.Bytes(times * time_bytes), in.Bytes(times),
                            in.Bytes(types * kZoneTypeBytes)};
  in.Bytes(name_bytes + standard_flags + ut_flags);
  return block;
}

// This keeps out paths, and the names that stand for whatever zone this machine is in.
bool LooksLikeZoneName(std::string_view name) {
  constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const auto is_allowed = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '/' ||
           c == '_' || c == '+' || c == '-';
  };
  return name.find_first_of(kLetters) == 0 && std::ranges::all_of(name, is_allowed);
}

// Empty if there is no such file.
std::string ReadZoneFile(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  std::string bytes;
  for (std::array<char, 4096> chunk; file && bytes.size() < kLongestZoneFile;) {
    const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get());
    bytes.append(chunk.data(), size);
    if (size < chunk.size()) break;
  }
  if (file && std::ferror(file.get()) == 0) return bytes;
  const int error = errno;
  if (error == ENOENT || error == ENOTDIR || error == EISDIR) return {};
  Fail(Code::kInvalidArgument, "could not read the time zone file " + Printable(path) + ": " +
                                   std::generic_category().message(error));
}

}  // namespace

ZoneRules ParseZoneFile(std::string_view bytes) {
  ByteReader in(bytes, "a time zone file");
  ZoneFileBlock block = ReadZoneFileBlock(in, 4);
  // Version 2 repeats the data with wider times, and adds the footer.
  const bool has_footer = !block.is_version_1;
  if (has_footer) block = ReadZoneFileBlock(in, 8);
  const auto offset_of = [&](uint8_t type) {
    in.Require(type < block.types.size() / kZoneTypeBytes);
    return SignedBigEndian(block.types.substr(type * kZoneTypeBytes, 4));
  };

  ZoneRules rules = {{0, offset_of(0)}};
  int64_t last = INT64_MIN;
  for (std::size_t i = 0; i < block.type_of_each_time.size(); ++i) {
    const int64_t time =
        SignedBigEndian(block.times.substr(i * block.time_bytes, block.time_bytes));
    in.Require(i == 0 || time > last);
    last = time;
    AddZoneChange(rules, {time, offset_of(block.type_of_each_time[i])});
  }
  if (has_footer) {
    in.Require(in.Byte() == '\n');
    const std::string_view rest = in.Rest();
    const std::size_t end = rest.find('\n');
    in.Require(end != std::string_view::npos);
    if (end > 0) ZoneFooter(rest.substr(0, end), in).AddChangesAfter(last, rules);
  }
  in.Require(rules.size() <= kMostZoneOffsets);
  for (const ZoneOffset& rule : rules) in.Require(std::abs(rule.offset) <= kZoneDaySeconds);
  return rules;
}

ZoneRules LoadZone(const std::string& name) {
  if (name == "UTC") return {{0, 0}};
  const char* folder = std::getenv("TZDIR");
  if (folder == nullptr || *folder == '\0') folder = "/usr/share/zoneinfo";
  const std::string path = folder + ('/' + name);
  const std::string bytes = LooksLikeZoneName(name) ? ReadZoneFile(path) : "";
  if (bytes.empty()) {
    Fail(Code::kInvalidArgument, "this machine knows no time zone " + Quote(name) +
                                     "; use an IANA name such as America/New_York");
  }
  try {
    return ParseZoneFile(bytes);
  } catch (const Error&) {
    // kDamaged would send the caller to repair the store.
    Fail(Code::kInvalidArgument,
         "the time zone file " + Printable(path) + " is damaged or counts leap seconds");
  }
}

}  // namespace ladder::detail
