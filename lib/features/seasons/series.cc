#include "features/seasons/series.h"

#include <algorithm>
#include <array>

#include "board/catalog.h"
#include "features/seasons/calendar.h"

namespace ladder::detail {
namespace {

std::vector<Setting> SeriesSettings(const SeriesOptions& options) {
  constexpr std::array<const char*, 3> kUnits = {"manual", "in days", "in months"};
  const Schedule& schedule = options.schedule;
  const auto two_digits = [](auto number) {
    return std::to_string(100 + static_cast<unsigned>(number)).substr(1);
  };
  std::vector<Setting> settings = {
      {"the schedule", kUnits.at(static_cast<std::size_t>(schedule.unit))},
      {"the length of a season", std::to_string(schedule.every)},
      {"the time zone", Quote(schedule.zone)},
      {"the first date", std::to_string(static_cast<int>(schedule.from.year())) + "-" +
                             two_digits(schedule.from.month()) + "-" +
                             two_digits(schedule.from.day())},
      {"the time of day", two_digits(schedule.time_of_day.count() / 60) + ":" +
                              two_digits(schedule.time_of_day.count() % 60)},
      {"the grace period", std::to_string(options.grace.count()) + " ms"},
      {"the number of seasons kept", options.keep ? std::to_string(*options.keep) : "all"},
      {"drop unpaid", options.drop_unpaid ? "on" : "off"}};
  std::ranges::move(SettingsOf(options.board), std::back_inserter(settings));
  return settings;
}

SeriesRecord SeriesOfSeason(WriteTxn& txn, std::string_view series) {
  std::optional<SeriesRecord> record = ReadSeries(txn, series);
  if (!record) Fail(Code::kDamaged, "the record of series " + Quote(series) + " is missing");
  return std::move(*record);
}

void OpenNextSeason(TimedCommit& commit, std::string_view name, SeriesRecord& series,
                    Time not_before) {
  WriteTxn& txn = commit.txn();
  const ZoneRules zone = DecodeZone(txn.Record(RecordKey(RecordKind::kZone, name)).value_or(""));
  const Period period = PeriodAt(series.options.schedule, zone, commit.now());
  BoardRecord season = NewBoard(txn, series.options.board);
  season.season = {++series.open_season, SeasonState::kOpen, std::max(period.start, not_before),
                   period.end};
  commit.Reschedule(SeasonName(name, series.open_season), season, period.end);
  txn.SetRecord(RecordKey(RecordKind::kSeries, name), EncodeSeries(series));
}

void EndSeason(TimedCommit& commit, std::string_view name, BoardRecord& season, Time end) {
  SeriesRecord series = SeriesOfSeason(commit.txn(), name);
  const uint64_t number = season.season->number;
  const Time closing = end + series.options.grace;
  const bool in_grace = closing > commit.now();
  season.season->state = in_grace ? SeasonState::kGrace : SeasonState::kClosed;
  season.season->end = std::max(end, season.season->start);
  commit.Reschedule(SeasonName(name, number), season,
                    in_grace ? std::optional(closing) : std::nullopt);
  OpenNextSeason(commit, name, series, end);
  // Earlier ones have had their turn. Any that stayed then go once they are closed and paid.
  const std::optional<uint32_t> keep = series.options.keep;
  if (keep && number > *keep) ApplyRetention(commit.txn(), name, number - *keep);
}

}  // namespace

void ValidateSeries(std::string_view name, const SeriesOptions& options) {
  ValidateName(name, "a series' name", kMaxSeriesNameBytes);
  ValidateBoardOptions(options.board);
  ValidateSchedule(options.schedule);
  if (options.board.drop_when_empty) {
    Fail(Code::kInvalidArgument, "a season cannot be dropped when it is empty");
  }
  if (options.grace.count() < 0 || options.grace > kLongestWait) {
    Fail(Code::kInvalidArgument, "a grace period lasts from 0 to 100 years, not " +
                                     std::to_string(options.grace.count()) + " ms");
  }
}

void RequireSameSeries(std::string_view name, const SeriesOptions& stored,
                       const SeriesOptions& wanted) {
  if (stored == wanted) return;
  FailOtherOptions("series " + Quote(name), SeriesSettings(stored), SeriesSettings(wanted));
}

void FailNoSuchSeries(std::string_view name) {
  Fail(Code::kNotFound, "there is no series named " + Quote(name));
}

void FailNoSuchSeason(std::string_view series, uint64_t number) {
  Fail(Code::kNotFound, "series " + Quote(series) + " has no season " + std::to_string(number));
}

std::optional<SeriesRecord> ReadSeries(View& view, std::string_view name) {
  const std::optional<std::string_view> record = view.Record(RecordKey(RecordKind::kSeries, name));
  return record ? std::optional(DecodeSeries(*record)) : std::nullopt;
}

std::optional<SeriesRecord> ReadSeries(WriteTxn& txn, std::string_view name) {
  return txn.Read([&](View& view) { return ReadSeries(view, name); });
}

SeriesRecord RequireSeries(const std::optional<SeriesRecord>& stored, const SeriesCell& series) {
  if (stored && stored->birth == series.birth) return *stored;
  Fail(Code::kNotFound, "series " + Quote(series.name) + " was dropped");
}

BoardRecord RequireSeason(WriteTxn& txn, std::string_view series, uint64_t number) {
  std::optional<BoardRecord> season = ReadBoard(txn, SeasonName(series, number));
  if (season && season->season) return std::move(*season);
  if (!ReadSeries(txn, series)) FailNoSuchSeries(series);
  FailNoSuchSeason(series, number);
}

bool CreateSeries(TimedCommit& commit, std::string_view name, const SeriesDefinition& definition) {
  WriteTxn& txn = commit.txn();
  ValidateSeries(name, definition.options);
  DecodeZone(definition.zone_rules);
  const std::string zone_key = RecordKey(RecordKind::kZone, name);
  if (const std::optional<SeriesRecord> stored = ReadSeries(txn, name)) {
    RequireSameSeries(name, stored->options, definition.options);
    if (txn.Record(zone_key) != definition.zone_rules)
      txn.SetRecord(zone_key, definition.zone_rules);
    return false;
  }
  // A load may be about to publish a board under one of these names.
  txn.RequireNoRebuilds();
  RequireFreeName(txn, name);
  std::vector<std::string> taken = SeasonNames(txn, name);
  if (taken.empty()) taken = SeasonNames(txn, name, RecordKind::kSeries);
  if (PeekBoard(txn, name)) taken.emplace_back(name);
  if (!taken.empty()) {
    Fail(Code::kConflict,
         "series " + Quote(name) + " needs the name " + Quote(taken.back()) + ", which is in use");
  }
  txn.SetRecord(zone_key, definition.zone_rules);
  SeriesRecord series{txn.TakeArrivals(1), definition.options, 0, definition.salt};
  OpenNextSeason(commit, name, series, Time());
  return true;
}

bool DropSeries(WriteTxn& txn, std::string_view name) {
  const std::string key = RecordKey(RecordKind::kSeries, name);
  if (!txn.HasRecord(key)) return false;
  for (const std::string& season : SeasonNames(txn, name)) {
    txn.Charge(season.size());
    DiscardBoard(txn, season, RequireBoard(txn, season));
  }
  txn.SetRecord(key, std::nullopt);
  txn.SetRecord(RecordKey(RecordKind::kZone, name), std::nullopt);
  return true;
}

bool CloseSeason(TimedCommit& commit, std::string_view series, uint64_t number) {
  const std::optional<SeriesRecord> record = ReadSeries(commit.txn(), series);
  // Closing it the first time may have let the retention rule drop it.
  if (record && number > 0 && number < record->open_season) return false;
  BoardRecord season = RequireSeason(commit.txn(), series, number);
  EndSeason(commit, series, season, commit.now());
  return true;
}

bool SealSeason(WriteTxn& txn, std::string_view series, uint64_t number) {
  BoardRecord season = RequireSeason(txn, series, number);
  SeasonState& state = season.season->state;
  const std::string name = SeasonName(series, number);
  if (state >= SeasonState::kSealed) return false;
  if (state != SeasonState::kClosed) {
    Fail(Code::kConflict, "season " + Quote(name) + " cannot be sealed: " +
                              (state == SeasonState::kOpen ? "it is still open; close it first"
                                                           : "its grace period is not over"));
  }
  state = SeasonState::kSealed;
  WriteBoard(txn, name, season);
  return true;
}

void AdvanceSeason(TimedCommit& commit, std::string_view name, BoardRecord& season) {
  const std::string_view series = SeriesOfName(name).value_or(name);
  if (season.season->state == SeasonState::kOpen) {
    return EndSeason(commit, series, season, *season.deadline);
  }
  season.season->state = std::max(season.season->state, SeasonState::kClosed);
  commit.Reschedule(name, season, std::nullopt);
  ApplyRetention(commit.txn(), series, season.season->number);
}

void ApplyRetention(WriteTxn& txn, std::string_view series, uint64_t number) {
  const SeriesRecord record = SeriesOfSeason(txn, series);
  const SeriesOptions& options = record.options;
  if (!options.keep || number + *options.keep >= record.open_season) return;
  const std::string name = SeasonName(series, number);
  const std::optional<BoardRecord> season = PeekBoard(txn, name);
  if (!season || !season->season || season->season->state < SeasonState::kClosed) return;
  if (options.drop_unpaid || season->season->state == SeasonState::kPaid ||
      txn.Size(season->trees.entries) == 0) {
    DiscardBoard(txn, name, *season);
  }
}

std::optional<Season> DescribeSeason(View& view, const SeriesOptions& options,
                                     const std::string& name, Time now) {
  const std::optional<std::string_view> record = view.Record(RecordKey(RecordKind::kBoard, name));
  if (!record) return std::nullopt;
  const BoardRecord board = DecodeBoard(*record);
  if (!board.season) return std::nullopt;
  auto [number, state, start, end] = *board.season;
  if (board.deadline && *board.deadline <= now) {
    const bool in_grace = state == SeasonState::kOpen && *board.deadline > now - options.grace;
    state = in_grace ? SeasonState::kGrace : SeasonState::kClosed;
  }
  return Season{number,
                name,
                state,
                start,
                end,
                view.Size(board.trees.entries),
                DecodeNumber(view.Record(OwnedKey(board.id, Owned::kAcknowledged)))};
}

}  // namespace ladder::detail
