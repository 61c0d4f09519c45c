#include <string>
#include <type_traits>

#include "api/access.h"
#include "board/board_query.h"
#include "board/board_scan.h"
#include "board/board_writer.h"
#include "board/catalog.h"
#include "board/score_text.h"
#include "command/fetch_ahead.h"
#include "features/groups/groups.h"
#include "features/leagues/leagues.h"

namespace ladder {

using detail::Access;
using detail::BoardQuery;
using detail::BoardWriter;
using detail::Guard;
using detail::Held;
using detail::StoreTxn;

namespace detail {

// A query that runs later needs its own copy of what the caller only lent, and rows of its own.
template <typename T>
class Kept {
 public:
  explicit Kept(T value) : value_(std::move(value)) {}
  const auto& get() const { return value_; }

 private:
  std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T> value_;
};

template <>
class Kept<std::vector<Standing>*> {
 public:
  explicit Kept(std::vector<Standing>* /*callers*/) {}
  std::vector<Standing>* get() const { return &rows_; }

 private:
  mutable std::vector<Standing> rows_;
};

// The function is one of BoardQuery's, or takes what a BoardQuery is made from.
template <auto kFunction, typename... Arguments>
auto RunQuery(View& view, const BoardCell& board, const Reading& reading,
              const Arguments&... arguments) {
  if constexpr (std::is_member_function_pointer_v<decltype(kFunction)>) {
    return (BoardQuery(view, board, reading).*kFunction)(arguments...);
  } else {
    return kFunction(view, board, reading, arguments...);
  }
}

}  // namespace detail

template <auto kFunction, typename... Arguments>
auto Access::Query(const BoardView& view, const Arguments&... arguments) {
  return Guard([&] {
    const BoardCell& board = Held(view.cell_);
    const auto query = [&](View& state) {
      return RunQuery<kFunction>(state, board, view.reading_, arguments...);
    };
    StoreCore& core = view.store_->core;
    if (view.snapshot_) {
      core.database().RequireOpen();
      SnapshotView state(view.snapshot_->snapshot);
      return query(state);
    }
    if (view.transaction_) {
      StoreTxn& txn = view.transaction_->TxnFor(board);
      RequireExists(board, txn.StateOf(board).trees);
      return core.fence().Read(board.id, query,
                               [&](const auto& fenced) { return txn.Read(fenced); });
    }
    if (core.timekeeper().HasPassed(board.expiry.load(std::memory_order_relaxed)))
      FailDropped(board);
    if (!view.nonblocking_) {
      if (core.timekeeper().HasPassed(board.alarm.load(std::memory_order_relaxed)))
        core.timekeeper().RingFor(board);
      return core.Read(board, query);
    }

    auto answer = core.reader().TryRead([&](View& state) {
      if (core.fence().Around(board.id))
        Fail(Code::kNotInMemory, "a long write is changing this board");
      return query(state);
    });
    if (answer) return std::move(*answer);
    view.store_->fetcher.Fetch(board.id, [&core, cell = view.cell_, reading = view.reading_,
                                          ... kept = Kept<Arguments>(arguments)] {
      core.reader().Read(
          [&](View& state) { return RunQuery<kFunction>(state, *cell, reading, kept.get()...); });
    });
    Fail(Code::kNotInMemory, "this is not in memory yet; it is being fetched");
  });
}

const std::string& BoardView::name() const {
  static const std::string kNone;
  return cell_ ? cell_->name : kNone;
}

const BoardOptions& BoardView::options() const {
  static const BoardOptions kNone{.columns = {}};
  return cell_ ? cell_->options : kNone;
}

BoardView BoardView::WithoutMetadata() const {
  BoardView view = *this;
  view.reading_.with_metadata = false;
  return view;
}

BoardView BoardView::WithProfiles() const {
  BoardView view = *this;
  view.reading_.with_profiles = true;
  return view;
}

BoardView BoardView::InGroup(std::string_view grouping, std::string_view group) const {
  BoardView view = *this;
  view.reading_.lens = detail::GroupLens(grouping, group);
  return view;
}

BoardView BoardView::Groups(std::string_view grouping) const {
  BoardView view = *this;
  view.reading_.lens = detail::GroupLens(grouping, std::nullopt);
  return view;
}

std::string BoardView::FormatScore(const Score& score) const {
  return detail::FormatScore(options(), score);
}

Result<Score> BoardView::ParseScore(std::string_view text) const {
  return Guard([&] { return detail::ParseScore(options(), text); });
}

Result<uint64_t> BoardView::Size() const { return Access::Query<&BoardQuery::Size>(*this); }

Result<BoardSummary> BoardView::Summary() const {
  if (store_ && !nonblocking_ && !transaction_ && !snapshot_) {
    const Status caught_up = Guard(
        [&] { store_->core.timekeeper().CatchUpOn([&](StoreTxn& txn) { txn.StateOf(*cell_); }); });
    if (!caught_up.ok()) return caught_up;
  }
  Result<BoardSummary> summary = Access::Query<&BoardQuery::Summary>(*this);
  if (!summary.ok() || snapshot_) return summary;
  return Guard([&] {
    summary->catching_up |= store_->core.timekeeper().HasPassed(cell_->alarm);
    return std::move(*summary);
  });
}

Result<std::optional<Score>> BoardView::ScoreOf(std::string_view member) const {
  return Access::Query<&BoardQuery::ScoreOf>(*this, member);
}

Result<std::optional<uint64_t>> BoardView::Rank(std::string_view member) const {
  return Access::Query<&BoardQuery::Rank>(*this, member);
}

Result<std::optional<Standing>> BoardView::Find(std::string_view member) const {
  return Access::Query<&BoardQuery::Find>(*this, member);
}

Result<uint64_t> BoardView::RankOfScore(const Score& score) const {
  return Access::Query<&BoardQuery::RankOfScore>(*this, score);
}

Result<std::optional<double>> BoardView::Percentile(std::string_view member) const {
  return Access::Query<&BoardQuery::Percentile>(*this, member);
}

Result<std::optional<Score>> BoardView::ScoreAtPercentile(double percentile) const {
  return Access::Query<&BoardQuery::ScoreAtPercentile>(*this, percentile);
}

Result<std::vector<Standing>> BoardView::Cohort(std::string_view member) const {
  return Access::Query<&detail::CohortOf>(*this, member);
}

Result<std::vector<Standing>> BoardView::Top(std::size_t count) const { return Page(0, count); }

Result<std::vector<Standing>> BoardView::Page(uint64_t offset, std::size_t count) const {
  return Access::Query<&BoardQuery::Page>(*this, offset, count);
}

Status BoardView::Page(uint64_t offset, std::size_t count, std::vector<Standing>& rows) const {
  const Result<std::size_t> read =
      Access::Query<&BoardQuery::PageInto>(*this, offset, count, &rows);
  if (!read.ok()) rows.clear();
  return read.status();
}

Result<CursorPage> BoardView::PageAfter(std::string_view cursor, std::size_t count) const {
  return Access::Query<&BoardQuery::PageAfter>(*this, cursor, count);
}

Result<CursorPage> BoardView::PageBefore(std::string_view cursor, std::size_t count) const {
  return Access::Query<&BoardQuery::PageBefore>(*this, cursor, count);
}

Result<std::vector<Standing>> BoardView::Around(std::string_view member, Window window) const {
  return Access::Query<&BoardQuery::Around>(*this, member, window);
}

Result<LeaderboardScreen> BoardView::Screen(std::string_view member, std::size_t top_count,
                                            Window window) const {
  return Access::Query<&BoardQuery::Screen>(*this, member, top_count, window);
}

Result<uint64_t> BoardView::CountInRange(const ScoreRange& range) const {
  return Access::Query<&BoardQuery::CountInRange>(*this, range);
}

Result<std::vector<Standing>> BoardView::PageInRange(const ScoreRange& range, uint64_t offset,
                                                     std::size_t count) const {
  return Access::Query<&BoardQuery::PageInRange>(*this, range, offset, count);
}

Result<std::vector<FriendStanding>> BoardView::Among(
    const std::vector<std::string>& members) const {
  return Access::Query<&BoardQuery::Among>(*this, members);
}

Result<Change> Board::Submit(std::string_view member, const Score& score,
                             const SubmitOptions& options, const WriteOptions& write) const {
  if (!write.request_id.empty()) {
    return WriteOne(store_, write,
                    [&](Batch& batch) { batch.Submit(*this, member, score, options); });
  }
  // What SubmitCommand does, without the cost of a batch.
  return Guard([&] {
    Change change;
    detail::StoreCore& core = Held(store_).core;
    FetchAhead(core, *cell_, member);
    const uint64_t commit = core.Write({.sync = write.sync}, [&](StoreTxn& txn) {
      change = BoardWriter(txn, *cell_).Submit(member, score, options);
    });
    change.commit = commit;
    return change;
  });
}

Result<Change> Board::Remove(std::string_view member, const RemoveOptions& options,
                             const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.Remove(*this, member, options); });
}

