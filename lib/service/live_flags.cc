#include "service/live_flags.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>

#include "service/errors.h"
#include "service/number.h"
#include "service/text.h"

namespace ladder::service {
namespace {

using std::chrono::milliseconds;

// Each still has its escapes.
std::vector<std::string> Pieces(std::string_view text, char between) {
  std::vector<std::string> pieces;
  boost::algorithm::split(pieces, text, [between](char letter) { return letter == between; });
  for (std::string& piece : pieces) piece = std::string(Trim(piece));
  return pieces;
}

std::vector<std::string> RawItems(const Arguments& arguments, const std::string& flag) {
  std::vector<std::string> items;
  for (const std::string& text : arguments.All(flag)) {
    for (std::string& item : Pieces(text, ',')) {
      if (item.empty()) FailInvalid(flag + " " + Quote(text) + " has an empty item");
      items.push_back(std::move(item));
    }
  }
  return items;
}

Rollup ParseRollup(const std::string& text) {
  const std::vector<std::string> parts = Pieces(text, ':');
  Rollup rollup{Unescape(parts[0])};
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::string word = FoldName(parts[i]);
    const std::size_t digits = std::min(word.find_first_not_of("= ", 4), word.size());
    const auto best =
        word.starts_with("best") ? ParseNumber<uint32_t>(word.substr(digits)) : std::nullopt;
    if (best > 0U) {
      rollup.best = *best;
    } else if (word == "stay" || word == "follow") {
      rollup.points_stay = word == "stay";
    } else if (word != "sum") {
      FailInvalid("--rollup must be GROUPING[:sum|:bestN][:follow|:stay], not " + Quote(text));
    }
  }
  return rollup;
}

constexpr std::array<std::pair<const char*, milliseconds>, 4> kTimeUnits = {
    {{"d", std::chrono::days(1)},
     {"h", std::chrono::hours(1)},
     {"m", std::chrono::minutes(1)},
     {"s", std::chrono::seconds(1)}}};

std::string DurationText(milliseconds time) {
  for (const auto& [letter, unit] : kTimeUnits) {
    if ((time % unit).count() == 0) return std::to_string(time / unit) + letter;
  }
  return std::to_string(time.count()) + "ms";
}

// The largest unit of which the window has several.
milliseconds UsualStep(milliseconds length) {
  for (const auto& [letter, unit] : kTimeUnits) {
    if (length > unit && (length % unit).count() == 0) return unit;
  }
  return length;
}

milliseconds ReadTime(const Arguments& arguments, const std::string& flag) {
  const std::optional<milliseconds> time = arguments.Get<milliseconds>(flag);
  if (time == milliseconds(0))
    FailInvalid(flag + " must be at least 1s; leave it out to turn it off");
  return time.value_or(milliseconds(0));
}

// One for all divisions, one for each in their order, or DIVISION=N for some.
void ReadQuotas(const Arguments& arguments, const std::string& flag, Quota Division::*field,
                std::vector<Division>& divisions) {
  std::vector<std::string> items = RawItems(arguments, flag);
  const auto parse = [&](std::string_view text) {
    const bool is_percent = text.ends_with('%');
    const auto amount =
        ParseNumber<uint32_t>(Trim(text.substr(0, text.size() - (is_percent ? 1 : 0))));
    if (!amount || (is_percent && *amount > 100)) {
      FailInvalid(flag + " takes a whole number or a whole percentage, such as 5 or 20%, not " +
                  Quote(text));
    }
    return Quota{*amount, is_percent};
  };
  const auto is_plain = [](const std::string& item) { return item.find('=') == std::string::npos; };
  const auto plain = static_cast<std::size_t>(
      std::stable_partition(items.begin(), items.end(), is_plain) - items.begin());
  if (plain > 1 && plain != divisions.size()) {
    FailInvalid(flag + " has " + Counted(plain, "value") + " for " +
                Counted(divisions.size(), "division"));
  }
  for (std::size_t i = 0; i < divisions.size() && plain > 0; ++i)
    divisions[i].*field = parse(items[i % plain]);
  for (std::size_t i = plain; i < items.size(); ++i) {
    const std::string_view item = items[i];
    const std::string name = Unescape(Trim(item.substr(0, item.rfind('='))));
    const auto division = std::ranges::find(divisions, name, &Division::name);
    if (division == divisions.end())
      FailInvalid(flag + " names " + Quote(name) + ", which is not in --divisions");
    (*division).*field = parse(Trim(item.substr(item.rfind('=') + 1)));
  }
}

std::string QuotasText(const std::vector<Division>& divisions, Quota Division::*field) {
  std::vector<std::string> items;
  items.reserve(divisions.size());
  for (const Division& division : divisions) {
    items.push_back(std::to_string((division.*field).amount) +
                    ((division.*field).is_percent ? "%" : ""));
  }
  return std::ranges::count(items, items[0]) == std::ssize(items) ? items[0] : Join(items, ",");
}

}  // namespace

std::vector<std::string> ListedItems(const Arguments& arguments, const std::string& flag) {
  std::vector<std::string> items = RawItems(arguments, flag);
  for (std::string& item : items) item = Unescape(item);
  return items;
}

