#include "features/seasons/series.h"

#include <algorithm>
#include <array>

#include "board/board_options.h"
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

SeriesRecord SeriesOfSeason(StoreTxn& txn, std::string_view series) {
  std::optional<SeriesRecord> record = ReadSeries(txn, series);
  if (!record) Fail(Code::kDamaged, "the record of series " + Quote(series) + " is missing");
  return std::move(*record);
}

void OpenNextSeason(StoreTxn& txn, std::string_view name, SeriesRecord& series, Time not_before,
                    BoardRecord* ended) {
  const ZoneRules zone = DecodeZone(txn.Record(RecordKey(kZoneRecord, name)).value_or(""));
  const Period period = PeriodAt(series.options.schedule, zone, txn.now());
  BoardRecord season = NewBoard(txn, series.options.board);
  season.season = {++series.open_season, SeasonState::kOpen, std::max(period.start, not_before),
                   period.end};
  Introduce(txn, SeasonName(name, series.open_season), season, ended);
  Reschedule(txn, SeasonName(name, series.open_season), season, period.end);
  txn.SetRecord(RecordKey(kSeriesRecord, name), EncodeSeries(series));
}

void EndSeason(StoreTxn& txn, std::string_view name, BoardRecord& season, Time end) {
  SeriesRecord series = SeriesOfSeason(txn, name);
  const uint64_t number = season.season->number;
  const Time closing = end + series.options.grace;
  const bool in_grace = closing > txn.now();
  season.season->state = in_grace ? SeasonState::kGrace : SeasonState::kClosed;
  season.season->end = std::max(end, season.season->start);
  if (!in_grace) Announce(txn, {BoardEvent::Kind::kClose, SeasonName(name, number), season});
  OpenNextSeason(txn, name, series, end, &season);
  txn.LogOnceLanded({"rollover",
                     "season " + std::to_string(number) + " of " + Quote(name) + " has ended",
                     RecordKey(RecordKind::kBoard, SeasonName(name, series.open_season))});
  Reschedule(txn, SeasonName(name, number), season,
             in_grace ? std::optional(closing) : std::nullopt);
  // Earlier ones have had their turn. Any that stayed then go once they are closed and paid.
  const std::optional<uint32_t> keep = series.options.keep;
  if (keep && number > *keep) ApplyRetention(txn, name, number - *keep);
}

// The clock may have been wrong then or be wrong now. So a deadline stays as it is, and the season
// closes early only once a whole grace period has passed by the clock as it now goes.
void ShortenGrace(StoreTxn& txn, std::string_view series, std::chrono::milliseconds grace) {
  for (const std::string& name : SeasonNames(txn, series)) {
    std::optional<BoardRecord> season = PeekBoard(txn, name);
    if (!season || !season->season || season->season->state != SeasonState::kGrace ||
        season->deadline <= txn.now() + grace + kLargeClockStep) {
      continue;
    }
    const std::string key = OwnedKey(season->id, kGraceSinceRecord);
    const std::optional<std::string> noted = txn.Record(key);
    Time since(std::chrono::milliseconds(DecodeNumber(noted)));
    if (!noted || since < Time() || since > txn.now()) {
      since = std::max(Time(), txn.core().timekeeper().Discount(txn.now()));
      txn.SetRecord(key, EncodeNumber(since.time_since_epoch().count()));
    }
    if (since + grace <= txn.now()) AdvanceSeason(txn, name, *season);
  }
}

}  // namespace

