// season create, list, current, close, seal, payout, ack and drop.
#include "service/requests/groups.h"
#include "service/schedule_flags.h"

namespace ladder::service {
namespace {

Datum SeasonRecord(const Season& season) {
  return Record({{"board", season.board},
                 {"season", season.number},
                 {"state", StateWord(season.state)},
                 {"size", season.size},
                 {"acknowledged", season.acknowledged},
                 {"start", TimeText(season.start)},
                 {"end", UnlessEmpty(TimeText(season.end))}});
}

Reply SeasonTable(const std::vector<Season>& seasons) {
  std::vector<Row> rows;
  rows.reserve(seasons.size());
  for (const Season& season : seasons) rows.push_back(SeasonRecord(season).items);
  return {TableOf(SeasonRecord({}).names, std::move(rows))};
}

Series NamedSeries(const Arguments& arguments, Context& context) {
  return Must(context.OpenStore().OpenSeries(arguments.Text("SERIES")));
}

uint64_t SeasonNumber(const Arguments& arguments) { return *arguments.Get<uint64_t>("SEASON"); }

// The season that a request has changed, and the open one.
Reply ChangedSeasons(const Series& series, const Arguments& arguments) {
  std::vector<Season> seasons = Must(series.Seasons());
  std::erase_if(seasons, [number = SeasonNumber(arguments)](const Season& season) {
    return season.number != number && season.state != SeasonState::kOpen;
  });
  return SeasonTable(seasons);
}

Reply RunSeasonCreate(const Arguments& arguments, Context& context) {
  SeriesOptions options = ReadScheduleFlags(arguments);
  options.board = ReadNewBoard(arguments);
  const Series series = Must(context.OpenStore().OpenSeries(arguments.Text("SERIES"), options));
  return SeasonTable({Must(series.Current())});
}

Reply RunSeasonList(const Arguments& arguments, Context& context) {
  if (arguments.Has("SERIES")) return SeasonTable(Must(NamedSeries(arguments, context).Seasons()));
  const Store store = context.OpenStore();
  std::vector<Season> all;
  for (const SeriesSummary& summary : Must(store.ListSeries())) {
    const std::vector<Season> seasons = Must(Must(store.OpenSeries(summary.name)).Seasons());
    all.insert(all.end(), seasons.begin(), seasons.end());
  }
  return SeasonTable(all);
}

Reply RunSeasonCurrent(const Arguments& arguments, Context& context) {
  return {SeasonRecord(Must(NamedSeries(arguments, context).Current()))};
}

Reply RunSeasonClose(const Arguments& arguments, Context& context) {
  const Series series = NamedSeries(arguments, context);
  Must(series.Close(SeasonNumber(arguments)));
  return ChangedSeasons(series, arguments);
}

Reply RunSeasonSeal(const Arguments& arguments, Context& context) {
  const Series series = NamedSeries(arguments, context);
  Must(series.Seal(SeasonNumber(arguments)));
  return ChangedSeasons(series, arguments);
}

Reply RunSeasonAck(const Arguments& arguments, Context& context) {
  const Series series = NamedSeries(arguments, context);
  Batch batch;
  batch.AcknowledgePayout(series.name(), SeasonNumber(arguments),
                          *arguments.Get<uint64_t>("POSITION"));
  context.Write(batch, {});
  return ChangedSeasons(series, arguments);
}

Tier ParseTier(std::string_view text, const Board& season) {
  const std::string malformed =
      "--tier must be NAME=rank:N, NAME=top:P% or NAME=score:S, not " + Quote(text);
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.find(':', equals);
  if (colon == std::string_view::npos) FailInvalid(malformed);
  const std::string name = Unescape(Trim(text.substr(0, equals)));
  const std::string by = FoldName(text.substr(equals + 1, colon - equals - 1));
  const std::string_view limit = Trim(text.substr(colon + 1));
  if (by == "score") {
    const Result<Score> score = season.ParseScore(limit);
    if (!score.ok()) FailInvalid("--tier " + Quote(text) + ": " + score.status().message());
    return Tier::Reaching(name, *score);
  }
  // Without its sign, "top:10" could as well mean ten members.
  const bool percent = by == "top" && limit.ends_with('%');
  const Result<Value> value =
      ParseValue({.type = percent ? ColumnType::kDouble : ColumnType::kInt64},
                 Trim(limit.substr(0, limit.size() - (percent ? 1 : 0))));
  if (!value.ok() || (!percent && by != "rank")) FailInvalid(malformed);
  return {name, percent ? Tier::By::kPercent : Tier::By::kRank, *value};
}

Reply RunSeasonPayout(const Arguments& arguments, Context& context) {
  const Series series = NamedSeries(arguments, context);
  const Board season = Must(series.OpenSeason(SeasonNumber(arguments)));
  std::vector<Tier> tiers;
  for (const std::string& text : arguments.All("--tier")) tiers.push_back(ParseTier(text, season));
  const Payout payout = Must(series.OpenPayout(SeasonNumber(arguments), tiers));
  std::vector<PayoutRow> rows =
      Must(payout.Next(arguments.Get<uint64_t>("--count").value_or(1000)));
  Reply reply;
  for (const PayoutRow& row : rows) {
    if (row.hidden) reply.notes.push_back(Quote(row.member) + " has been hidden since the seal");
  }
  const bool show_hidden = arguments.Has("--show-hidden");
  const auto for_each = [show_hidden, rows = std::move(rows)](const auto& visit) {
    for (const PayoutRow& row : rows) {
      visit(row,
            {row.key, UnlessEmpty(row.tier), row.hidden || show_hidden ? row.hidden : Datum()});
    }
  };
  reply.value = Standings{season, for_each, {"key", "tier", "hidden"}, show_hidden ? 3U : 2U};
  return reply;
}

Reply RunSeasonDrop(const Arguments& arguments, Context& context) {
  const std::string name = arguments.Text("SERIES");
  Must(context.OpenStore().DropSeries(name));
  return {Record({{"dropped", name}}), "Dropped " + Quote(name) + " and all its seasons."};
}

}  // namespace

std::vector<Request> SeasonRequests() {
  const Parameter series = Required("SERIES", {}, "The series' name");
  const Parameter season = Required("SEASON", {Type::kCount}, "The season's number");
  return {
      {"season",
       Role::kReader,
       Access::kRead,
       "Run a series of boards on a schedule, and pay its seasons out",
       {"ladder season create scores.db daily --every day"}},
      {"season create",
       Role::kAdmin,
       Access::kCreate,
       "Make a series, and the store if it is missing",
       {"ladder season create scores.db daily --every day --zone America/New_York --op add",
        "ladder season create scores.db league --every 21d --from 2026-01-05 --keep 4"},
       WithNewBoardFlags(WithScheduleFlags({series})),
       RunSeasonCreate},
      {"season list",
       Role::kReader,
       Access::kRead,
       "List seasons, with their states and their times in UTC",
       {"ladder season list scores.db daily"},
       {{"SERIES", {}, "The series' name (default: all of them)"}},
       RunSeasonList},
      {"season current",
       Role::kReader,
       Access::kRead,
       "Print the latest season of a series",
       {"ladder season current scores.db daily"},
       {series},
       RunSeasonCurrent},
      {"season close",
       Role::kAdmin,
       Access::kWrite,
       "End a season now, and open the next",
       {"ladder season close scores.db daily 1"},
       {series, season},
       RunSeasonClose},
      {"season seal",
       Role::kAdmin,
       Access::kWrite,
       "Fix the ranks of a closed season for good",
       {"ladder season seal scores.db daily 1"},
       {series, season},
       RunSeasonSeal},
      {"season payout",
       Role::kAdmin,
       Access::kWrite,
       "Print the next rows to pay of a sealed season, with their tiers and keys",
       {"ladder season payout scores.db daily 1 --tier gold=rank:1 --tier silver=top:10%"},
       {series,
        season,
        {"--tier",
         {Type::kText},
         "NAME=rank:N, NAME=top:P% or NAME=score:S; repeat it, best first.\nLeave it out to go on "
         "with the same ones",
         "TIER",
         0,
         kMaxTiers},
        {"--count", {Type::kCount}, "How many rows (default: 1000)", "N"},
        Flag("--show-hidden", "Add a column that marks members who were hidden after the seal")},
       RunSeasonPayout},
      {"season ack",
       Role::kAdmin,
       Access::kBatch,
       "Record that the rows up to a position have been paid",
       {"ladder season ack scores.db daily 1 1000"},
       {series, season, Required("POSITION", {Type::kCount}, "That of the last row that was paid")},
       RunSeasonAck},
      {"season drop",
       Role::kAdmin,
       Access::kWrite,
       "Delete a series and all its seasons",
       {"ladder season drop scores.db daily"},
       {series},
       RunSeasonDrop},
  };
}

}  // namespace ladder::service
