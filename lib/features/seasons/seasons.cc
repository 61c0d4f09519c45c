#include "features/seasons/seasons.h"

#include <algorithm>

#include "board/record_audit.h"

namespace ladder::detail {

std::vector<RecordType> Seasons::RecordTypes() const {
  RecordType series{.kind = kSeriesRecord,
                    .role = RecordType::Role::kContent,
                    .group = "series and deadlines",
                    .in_version_1 = true};
  RecordType zones = series;
  zones.kind = kZoneRecord;
  return {series, zones};
}

void Seasons::Configure(const BoardRecord& board, BoardState& state) const {
  if (board.season) {
    state.noun = "season";
    state.takes_alias = board.season->state == SeasonState::kOpen;
  }
  if (board.state() < SeasonState::kClosed) return;
  const bool sealed = board.state() >= SeasonState::kSealed;
  state.writable = sealed ? BoardState::Writable::kNot : BoardState::Writable::kOnlyRemovals;
  state.condition = sealed ? "is sealed" : "is closed";
}

void Seasons::Permit(BoardRequest request, std::string_view name, const BoardRecord& board) const {
  if (board.seal >= SeasonState::kSealed && request != BoardRequest::kDrop) {
    Fail(Code::kConflict, "board " + Quote(name) + " is sealed");
  }
  if (!board.season) return;
  const auto refuse = [&](const char* action) {
    Fail(Code::kConflict, "season " + Quote(name) + " cannot " + action);
  };
  switch (request) {
    case BoardRequest::kDrop:
      if (board.season->state != SeasonState::kOpen) return;
      return refuse("be dropped while it is open; close it, or drop its series");
    case BoardRequest::kRename:
      return refuse("be renamed");
    case BoardRequest::kExpire:
      return refuse("expire, except by its series' retention rule");
    case BoardRequest::kChangeOptions:
      return refuse("have other options than its series");
    case BoardRequest::kSeal:
      return refuse("be sealed as a board; seal it through its series");
  }
}

void Seasons::RequireFreeName(StoreTxn& txn, std::string_view name) {
  for (const std::optional<std::string_view> series : {std::optional(name), SeriesOfName(name)}) {
    if (!series || !txn.HasRecord(RecordKey(kSeriesRecord, *series))) continue;
    Fail(Code::kConflict, "the name " + Quote(name) + " belongs to the series " + Quote(*series));
  }
}

std::shared_ptr<BoardCell> Seasons::ResolveName(StoreTxn& txn, std::string_view name,
                                                std::optional<uint64_t> birth) {
  const std::optional<SeriesRecord> series = CurrentSeries(txn, name);
  if (birth) RequireSeries(series, name, *birth);
  if (!series) {
    // It may name a season that is due to open.
    const std::optional<std::string_view> owner = SeriesOfName(name);
    return owner && CurrentSeries(txn, *owner) ? FindBoard(txn, name) : nullptr;
  }
  std::shared_ptr<BoardCell> season = FindBoard(txn, SeasonName(name, series->open_season));
  if (!season) Fail(Code::kDamaged, "the open season of series " + Quote(name) + " is missing");
  return season;
}

void Seasons::OnBoardChanging(StoreTxn& txn, const BoardEvent& event) {
  if (event.kind != BoardEvent::Kind::kRelease || !event.board.season) return;
  ApplyRetention(txn, SeriesOfName(event.name).value_or(""), event.board.season->number);
}

bool Seasons::MeetDeadline(StoreTxn& txn, std::string_view name, BoardRecord& board) {
  if (board.season) AdvanceSeason(txn, name, board);
  return board.season.has_value();
}

// The clock may have been set back while the store was closed, so the first call looks too.
void Seasons::Tend(StoreCore& core) {
  const Time now = core.timekeeper().Now();
  if (std::exchange(last_tended_, now) <= now + kLargeClockStep && now < look_again_) return;
  look_again_ = Time::max();
  core.reader().ScanRecords(PrefixRange(RecordKey(kSeriesRecord)), [&](std::string_view key,
                                                                       std::string_view value) {
    const Status status = Guard([&] {
      const std::string_view name = key.substr(1);
      const SeriesRecord series = DecodeSeries(value);
      const auto set_back = [&](View& view) { return WasClockSetBack(view, name, series, now); };
      if (series.options.grace.count() == 0 || !core.reader().Read(set_back)) return;
      CatchUpOnSeries(core, name);
      look_again_ = std::min(look_again_, now + std::max<std::chrono::milliseconds>(
                                                    series.options.grace, std::chrono::minutes(1)));
    });
    if (!status.ok()) core.engine().logger().NoteBackgroundError("checking a series", status);
    return !core.timekeeper().stopping();
  });
}

std::optional<SeriesRecord> CatchUpOnSeries(StoreCore& core, std::string_view name) {
  const auto use_seasons = [&](StoreTxn& txn) {
    if (!CurrentSeries(txn, name)) return;
    for (const std::string& season : SeasonNames(txn, name)) CurrentBoard(txn, season);
  };
  core.timekeeper().CatchUpOn(use_seasons);
  const Time now = core.timekeeper().Now();
  bool set_back = false;
  std::optional<SeriesRecord> series = core.reader().Read([&](View& view) {
    std::optional<SeriesRecord> stored = ReadSeries(view, name);
    set_back = stored && WasClockSetBack(view, name, *stored, now);
    return stored;
  });
  if (set_back && core.TakesDirectWrites() && core.committer().ResolvingHere() == nullptr)
    core.Commit({}, use_seasons);
  return series;
}

void Seasons::VerifyBoard(const BoardAudit& audit) const {
  const BoardRecord& board = audit.board;
  const std::string& name = audit.name;
  if (board.season || board.seal != SeasonState::kOpen) VerifyPayout(audit);
  if (!board.season) return;
  const SeasonRecord& season = *board.season;
  const std::string_view series_name = SeriesOfName(name).value_or("");
  const std::optional<std::string> record = audit.store.Get(RecordKey(kSeriesRecord, series_name));
  if (!record) return audit.Report({"its series is missing"});
  const SeriesRecord series = DecodeSeries(*record);
  if (name != SeasonName(series_name, season.number) || season.number > series.open_season ||
      (season.state == SeasonState::kOpen) != (season.number == series.open_season) ||
      board.options != series.options.board) {
    audit.Report({"it does not fit its series"});
  }
}

void Seasons::VerifyRecords(RecordAudit& audit) const {
  audit.CheckEach(kSeriesRecord, [&](const std::string& name, std::string_view value) {
    const SeriesRecord series = DecodeSeries(value);
    audit.NoteArrival(series.birth);
    DecodeZone(audit.Get(RecordKey(kZoneRecord, name)).value_or(""));
    if (audit.Get(RecordKey(RecordKind::kBoard, SeasonName(name, series.open_season)))) return;
    audit.Report({"series " + Quote(name) + ": its open season is missing"});
  });
  audit.CheckEach(kZoneRecord, [&](const std::string& name, std::string_view /*value*/) {
    if (audit.Get(RecordKey(kSeriesRecord, name))) return;
    audit.Report(MendableRecord("no series owns the time zone of " + Quote(name), Remedy::kRebuild,
                                RecordKey(kZoneRecord, name)));
  });
}

}  // namespace ladder::detail
