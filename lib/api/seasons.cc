#include <algorithm>
#include <atomic>

#include "api/access.h"
#include "board/catalog.h"
#include "features/seasons/calendar.h"
#include "features/seasons/payouts.h"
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
  return store.engine.reader().Read([&](View& view) { return detail::ReadSeries(view, name); });
}

SeriesRecord CaughtUpSeries(StoreState& store, const detail::SeriesCell& series) {
  store.timekeeper.TryCatchUp();
  return RequireSeries(FindSeries(store, series.name), series);
}

// Whether the store can and should take this machine's rules for the zone.
bool NeedsRenewing(StoreState& store, std::string_view name, const std::string& zone) {
  if (!Guard([&] { store.RequireDirectWrites(); }).ok()) return false;
  const std::string rules = detail::EncodeZone(detail::LoadZone(zone));
  const std::string key = RecordKey(detail::RecordKind::kZone, name);
  return store.engine.reader().Read([&](View& view) { return view.Record(key) != rules; });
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
                    state_->engine.boards(), std::string(name), series->birth, series->options}));
  });
}

Result<std::vector<SeriesSummary>> Store::ListSeries() const {
  return Guard([&] {
    std::vector<SeriesSummary> all;
    Held(state_).engine.reader().ScanRecords(
        detail::PrefixRange(RecordKey(detail::RecordKind::kSeries)),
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
      for (const std::string& season : detail::SeasonNames(state_->engine.reader(), name)) {
        if (season == open || !write.request_id.empty()) continue;
        const Status dropped =
            WriteOne(state_, {}, [&](Batch& batch) { batch.DropBoard(season); }).status();
        // One that has opened meanwhile goes with the series.
        if (dropped.code() != Code::kConflict) detail::Check(dropped);
      }
    }
    const Result<Change> change =
        WriteOne(state_, write, [&](Batch& batch) { batch.DropSeries(name); });
    detail::Check(change.status());
    if (change->outcome == Outcome::kSkipped) detail::FailNoSuchSeries(name);
  });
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

Result<Season> Series::Current() const {
  return Guard([&] {
    // Before catching up, so that a season is never found ended where it can be rolled over.
    const Time now = Held(store_).timekeeper.Now();
    store_->timekeeper.TryCatchUp();
    const std::optional<Season> season =
        store_->engine.reader().Read([&](View& view) -> std::optional<Season> {
          const std::optional<SeriesRecord> series = detail::ReadSeries(view, name());
          if (view.missed()) return std::nullopt;
          return DescribeSeason(
              view, options(),
              detail::SeasonName(name(), RequireSeries(series, *cell_).open_season), now);
        });
    if (!season)
      detail::Fail(Code::kDamaged,
                   "the open season of series " + detail::Quote(name()) + " is missing");
    return *season;
  });
}

Result<std::vector<Season>> Series::Seasons() const {
  return Guard([&] {
    const Time now = Held(store_).timekeeper.Now();
    CaughtUpSeries(*store_, *cell_);
    detail::Reader& reader = store_->engine.reader();
    std::vector<Season> seasons;
    for (const std::string& board : SeasonNames(reader, name())) {
      const std::optional<Season> season =
          reader.Read([&](View& view) { return DescribeSeason(view, options(), board, now); });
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
      auto season = FindBoard(store_->engine, detail::SeasonName(name(), wanted));
      if (season) return Access::Make<Board>(store_, std::move(season));
      if (number || std::exchange(tried, wanted) == wanted)
        detail::FailNoSuchSeason(name(), wanted);
    }
  });
}

Status Series::Close(uint64_t season, const WriteOptions& write) const {
  return WriteOne(store_, write,
                  [&](Batch& batch) {
                    CaughtUpSeries(*store_, *cell_);
                    batch.CloseSeason(name(), season);
                  })
      .status();
}

Status Series::Seal(uint64_t season) const {
  return WriteOne(store_, {.sync = true},
                  [&](Batch& batch) {
                    CaughtUpSeries(*store_, *cell_);
                    batch.SealSeason(name(), season);
                  })
      .status();
}

Result<Payout> Series::OpenPayout(uint64_t season, const std::vector<Tier>& tiers) const {
  const Result<Board> board = OpenSeason(season);
  if (!board.ok()) return board.status();
  return Guard([&] {
    detail::ValidateTiers(tiers);
    const std::shared_ptr<detail::BoardCell>& cell = Access::CellOf(*board);
    if (!store_->engine.reader().Read(
            [&](View& view) { return IsPayoutStarted(view, *cell, tiers); })) {
      detail::Check(WriteOne(store_, {}, [&](Batch& batch) {
                      batch.StartPayout(name(), season, tiers);
                    }).status());
    }
    // No row may be delivered that a power cut could still move or give another tier.
    store_->engine.Sync();
    auto payout = std::make_shared<detail::PayoutCell>();
    payout->board = cell;
    payout->series = name();
    payout->season = season;
    // An empty season is paid as soon as its payout starts, and the retention rule may then drop
    // it.
    const Result<uint64_t> rows = board->Size();
    if (rows.status().code() != Code::kNotFound) detail::Check(rows.status());
    payout->rows = rows.ok() ? *rows : 0;
    payout->finished = payout->rows == 0;
    return Access::Make<Payout>(store_, std::move(payout));
  });
}

Result<std::vector<PayoutRow>> Payout::Next(std::size_t count) const {
  return Guard([&] {
    if (Held(cell_).finished) return std::vector<PayoutRow>();
    return store_->engine.reader().Read(
        [&](View& view) { return UnacknowledgedRows(view, *cell_->board, count); });
  });
}

Status Payout::Acknowledge(uint64_t position, const WriteOptions& write) const {
  return Guard([&] {
    detail::PayoutCell& payout = Held(cell_);
    if (payout.finished && position <= payout.rows) return;
    // Another series may have taken the name.
    store_->engine.reader().Read(
        [&](View& view) { return RequireExists(*payout.board, view.TreesOf(*payout.board)); });
    detail::Check(WriteOne(store_, write, [&](Batch& batch) {
                    batch.AcknowledgePayout(payout.series, payout.season, position);
                  }).status());
    if (position == payout.rows) payout.finished = true;
  });
}

}  // namespace ladder