Result<Change> Board::SetMetadata(std::string_view member, std::string_view metadata,
                                  const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.SetMetadata(*this, member, metadata); });
}

Result<Change> Board::RemovePositions(int64_t first, int64_t last,
                                      const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.RemovePositions(*this, first, last); });
}

Result<Change> Board::RemoveInRange(const ScoreRange& range, const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.RemoveInRange(*this, range); });
}

Result<Change> Board::Vote(std::string_view voter, std::string_view member,
                           const VoteOptions& options, const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.Vote(*this, voter, member, options); });
}

Result<Change> Board::Retract(std::string_view voter, std::string_view member,
                              const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.Retract(*this, voter, member); });
}

BoardView Board::Nonblocking() const {
  BoardView view = *this;  // NOLINT(cppcoreguidelines-slicing): a Board adds no data.
  view.nonblocking_ = true;
  return view;
}

Status Board::Scan(const std::function<bool(const Standing&)>& visit) const {
  return Guard([&] {
    const detail::CallbackScope scope(Held(store_));
    if (store_->core.timekeeper().HasPassed(cell_->expiry)) FailDropped(*cell_);
    if (store_->core.timekeeper().HasPassed(cell_->alarm))
      store_->core.timekeeper().RingFor(*cell_);
    detail::ScanBoard(store_->core.TakeSnapshot(), *cell_,
                      [&](const Standing& standing) { return detail::CallHost(visit, standing); });
  });
}

}  // namespace ladder
