#include "board/board_options.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "board/deadline_queue.h"

namespace ladder::detail {
namespace {

constexpr std::array<const char*, 3> kOpNames = {"set", "best", "add"};
constexpr std::array<const char*, 4> kTiesNames = {"first", "last", "id", "id-desc"};
constexpr std::array<const char*, 4> kTypeNames = {"int", "float", "decimal", "time"};
constexpr std::array<const char*, 2> kOrderNames = {"high", "low"};
constexpr std::array<const char*, 3> kVotesNames = {"none", "per-member", "one-choice"};

template <typename Enum, std::size_t kCount>
std::string NameOf(Enum value, const std::array<const char*, kCount>& names) {
  const auto index = static_cast<std::size_t>(value);
  if (index >= kCount) {
    Fail(Code::kInvalidArgument, "a board option has the unknown value " + std::to_string(index));
  }
  return names[index];
}

std::string QuotaText(Quota quota) {
  return std::to_string(quota.amount) + (quota.is_percent ? "%" : "");
}

template <typename Item, typename Describe>
std::string ListText(const std::vector<Item>& items, const Describe& describe) {
  std::string text;
  for (const Item& item : items) text.append(text.empty() ? "" : ", ").append(describe(item));
  return text.empty() ? "none" : text;
}

void AddLiveSettings(const BoardOptions& options, std::vector<Setting>& settings) {
  const auto flag = [](bool on) { return on ? "on" : "off"; };
  const auto span = [](std::chrono::milliseconds time) {
    return time.count() == 0 ? "off" : std::to_string(time.count()) + " ms";
  };
  const auto division = [](const Division& one) {
    return Quote(one.name) + " (up " + QuotaText(one.promote) + ", down " + QuotaText(one.demote) +
           ")";
  };
  const auto rollup = [](const Rollup& one) {
    return Quote(one.grouping) + (one.best > 0 ? " (best " + std::to_string(one.best) + ")" : "") +
           (one.points_stay ? " (points stay)" : "");
  };
  settings.insert(settings.end(),
                  {{"the fixed ballot", flag(options.fixed_ballot)},
                   {"the list of divisions", ListText(options.league.divisions, division)},
                   {"the size of a cohort", std::to_string(options.league.cohort)},
                   {"the least size of a cohort", std::to_string(options.league.min_cohort)},
                   {"the drop for idleness", std::to_string(options.league.idle_drop)},
                   {"the list of splits",
                    ListText(options.split_by, [](const auto& name) { return Quote(name); })},
                   {"the list of rollups", ListText(options.rollups, rollup)},
                   {"the rolling window", span(options.window.length)},
                   {"the window's step", span(options.window.step)},
                   {"idle expiry", span(options.idle_expiry)},
                   {"the time between marks", span(options.mark_every)},
                   {"history", span(options.keep_history)},
                   {"the feed", flag(options.feed)},
                   {"the number overtaken", std::to_string(options.overtaken)}});
}

void RequireOption(bool holds, const std::string& rule) {
  if (!holds) Fail(Code::kInvalidArgument, rule);
}

void ValidateNames(std::vector<std::string> names, const char* what, std::size_t most,
                   const char* plural) {
  RequireOption(names.size() <= most, "a board has at most " + std::to_string(most) + " " + plural);
  for (const std::string& name : names) ValidateName(name, what);
  std::ranges::sort(names);
  const auto twice = std::ranges::adjacent_find(names);
  if (twice != names.end()) RequireOption(false, Quote(*twice) + " is twice among the " + plural);
}

bool HasDoubles(const BoardOptions& options) {
  return std::ranges::count(options.columns, ColumnType::kDouble, &Column::type) > 0;
}

void ValidateLeague(const LeagueOptions& league) {
  if (league.divisions.empty()) {
    return RequireOption(league == LeagueOptions(), "a league needs at least one division");
  }
  RequireOption(league.cohort >= 2 && league.cohort <= kMaxCohort,
                "a cohort has 2 to " + std::to_string(kMaxCohort) + " members");
  RequireOption(league.min_cohort <= league.cohort, "the least size of a cohort is above its size");
  std::vector<std::string> names;
  for (const Division& division : league.divisions) {
    names.push_back(division.name);
    const uint64_t up =
        &division != &league.divisions.back() ? MembersIn(division.promote, league.cohort) : 0;
    const uint64_t down =
        &division != &league.divisions.front() ? MembersIn(division.demote, league.cohort) : 0;
    RequireOption(up + down <= league.cohort, "division " + Quote(division.name) + " promotes " +
                                                  std::to_string(up) + " and demotes " +
                                                  std::to_string(down) + " of a cohort of " +
                                                  std::to_string(league.cohort));
  }
  ValidateNames(std::move(names), "a division's name", kMaxDivisions, "divisions");
}

void ValidateGroups(const BoardOptions& options) {
  ValidateNames(options.split_by, "a grouping's name", kMaxSplits, "splits");
  std::vector<std::string> names;
  for (const Rollup& rollup : options.rollups) {
    names.push_back(rollup.grouping);
    RequireOption(rollup.best <= kMaxBestOfGroup, "a rollup counts all members, or the best 1 to " +
                                                      std::to_string(kMaxBestOfGroup));
    RequireOption(
        !rollup.points_stay || options.votes != Votes::kNone ||
            (options.op == Op::kAdd && options.window == RollingWindow()),
        "points can stay with a group only if the board's op is add, and it has no rolling window");
    RequireOption(!HasDoubles(options),
                  "a rollup needs exact sums, which float columns do not give; use decimals");
  }
  ValidateNames(std::move(names), "a grouping's name", kMaxRollups, "rollups");
  RequireOption(
      options.columns.size() < kMaxColumns ||
          (options.split_by.empty() && options.rollups.empty() && options.league.divisions.empty()),
      "a board with groups or cohorts has at most " + std::to_string(kMaxColumns - 1) + " columns");
}

void ValidateTimes(const BoardOptions& options) {
  const auto [length, step] = options.window;
  for (const auto time :
       {length, step, options.idle_expiry, options.mark_every, options.keep_history}) {
    RequireOption(time.count() == 0 || (time >= std::chrono::seconds(1) && time <= kLongestWait),
                  "a board's times are from 1 second to 100 years, not " +
                      std::to_string(time.count()) + " ms");
  }
  const bool rolls = options.window != RollingWindow();
  RequireOption(
      !rolls || (step.count() > 0 && length >= step && (length % step).count() == 0 &&
                 std::cmp_less_equal(length / step, kMaxWindowSteps)),
      "a rolling window is a whole number of steps, from 1 to " + std::to_string(kMaxWindowSteps));
  RequireOption(!rolls || options.idle_expiry.count() == 0,
                "a rolling window removes idle members by itself, so it takes no idle expiry");
  RequireOption(!rolls || options.op != Op::kAdd || !HasDoubles(options),
                "a rolling window needs exact sums, which float columns do not give; use decimals");
  RequireOption(options.votes == Votes::kNone || (!rolls && options.idle_expiry.count() == 0),
                "a poll keeps every vote, so it has no rolling window or idle expiry");
}

}  // namespace

uint32_t MembersIn(Quota quota, uint32_t cohort) {
  if (!quota.is_percent || quota.amount == 0) return quota.amount;
  return static_cast<uint32_t>(
      std::clamp<uint64_t>(uint64_t{cohort} * quota.amount / 100, 1, UINT32_MAX));
}

void RequireNoLeague(const BoardOptions& options) {
  RequireOption(options.league.divisions.empty(), "only a series can have divisions");
}

void RequireOwnOp(std::string_view name, const BoardOptions& options, Op op) {
  if (op == options.op || options.window.length.count() == 0) return;
  RequireOption(false, "board " + Quote(name) + " has a rolling window, so its only op is " +
                           NameOf(options.op, kOpNames));
}

std::vector<Setting> SettingsOf(const BoardOptions& options) {
  std::vector<Setting> settings = {
      {"the number of columns", std::to_string(options.columns.size())}};
  for (std::size_t i = 0; i < options.columns.size(); ++i) {
    const Column& column = options.columns[i];
    const std::string of_column = " of column " + std::to_string(i + 1);
    settings.push_back(
        {"the type" + of_column, NameOf(column.type, kTypeNames) +
                                     (column.decimals > 0 ? std::to_string(column.decimals) : "")});
    settings.push_back({"the order" + of_column, NameOf(column.order, kOrderNames) + " first"});
    settings.push_back({"the name" + of_column, Quote(column.name)});
  }
  settings.push_back({"op", NameOf(options.op, kOpNames)});
  settings.push_back({"ties", NameOf(options.ties, kTiesNames)});
  settings.push_back({"dense", options.dense ? "on" : "off"});
  settings.push_back({"the cap", std::to_string(options.cap)});
  settings.push_back({"votes", NameOf(options.votes, kVotesNames)});
  settings.push_back({"the id space", Quote(options.id_space)});
  settings.push_back({"the voters' id space", Quote(options.voter_space)});
  settings.push_back({"drop when empty", options.drop_when_empty ? "on" : "off"});
  AddLiveSettings(options, settings);
  return settings;
}

void ValidateName(std::string_view name, const char* what, std::size_t longest) {
  if (name.empty()) Fail(Code::kInvalidArgument, std::string(what) + " is empty");
  if (name.size() > longest) {
    Fail(Code::kInvalidArgument, std::string(what) + " of " + std::to_string(name.size()) +
                                     " bytes is past the limit of " + std::to_string(longest));
  }
}

void ValidateBoardOptions(const BoardOptions& options) {
  if (options.columns.empty() || options.columns.size() > kMaxColumns) {
    Fail(Code::kInvalidArgument, "a board has 1 to " + std::to_string(kMaxColumns) +
                                     " score columns, not " +
                                     std::to_string(options.columns.size()));
  }
  for (const Column& column : options.columns) {
    ValidateName(column.name, "a column name");
    const bool decimal = column.type == ColumnType::kDecimal;
    if (decimal ? column.decimals < 1 || column.decimals > kMaxDecimals : column.decimals != 0) {
      Fail(Code::kInvalidArgument, "column " + Quote(column.name) + " has " +
                                       std::to_string(column.decimals) +
                                       " decimals: a decimal column has 1 to " +
                                       std::to_string(kMaxDecimals) + ", and any other has 0");
    }
  }
  ValidateName(options.id_space, "an id space's name");
  ValidateName(options.voter_space, "an id space's name");
  ValidateLeague(options.league);
  ValidateGroups(options);
  ValidateTimes(options);
  RequireOption(options.overtaken <= (options.feed ? kMaxOvertaken : 0),
                "a board with a feed names up to " + std::to_string(kMaxOvertaken) +
                    " overtaken members, and one without names none");
  SettingsOf(options);
  if (options.votes == Votes::kNone) {
    return RequireOption(!options.fixed_ballot, "only a poll has a ballot");
  }
  if (options.columns.size() > 1 || options.columns[0].type == ColumnType::kDouble) {
    Fail(Code::kInvalidArgument, "a poll has one int64 column, for its tallies");
  }
  if (options.cap > 0 || options.drop_when_empty) {
    Fail(Code::kInvalidArgument,
         "a poll keeps every vote, so it has no cap and is not dropped when empty");
  }
}

void FailOtherOptions(const std::string& subject, const std::vector<Setting>& stored,
                      const std::vector<Setting>& wanted) {
  std::string message = subject + " exists with other options";
  const auto [own, other] =
      std::ranges::mismatch(stored, wanted, {}, &Setting::value, &Setting::value);
  if (own != stored.end())
    message += ": " + own->name + " is " + own->value + ", not " + other->value;
  Fail(Code::kConflict, message);
}

void RequireSameOptions(std::string_view name, const BoardOptions& stored,
                        const BoardOptions& wanted) {
  if (stored != wanted)
    FailOtherOptions("board " + Quote(name), SettingsOf(stored), SettingsOf(wanted));
}

}  // namespace ladder::detail
