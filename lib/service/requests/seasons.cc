// season create, list, current, close, seal, payout, ack and drop.
#include "service/live_flags.h"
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
  options.board.league = ReadLeagueFlags(arguments);
  if (context.forwards()) {
    Batch batch;
    batch.CreateSeries(arguments.Text("SERIES"), options);
    context.Write(batch, {});
  }
  const Series series =
      context.forwards() ? NamedSeries(arguments, context)
                         : Must(context.OpenStore().OpenSeries(arguments.Text("SERIES"), options));
  return SeasonTable({Must(series.Current())});
}

Reply RunSeasonList(const Arguments& arguments, Context& context) {
  if (arguments.Has("SERIES")) return SeasonTable(Must(NamedSeries(arguments, context).Seasons()));
  const Store store = context.OpenStore();
  std::vector<Season> all;
  NameFilter filter(arguments, context.user());
  for (const SeriesSummary& summary : Must(store.ListSeries())) {
    if (!filter.Takes(summary.name)) continue;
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
  Batch batch;
  batch.CloseSeason(series.name(), SeasonNumber(arguments));
  context.Write(batch, {});
  return ChangedSeasons(series, arguments);
}

Reply RunSeasonSeal(const Arguments& arguments, Context& context) {
  const Series series = NamedSeries(arguments, context);
  // First, so that a grace period that this shortens stays so if the seal fails.
  Must(series.Current());
  Batch batch;
  batch.SealSeason(series.name(), SeasonNumber(arguments));
  context.Write(batch, {.sync = true});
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

Reply RunSeasonPayout(const Arguments& arguments, Context& context) {
  const Series series = NamedSeries(arguments, context);
  const Board season = Must(series.OpenSeason(SeasonNumber(arguments)));
  const std::vector<Tier> tiers = ReadTiers(arguments, season);
  const auto open = [&] { return series.OpenPayout(SeasonNumber(arguments), tiers); };
  return NextRowsToPay(StartPayout(open, series.name(), SeasonNumber(arguments), tiers, context),
                       season, arguments);
}

Reply RunSeasonDrop(const Arguments& arguments, Context& context) {
  const std::string name = arguments.Text("SERIES");
  // Ended seasons go first if they would make a long commit. A request id can cover only one write.
  constexpr std::size_t kSeasonsInOneCommit = 32;
  std::vector<Season> seasons = Must(NamedSeries(arguments, context).Seasons());
  if (seasons.size() <= kSeasonsInOneCommit || arguments.Has("--request-id")) seasons.clear();
  for (const Season& season : seasons) {
    if (season.state == SeasonState::kOpen) continue;
    Batch batch;
    batch.DropBoard(season.board);
    try {
      context.Write(batch, {});
    } catch (const Failure& failure) {
      // One that its league still needs goes with the series.
      if (failure.status.code() != Code::kConflict) throw;
    }
  }
  Batch batch;
  batch.DropSeries(name);
  context.NoteNextWrite();
  WriteOne(batch, arguments, context);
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
        "ladder season create scores.db league --every 21d --from 2026-01-05 --keep 4",
        "ladder season create scores.db cup --divisions bronze,silver,gold --promote 5 --demote 5"},
       WithNewBoardFlags(WithLeagueFlags(WithScheduleFlags({series}))),
       RunSeasonCreate},
      KeepingToOwnBoards(
          {"season list",
           Role::kReader,
           Access::kRead,
           "List seasons, with their states and their times in UTC",
           {"ladder season list scores.db daily"},
           NameFilter::WithFlags({{"SERIES", {}, "The series' name (default: all of them)"}}),
           RunSeasonList}),
      {"season current",
       Role::kReader,
       Access::kRead,
       "Print the latest season of a series",
       {"ladder season current scores.db daily"},
       {series},
       RunSeasonCurrent},
      {"season close",
       Role::kAdmin,
       Access::kBatch,
       "End a season now, and open the next",
       {"ladder season close scores.db daily 1"},
       {series, season},
       RunSeasonClose},
      {"season seal",
       Role::kAdmin,
       Access::kBatch,
       "Fix the ranks of a closed season for good",
       {"ladder season seal scores.db daily 1"},
       {series, season},
       RunSeasonSeal},
      {"season payout",
       Role::kAdmin,
       Access::kBatch,
       "Print the next rows to pay of a sealed season, with their tiers and keys",
       {"ladder season payout scores.db daily 1 --tier gold=rank:1 --tier silver=top:10%"},
       WithPayoutFlags({series, season}),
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
       Access::kBatch,
       "Delete a series and all its seasons",
       {"ladder season drop scores.db daily"},
       WithRequestId({series}),
       RunSeasonDrop},
  };
}

}  // namespace ladder::service
