#include <algorithm>
#include <atomic>

#include "api/access.h"
#include "board/board_options.h"
#include "board/catalog.h"
#include "features/seasons/calendar.h"
#include "features/seasons/payouts.h"
#include "features/seasons/seasons.h"
#include "features/seasons/series.h"

namespace ladder {

using detail::Access;
using detail::Guard;
using detail::Held;
using detail::SeriesRecord;
using detail::StoreState;
using detail::View;
using detail::WriteOne;

struct detail::PayoutCell {
  std::shared_ptr<BoardCell> board;
  std::string series;
  uint64_t season = 0;
  uint64_t rows = 0;
  // The retention rule may drop the season with its last acknowledgement.
  std::atomic<bool> finished = false;
};

namespace {

std::optional<SeriesRecord> FindSeries(StoreState& store, std::string_view name) {
  detail::ValidateBoardName(name);
  return store.core.reader().Read([&](View& view) { return detail::ReadSeries(view, name); });
}

SeriesRecord CaughtUpSeries(StoreState& store, const detail::SeriesCell& series) {
  return RequireSeries(CatchUpOnSeries(store.core, series.name), series.name, *series.birth);
}

// Another series may have taken the name.
detail::WriteChecks IsSameSeries(const std::shared_ptr<detail::SeriesCell>& series) {
  return {.before = [&series](detail::StoreTxn& txn) {
    RequireSeries(ReadSeries(txn, series->name), series->name, *series->birth);
  }};
}

// Whether the store can and should take this machine's rules for the zone.
bool NeedsRenewing(StoreState& store, std::string_view name, const std::string& zone) {
  if (!Guard([&] { store.core.RequireDirectWrites(); }).ok()) return false;
  const std::string rules = detail::EncodeZone(detail::LoadZone(zone));
  const std::string key = RecordKey(detail::kZoneRecord, name);
  return store.core.reader().Read([&](View& view) { return view.Record(key) != rules; });
}

// Another board may have taken the name.
detail::WriteChecks IsSameBoard(const detail::BoardCell& board) {
  return {.before = [&board](detail::StoreTxn& txn) {
    RequireExists(board, txn.StateOf(board).trees);
  }};
}

Payout PayoutOf(const std::shared_ptr<StoreState>& store, const Board& board,
                std::string_view series, uint64_t season, const std::vector<Tier>& tiers) {
  detail::ValidateTiers(tiers);
  const std::shared_ptr<detail::BoardCell>& cell = Access::CellOf(board);
  if (!store->core.reader().Read([&](View& view) { return IsPayoutStarted(view, *cell, tiers); })) {
    detail::Check(WriteOne(
                      store, {}, [&](Batch& batch) { batch.StartPayout(series, season, tiers); },
                      IsSameBoard(*cell))
                      .status());
  }
  // No row may be delivered that a power cut could still move or give another tier.
  store->core.engine().Sync();
  auto payout = std::make_shared<detail::PayoutCell>();
  payout->board = cell;
  payout->series = series;
  payout->season = season;
  // An empty season is paid as soon as its payout starts, and the retention rule may then drop it.
  const Result<uint64_t> rows = board.Size();
  if (rows.status().code() != Code::kNotFound) detail::Check(rows.status());
  payout->rows = rows.ok() ? *rows : 0;
  payout->finished = payout->rows == 0;
  return Access::Make<Payout>(store, std::move(payout));
}

}  // namespace

Result<Series> Store::OpenSeries(std::string_view name, const SeriesOptions& options) const {
  const Status created = Guard([&] {
    detail::ValidateSeries(name, options);
    const std::optional<SeriesRecord> stored = FindSeries(Held(state_), name);
    if (stored) detail::RequireSameSeries(name, stored->options, options);
    if (stored && !NeedsRenewing(*state_, name, options.schedule.zone)) return;
    detail::Check(
        WriteOne(state_, {}, [&](Batch& batch) { batch.CreateSeries(name, options); }).status());
  });
  if (!created.ok()) return created;
  return OpenSeries(name);
}

Result<Series> Store::OpenSeries(std::string_view name) const {
  return Guard([&] {
    const std::optional<SeriesRecord> series = FindSeries(Held(state_), name);
    if (!series) detail::FailNoSuchSeries(name);
    return Access::Make<Series>(
        state_, std::make_shared<detail::SeriesCell>(detail::SeriesCell{
                    detail::NamedTarget{std::string(name), state_->core.boards(), series->birth},
                    series->options}));
  });
}

Result<std::vector<SeriesSummary>> Store::ListSeries() const {
  return Guard([&] {
    std::vector<SeriesSummary> all;
    Held(state_).core.reader().ScanRecords(
        detail::PrefixRange(RecordKey(detail::kSeriesRecord)),
        [&](std::string_view key, std::string_view value) {
          all.push_back({std::string(key.substr(1)), detail::DecodeSeries(value).options});
          return true;
        });
    return all;
  });
}

Status Store::DropSeries(std::string_view name, const WriteOptions& write) const {
  return Guard([&] {
    detail::ValidateBoardName(name);
    // Ended seasons go first, one by one, because there can be more than a commit holds.
    if (const std::optional<SeriesRecord> series = FindSeries(Held(state_), name)) {
      const std::string open = detail::SeasonName(name, series->open_season);
      for (const std::string& season : detail::SeasonNames(state_->core.reader(), name)) {
        if (season == open || !write.request_id.empty()) continue;
        const Status dropped =
            WriteOne(state_, {}, [&](Batch& batch) { batch.DropBoard(season); }).status();
        // One that has opened meanwhile goes with the series.
        if (dropped.code() != Code::kConflict) detail::Check(dropped);
      }
    }
    const auto existed = [&](const Change& change) {
      if (change.outcome == Outcome::kSkipped) detail::FailNoSuchSeries(name);
    };
    detail::Check(WriteOne(state_, write, [&](Batch& batch) { batch.DropSeries(name); },
                           {.after = std::cref(existed)})
                      .status());
  });
}

Result<Change> Store::ChangeSeries(std::string_view name, const SeriesChange& change,
                                   const WriteOptions& write) const {
  return WriteOne(state_, write, [&](Batch& batch) { batch.ChangeSeries(name, change); });
}

const std::string& Series::name() const {
  static const std::string kNone;
  return cell_ ? cell_->name : kNone;
}

const SeriesOptions& Series::options() const {
  static const SeriesOptions kNone{.board = {.columns = {}}};
  return cell_ ? cell_->options : kNone;
}

Result<Change> Series::Submit(std::string_view member, const Score& score,
                              const SubmitOptions& options, const WriteOptions& write) const {
  return WriteOne(store_, write,
                  [&](Batch& batch) { batch.Submit(*this, member, score, options); });
}

Result<Change> Series::Vote(std::string_view voter, std::string_view member,
                            const VoteOptions& options, const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.Vote(*this, voter, member, options); });
}