std::vector<Parameter> WithLiveFlags(std::vector<Parameter> parameters) {
  const Type text = {Type::kText};
  const Type duration = {Type::kDuration};
  parameters.insert(
      parameters.end(),
      {Flag("--fixed-ballot", "The poll takes votes only for members that were nominated"),
       {"--split-by", text, "Also rank each group of a grouping alone, such as country", "GROUPING",
        0, kMaxSplits},
       {"--rollup", text,
        "Also rank the groups themselves: GROUPING[:sum|:bestN][:follow|:stay]. By\ndefault all "
        "members count, and points follow one who moves",
        "SPEC", 0, kMaxRollups},
       {"--window", duration, "Count only the submits of this last span, such as 7d", "DURATION"},
       {"--step", duration, "How far that window moves at a time (default: a day, an hour or less)",
        "DURATION"},
       {"--expire-idle", duration, "Remove a member this long after its last submit", "DURATION"},
       {"--mark-every", duration, "Keep the order this often, so that rows carry a previous rank",
        "DURATION"},
       {"--keep-history", duration, "Remember changes this long, for history and revert",
        "DURATION"},
       Flag("--feed", "Put the board's changes in the store's feed"),
       {"--overtaken",
        {Type::kCount, 0, kMaxOvertaken},
        "With each, name up to N members that it overtook",
        "N"}});
  return parameters;
}

void ReadLiveFlags(const Arguments& arguments, BoardOptions& options) {
  options.fixed_ballot = arguments.Has("--fixed-ballot");
  options.split_by = ListedItems(arguments, "--split-by");
  for (const std::string& text : RawItems(arguments, "--rollup"))
    options.rollups.push_back(ParseRollup(text));
  if (arguments.Has("--step") && !arguments.Has("--window")) FailInvalid("--step needs --window");
  options.window.length = ReadTime(arguments, "--window");
  options.window.step =
      arguments.Has("--step") ? ReadTime(arguments, "--step") : UsualStep(options.window.length);
  options.idle_expiry = ReadTime(arguments, "--expire-idle");
  options.mark_every = ReadTime(arguments, "--mark-every");
  options.keep_history = ReadTime(arguments, "--keep-history");
  options.overtaken = arguments.Get<uint32_t>("--overtaken").value_or(0);
  options.feed = arguments.Has("--feed") || options.overtaken > 0;
}

std::vector<Parameter> WithLeagueFlags(std::vector<Parameter> parameters) {
  const Type text = {Type::kText};
  parameters.insert(
      parameters.end(),
      {{"--divisions", text, "Make it a league with these divisions, the lowest first", "A,B,C", 0,
        kMaxDivisions},
       {"--cohort",
        {Type::kCount, 2, kMaxCohort},
        "How many members play together (default: 30)",
        "N"},
       {"--promote", text,
        "How many of a cohort move up: 5 or 20%, a list with one for each\ndivision, or DIVISION=N",
        "N", 0, kMaxDivisions + 1},
       {"--demote", text, "The same for those that move down", "N", 0, kMaxDivisions + 1},
       {"--min-cohort",
        {Type::kCount, 1, kMaxCohort},
        "Fewer late joiners play in the last full cohort (default: a sixth)",
        "N"},
       {"--idle-drop",
        {Type::kCount, 0, kMaxDivisions},
        "The most divisions that missed seasons cost (default: 1)",
        "N"}});
  return parameters;
}

LeagueOptions ReadLeagueFlags(const Arguments& arguments) {
  LeagueOptions league;
  for (std::string& name : ListedItems(arguments, "--divisions"))
    league.divisions.push_back({std::move(name)});
  for (const char* flag : {"--cohort", "--promote", "--demote", "--min-cohort", "--idle-drop"}) {
    if (league.divisions.empty() && arguments.Has(flag))
      FailInvalid(std::string(flag) + " needs --divisions");
  }
  if (league.divisions.size() > 1 && !arguments.Has("--promote")) {
    FailInvalid("--divisions needs --promote, or nobody could leave the first");
  }
  ReadQuotas(arguments, "--promote", &Division::promote, league.divisions);
  ReadQuotas(arguments, "--demote", &Division::demote, league.divisions);
  league.cohort = arguments.Get<uint32_t>("--cohort").value_or(league.cohort);
  league.min_cohort = arguments.Get<uint32_t>("--min-cohort").value_or(league.min_cohort);
  league.idle_drop = arguments.Get<uint32_t>("--idle-drop").value_or(league.idle_drop);
  return league;
}

std::vector<std::string> LiveFlagsText(const BoardOptions& options) {
  std::vector<std::string> parts;
  const auto add = [&](bool is_set, const std::string& text) {
    if (is_set) parts.push_back(text);
  };
  add(options.fixed_ballot, "--fixed-ballot");
  if (const LeagueOptions& league = options.league; !league.divisions.empty()) {
    std::vector<std::string> names;
    for (const Division& division : league.divisions) names.push_back(division.name);
    parts.push_back("--divisions " + Join(names, ",") + " --cohort " +
                    std::to_string(league.cohort) + " --promote " +
                    QuotasText(league.divisions, &Division::promote) + " --demote " +
                    QuotasText(league.divisions, &Division::demote));
    add(league.min_cohort != 0, "--min-cohort " + std::to_string(league.min_cohort));
    add(league.idle_drop != 1, "--idle-drop " + std::to_string(league.idle_drop));
  }
  add(!options.split_by.empty(), "--split-by " + Join(options.split_by, ","));
  for (const Rollup& rollup : options.rollups) {
    parts.push_back("--rollup " + rollup.grouping +
                    (rollup.best > 0 ? ":best" + std::to_string(rollup.best) : "") +
                    (rollup.points_stay ? ":stay" : ""));
  }
  for (const auto& [flag, time] : {std::pair("--window ", options.window.length),
                                   {"--step ", options.window.step},
                                   {"--expire-idle ", options.idle_expiry},
                                   {"--mark-every ", options.mark_every},
                                   {"--keep-history ", options.keep_history}}) {
    add(time.count() > 0, flag + DurationText(time));
  }
  add(options.feed, "--feed");
  add(options.overtaken > 0, "--overtaken " + std::to_string(options.overtaken));
  return parts;
}

}  // namespace ladder::service
