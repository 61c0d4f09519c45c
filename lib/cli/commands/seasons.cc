// season create, list, close, seal, payout, ack and drop.
#include <string>
#include <vector>

#include "cli/board_flags.h"
#include "cli/commands/commands.h"
#include "cli/schedule_flags.h"
#include "cli/session.h"
#include "cli/standings.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

Result<Exit> ShowSeasons(Session& session, const std::vector<Season>& seasons) {
  if (Status status = session.Close(); !status.ok()) return status;
  RowWriter writer(session.out(), session.format(),
                   {{"board"},
                    {"season", Field::kLiteral},
                    {"state"},
                    {"size", Field::kLiteral},
                    {"acknowledged", Field::kLiteral},
                    {"start"},
                    {"end", Field::kText, true}});
  for (const Season& season : seasons) {
    writer.Add({season.board, std::to_string(season.number), StateWord(season.state),
                std::to_string(season.size), std::to_string(season.acknowledged),
                TimeText(season.start), TimeText(season.end)});
  }
  writer.Finish();
  return Exit::kDone;
}

// What a command that names one season works on.
struct NamedSeason {
  Store store;
  Series series;
  uint64_t number = 0;
};

Result<NamedSeason> OpenNamedSeason(const Arguments& arguments, Session& session) {
  const Result<uint64_t> number = arguments.WholeNumber("SEASON", 0);
  if (!number.ok()) return number.status();
  const Result<Store> store = session.OpenStore(Access::kWrite);
  if (!store.ok()) return store.status();
  const Result<Series> series = store->OpenSeries(arguments.Id("SERIES"));
  if (!series.ok()) return series.status();
  return NamedSeason{*store, *series, *number};
}

// Takes one step, and shows the season and the open one afterwards.
template <typename Step>
Result<Exit> ChangeSeason(const Arguments& arguments, Session& session, const Step& step) {
  const Result<NamedSeason> named = OpenNamedSeason(arguments, session);
  if (!named.ok()) return named.status();
  if (Status status = step(*named); !status.ok()) return status;
  Result<std::vector<Season>> seasons = named->series.Seasons();
  if (!seasons.ok()) return seasons.status();
  std::erase_if(*seasons, [&](const Season& season) {
    return season.number != named->number && season.state != SeasonState::kOpen;
  });
  return ShowSeasons(session, *seasons);
}

Result<Exit> RunSeasonCreate(const Arguments& arguments, Session& session) {
  Result<SeriesOptions> options = ReadScheduleFlags(arguments);
  if (!options.ok()) return options.status();
  const Result<BoardOptions> board = ReadNewBoard(arguments);
  if (!board.ok()) return board.status();
  options->board = *board;
  const Result<Store> store = session.OpenStore(Access::kCreate);
  if (!store.ok()) return store.status();
  const Result<Series> series = store->OpenSeries(arguments.Id("SERIES"), *options);
  if (!series.ok()) return series.status();
  const Result<Season> current = series->Current();
  if (!current.ok()) return current.status();
  return ShowSeasons(session, {*current});
}

Result<Exit> RunSeasonList(const Arguments& arguments, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kRead);
  if (!store.ok()) return store.status();
  Result<std::vector<SeriesSummary>> wanted =
      std::vector<SeriesSummary>{{arguments.Id("SERIES"), {}}};
  if (!arguments.Has("SERIES")) wanted = store->ListSeries();
  if (!wanted.ok()) return wanted.status();
  std::vector<Season> all;
  for (const SeriesSummary& summary : *wanted) {
    const Result<Series> series = store->OpenSeries(summary.name);
    if (!series.ok()) return series.status();
    const Result<std::vector<Season>> seasons = series->Seasons();
    if (!seasons.ok()) return seasons.status();
    all.insert(all.end(), seasons->begin(), seasons->end());
  }
  return ShowSeasons(session, all);
}

Result<Exit> RunSeasonClose(const Arguments& arguments, Session& session) {
  return ChangeSeason(arguments, session,
                      [](const NamedSeason& named) { return named.series.Close(named.number); });
}

Result<Exit> RunSeasonSeal(const Arguments& arguments, Session& session) {
  return ChangeSeason(arguments, session,
                      [](const NamedSeason& named) { return named.series.Seal(named.number); });
}

Result<Exit> RunSeasonAck(const Arguments& arguments, Session& session) {
  const Result<uint64_t> position = arguments.WholeNumber("POSITION", 0);
  if (!position.ok()) return position.status();
  return ChangeSeason(arguments, session, [&](const NamedSeason& named) {
    Batch batch;
    batch.AcknowledgePayout(named.series.name(), named.number, *position);
    return named.store.Write(batch).status();
  });
}