Result<Change> Series::Retract(std::string_view voter, std::string_view member,
                               const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.Retract(*this, voter, member); });
}

Result<std::vector<Standing>> Series::Cohort(std::string_view member) const {
  const Result<Board> season = OpenSeason();
  return season.ok() ? season->Cohort(member) : season.status();
}

Result<Season> Series::Current() const {
  return Guard([&] {
    // Before catching up, so that a season is never found ended where it can be rolled over.
    const Time now = Held(store_).core.timekeeper().Now();
    CaughtUpSeries(*store_, *cell_);
    const std::optional<Season> season =
        store_->core.reader().Read([&](View& view) -> std::optional<Season> {
          const std::optional<SeriesRecord> series = detail::ReadSeries(view, name());
          if (view.missed()) return std::nullopt;
          const SeriesRecord own = RequireSeries(series, name(), *cell_->birth);
          return DescribeSeason(store_->core, view, own.options,
                                detail::SeasonName(name(), own.open_season), now);
        });
    if (!season)
      detail::Fail(Code::kDamaged,
                   "the open season of series " + detail::Quote(name()) + " is missing");
    return *season;
  });
}

Result<std::vector<Season>> Series::Seasons() const {
  return Guard([&] {
    const Time now = Held(store_).core.timekeeper().Now();
    const SeriesRecord series = CaughtUpSeries(*store_, *cell_);
    detail::Reader& reader = store_->core.reader();
    std::vector<Season> seasons;
    for (const std::string& board : SeasonNames(reader, name())) {
      const std::optional<Season> season = reader.Read([&](View& view) {
        return DescribeSeason(store_->core, view, series.options, board, now);
      });
      if (season) seasons.push_back(*season);
    }
    std::ranges::sort(seasons, {}, &Season::number);
    return seasons;
  });
}