void ValidateSeries(std::string_view name, const SeriesOptions& options) {
  ValidateName(name, "a series' name", kMaxSeriesNameBytes);
  ValidateBoardOptions(options.board);
  ValidateSchedule(options.schedule);
  if (options.board.drop_when_empty) {
    Fail(Code::kInvalidArgument, "a season cannot be dropped when it is empty");
  }
  if (options.board.window.length.count() > 0 || options.board.idle_expiry.count() > 0) {
    Fail(Code::kInvalidArgument,
         "a season starts afresh, so it has no rolling window or idle expiry");
  }
  if (options.grace.count() > 0 && !options.board.league.divisions.empty()) {
    Fail(Code::kInvalidArgument,
         "a league has no grace period, because the next season seats players by the final result");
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
  const std::optional<std::string_view> record = view.Record(RecordKey(kSeriesRecord, name));
  return record ? std::optional(DecodeSeries(*record)) : std::nullopt;
}

std::optional<SeriesRecord> ReadSeries(StoreTxn& txn, std::string_view name) {
  return txn.Read([&](View& view) { return ReadSeries(view, name); });
}

bool WasClockSetBack(View& view, std::string_view name, const SeriesRecord& series, Time now) {
  const auto open =
      view.Record(RecordKey(RecordKind::kBoard, SeasonName(name, series.open_season)));
  if (!open) return false;
  const BoardRecord board = DecodeBoard(*open);
  return board.season && board.season->start > now + kLargeClockStep;
}

std::optional<SeriesRecord> CurrentSeries(StoreTxn& txn, std::string_view name) {
  const std::optional<SeriesRecord> stored = ReadSeries(txn, name);
  if (!stored) return std::nullopt;
  CurrentBoard(txn, SeasonName(name, stored->open_season));
  SeriesRecord series = SeriesOfSeason(txn, name);
  // The time of a log never goes back.
  if (txn.core().timekeeper().is_follower()) return series;
  const Time now = txn.now();
  if (txn.Read([&](View& view) { return WasClockSetBack(view, name, series, now); })) {
    ShortenGrace(txn, name, series.options.grace);
  }
  return series;
}

SeriesRecord RequireSeries(const std::optional<SeriesRecord>& stored, std::string_view name,
                           uint64_t birth) {
  if (stored && stored->birth == birth) return *stored;
  Fail(Code::kNotFound, "series " + Quote(name) + " was dropped");
}

BoardRecord RequireSeason(StoreTxn& txn, std::string_view series, uint64_t number) {
  if (!CurrentSeries(txn, series)) FailNoSuchSeries(series);
  std::optional<BoardRecord> season = ReadBoard(txn, SeasonName(series, number));
  if (season && season->season) return std::move(*season);
  FailNoSuchSeason(series, number);
}

bool CreateSeries(StoreTxn& txn, std::string_view name, const SeriesDefinition& definition) {
  ValidateSeries(name, definition.options);
  DecodeZone(definition.zone_rules);
  const std::string zone_key = RecordKey(kZoneRecord, name);
  if (const std::optional<SeriesRecord> stored = ReadSeries(txn, name)) {
    RequireSameSeries(name, stored->options, definition.options);
    if (txn.Record(zone_key) != definition.zone_rules)
      txn.SetRecord(zone_key, definition.zone_rules);
    return false;
  }
  // A load may be about to publish a board under one of these names.
  txn.RequireUnlocked(RecordKind::kBoard, name);
  txn.RequireNoneLocked(RecordKind::kBoard, std::string(name) + '@');
  RequireFreeName(txn, name);
  std::vector<std::string> taken = SeasonNames(txn, name);
  std::erase_if(taken, [&](const std::string& board) { return !CurrentBoard(txn, board); });
  if (taken.empty()) taken = SeasonNames(txn, name, kSeriesRecord);
  if (CurrentBoard(txn, name)) taken.emplace_back(name);
  if (!taken.empty()) {
    Fail(Code::kConflict,
         "series " + Quote(name) + " needs the name " + Quote(taken.back()) + ", which is in use");
  }
  txn.SetRecord(zone_key, definition.zone_rules);
  SeriesRecord series{txn.TakeArrivals(1), definition.options, 0, definition.salt};
  OpenNextSeason(txn, name, series, Time(), nullptr);
  return true;
}

bool DropSeries(StoreTxn& txn, std::string_view name) {
  const std::string key = RecordKey(kSeriesRecord, name);
  txn.RequireUnlocked(kSeriesRecord, name);
  if (!txn.HasRecord(key)) return false;
  for (const std::string& season : SeasonNames(txn, name)) {
    txn.Charge(season.size());
    txn.RequireUnlocked(RecordKind::kBoard, season);
    DiscardBoard(txn, season, *PeekBoard(txn, season));
  }
  txn.SetRecord(key, std::nullopt);
  txn.SetRecord(RecordKey(kZoneRecord, name), std::nullopt);
  return true;
}

bool CloseSeason(StoreTxn& txn, std::string_view series, uint64_t number) {
  const std::optional<SeriesRecord> record = CurrentSeries(txn, series);
  // Closing it the first time may have let the retention rule drop it.
  if (record && number > 0 && number < record->open_season) return false;
  BoardRecord season = RequireSeason(txn, series, number);
  EndSeason(txn, series, season, txn.now());
  return true;
}

bool SealSeason(StoreTxn& txn, std::string_view series, uint64_t number) {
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

bool SealBoard(StoreTxn& txn, std::string_view name, uint64_t salt) {
  BoardRecord board = RequireBoard(txn, name);
  if (!board.season && board.seal >= SeasonState::kSealed) return false;
  txn.features().Permit(BoardRequest::kSeal, name, board);
  if (board.deadline)
    Fail(Code::kConflict, "board " + Quote(name) + " is to expire, so it cannot be sealed");
  board.seal = SeasonState::kSealed;
  board.salt = salt;
  WriteBoard(txn, name, board);
  return true;
}

void AdvanceSeason(StoreTxn& txn, std::string_view name, BoardRecord& season) {
  const std::string_view series = SeriesOfName(name).value_or(name);
  if (season.season->state == SeasonState::kOpen) {
    return EndSeason(txn, series, season, *season.deadline);
  }
  season.season->state = std::max(season.season->state, SeasonState::kClosed);
  Announce(txn, {BoardEvent::Kind::kClose, name, season});
  Reschedule(txn, name, season, std::nullopt);
  ApplyRetention(txn, series, season.season->number);
}

void ApplyRetention(StoreTxn& txn, std::string_view series, uint64_t number) {
  const SeriesRecord record = SeriesOfSeason(txn, series);
  const SeriesOptions& options = record.options;
  if (!options.keep || number + *options.keep >= record.open_season) return;
  const std::string name = SeasonName(series, number);
  const std::optional<BoardRecord> season = PeekBoard(txn, name);
  if (!season || !season->season || season->season->state < SeasonState::kClosed) return;
  if (WhyStillNeeded(txn, *season) != nullptr) return;
  const auto has_members = [&] {
    return txn.Size(season->trees.entries) > 0 ||
           (!txn.keeps_version_1_rules() &&
            txn.HasRecordIn(PrefixRange(OwnedKey(season->id, Owned::kHiddenEntry))));
  };
  if (options.drop_unpaid || season->season->state == SeasonState::kPaid || !has_members()) {
    DiscardBoard(txn, name, *season);
  }
}

std::optional<Season> DescribeSeason(StoreCore& core, View& view, const SeriesOptions& options,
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
                SummaryOf(core, view, name, board).size,
                DecodeNumber(view.Record(OwnedKey(board.id, kAcknowledgedRecord)))};
}

}  // namespace ladder::detail