Result<Tier> ParseTier(std::string_view text, const Board& season) {
  const Status malformed =
      Invalid("--tier must be NAME=rank:N, NAME=top:P% or NAME=score:S, not " + Quote(text));
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.find(':', equals);
  if (colon == std::string_view::npos) return malformed;
  const std::string name = Unescape(Trim(text.substr(0, equals)));
  const std::string by = FoldName(text.substr(equals + 1, colon - equals - 1));
  const std::string_view limit = Trim(text.substr(colon + 1));
  if (by == "score") {
    const Result<Score> score = season.ParseScore(limit);
    if (!score.ok()) return Invalid("--tier " + Quote(text) + ": " + score.status().message());
    return Tier::Reaching(name, *score);
  }
  // Without its sign, "top:10" could as well mean ten members.
  const bool percent = by == "top" && limit.ends_with('%');
  if (!percent && by != "rank") return malformed;
  const Result<Value> value =
      ParseValue({.type = percent ? ColumnType::kDouble : ColumnType::kInt64},
                 Trim(limit.substr(0, limit.size() - (percent ? 1 : 0))));
  if (!value.ok()) return malformed;
  return Tier{name, percent ? Tier::By::kPercent : Tier::By::kRank, *value};
}

Result<Exit> RunSeasonPayout(const Arguments& arguments, Session& session) {
  const Result<uint64_t> count = arguments.WholeNumber("--count", 1000);
  if (!count.ok()) return count.status();
  const Result<NamedSeason> named = OpenNamedSeason(arguments, session);
  if (!named.ok()) return named.status();
  const Result<Board> season = named->series.OpenSeason(named->number);
  if (!season.ok()) return season.status();
  std::vector<Tier> tiers;
  for (const std::string& text : arguments.All("--tier")) {
    const Result<Tier> tier = ParseTier(text, *season);
    if (!tier.ok()) return tier.status();
    tiers.push_back(*tier);
  }
  const Result<Payout> payout = named->series.OpenPayout(named->number, tiers);
  if (!payout.ok()) return payout.status();
  const Result<std::vector<PayoutRow>> rows = payout->Next(*count);
  if (!rows.ok()) return rows.status();
  if (Status status = session.Close(); !status.ok()) return status;
  StandingWriter writer(session.out(), session.format(), season->options(),
                        StandingWriter::Extra::kPayout);
  for (const PayoutRow& row : *rows) writer.Add(row, {row.key, row.tier});
  writer.Finish();
  return Exit::kDone;
}

Result<Exit> RunSeasonDrop(const Arguments& arguments, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kWrite);
  if (!store.ok()) return store.status();
  const std::string name = arguments.Id("SERIES");
  if (Status status = store->DropSeries(name); !status.ok()) return status;
  if (Status status = session.Close(); !status.ok()) return status;
  WriteOutcome(session.out(), session.format(), "Dropped " + Quote(name) + " and all its seasons.",
               {{"dropped"}}, {name});
  return Exit::kDone;
}

}  // namespace

std::vector<Command> SeasonCommands() {
  const Parameter series = {"SERIES", "The series' name"};
  const Parameter season = {"SEASON", "The season's number"};
  std::vector<Parameter> definition = ScheduleParameters();
  definition.insert(definition.begin(), series);
  for (const Parameter& parameter : NewBoardParameters()) definition.push_back(parameter);
  return {
      {"season",
       "Run a series of boards on a schedule, and pay its seasons out",
       {"ladder season create scores.db daily --every day"},
       {}},
      {"season create",
       "Make a series, and the store if it is missing",
       {"ladder season create scores.db daily --every day --zone America/New_York --op add",
        "ladder season create scores.db league --every 21d --from 2026-01-05 --keep 4"},
       definition,
       RunSeasonCreate},
      {"season list",
       "List seasons, with their states and their times in UTC",
       {"ladder season list scores.db daily"},
       {{"SERIES", "The series' name (default: all of them)", Count::kOptional}},
       RunSeasonList},
      {"season close",
       "End a season now, and open the next",
       {"ladder season close scores.db daily 1"},
       {series, season},
       RunSeasonClose},
      {"season seal",
       "Fix the ranks of a closed season for good",
       {"ladder season seal scores.db daily 1"},
       {series, season},
       RunSeasonSeal},
      {"season payout",
       "Print the next rows to pay of a sealed season, with their tiers and keys",
       {"ladder season payout scores.db daily 1 --tier gold=rank:1 --tier silver=top:10%"},
       {series,
        season,
        {"--tier",
         "NAME=rank:N, NAME=top:P% or NAME=score:S; repeat it, best first.\nLeave it out to go on "
         "with the same ones",
         Count::kAny, "TIER"},
        {"--count", "How many rows (default: 1000)", Count::kOptional, "N"}},
       RunSeasonPayout},
      {"season ack",
       "Record that the rows up to a position have been paid",
       {"ladder season ack scores.db daily 1 1000"},
       {series, season, {"POSITION", "That of the last row that was paid"}},
       RunSeasonAck},
      {"season drop",
       "Delete a series and all its seasons",
       {"ladder season drop scores.db daily"},
       {series},
       RunSeasonDrop},
  };
}

}  // namespace ladder::cli