Result<Board> Series::OpenSeason(std::optional<uint64_t> number) const {
  return Guard([&] {
    // It goes round again only if the latest season ends and is dropped at once.
    for (uint64_t tried = 0;;) {
      const uint64_t latest = CaughtUpSeries(Held(store_), *cell_).open_season;
      const uint64_t wanted = number.value_or(latest);
      auto season = FindBoard(store_->core, detail::SeasonName(name(), wanted));
      if (season) return Access::Make<Board>(store_, std::move(season));
      if (number || std::exchange(tried, wanted) == wanted)
        detail::FailNoSuchSeason(name(), wanted);
    }
  });
}

Status Series::Close(uint64_t season, const WriteOptions& write) const {
  return Guard([&] {
    detail::Check(WriteOne(
                      store_, write, [&](Batch& batch) { batch.CloseSeason(name(), season); },
                      IsSameSeries(cell_))
                      .status());
  });
}

Status Series::Seal(uint64_t season) const {
  return Guard([&] {
    // In a commit of its own, so that a grace period that it shortens stays so if the seal fails.
    CaughtUpSeries(Held(store_), *cell_);
    detail::Check(WriteOne(
                      store_, {.sync = true},
                      [&](Batch& batch) { batch.SealSeason(name(), season); }, IsSameSeries(cell_))
                      .status());
  });
}

Result<Payout> Series::OpenPayout(uint64_t season, const std::vector<Tier>& tiers) const {
  const Result<Board> board = OpenSeason(season);
  if (!board.ok()) return board.status();
  return Guard([&] { return PayoutOf(store_, *board, name(), season, tiers); });
}

Status Store::SealBoard(std::string_view name) const {
  return WriteOne(state_, {.sync = true}, [&](Batch& batch) { batch.SealBoard(name); }).status();
}

Result<Payout> Store::OpenPayout(std::string_view board, const std::vector<Tier>& tiers) const {
  const Result<Board> opened = OpenBoard(board);
  const Result<BoardSummary> summary = opened.ok() ? opened->Summary() : opened.status();
  if (!summary.ok()) return summary.status();
  return Guard([&] {
    if (summary->season)
      detail::Fail(Code::kInvalidArgument,
                   detail::Quote(board) + " is a season: pay it through its series");
    return PayoutOf(state_, *opened, board, 0, tiers);
  });
}

Result<std::vector<PayoutRow>> Payout::Next(std::size_t count) const {
  return Guard([&] {
    if (Held(cell_).finished) return std::vector<PayoutRow>();
    return store_->core.reader().Read(
        [&](View& view) { return UnacknowledgedRows(view, *cell_->board, count); });
  });
}

Status Payout::Acknowledge(uint64_t position, const WriteOptions& write) const {
  return Guard([&] {
    detail::PayoutCell& payout = Held(cell_);
    if (payout.finished && position <= payout.rows) {
      if (write.sync) store_->core.engine().Sync();
      return;
    }
    detail::Check(
        WriteOne(
            store_, write,
            [&](Batch& batch) { batch.AcknowledgePayout(payout.series, payout.season, position); },
            IsSameBoard(*payout.board))
            .status());
    if (position == payout.rows) payout.finished = true;
  });
}

}  // namespace ladder
