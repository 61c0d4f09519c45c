#include <string>
#include <type_traits>

#include "api/access.h"
#include "board/board_query.h"
#include "board/board_scan.h"
#include "board/board_writer.h"
#include "board/catalog.h"
#include "board/score_text.h"
#include "board/wide_removal.h"

namespace ladder {

using detail::Access;
using detail::BoardQuery;
using detail::BoardWriter;
using detail::Guard;
using detail::Held;
using detail::WriteTxn;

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

}  // namespace detail

namespace {

// Spares a write without a request id the cost of a batch.
template <typename Write>
Result<Change> CommitOne(const std::shared_ptr<detail::StoreState>& store, bool sync,
                         const Write& write) {
  return Guard([&] {
    Held(store).BeginWrite();
    Change change;
    const uint64_t commit =
        store->engine.committer().Commit(sync, [&](WriteTxn& txn) { change = write(txn); });
    change.commit = commit;
    return change;
  });
}

Result<Change> RemoveAnyNumber(const std::shared_ptr<detail::StoreState>& store,
                               const std::shared_ptr<detail::BoardCell>& board,
                               const detail::RowSelection& rows, bool sync) {
  bool too_many = false;
  Result<Change> change = CommitOne(store, sync, [&](WriteTxn& txn) {
    const Result<Change> removed = Guard([&] { return BoardWriter(txn, *board).RemoveRows(rows); });
    too_many = txn.was_too_large();
    detail::Check(removed.status());
    return *removed;
  });
  if (!too_many) return change;
  return Guard([&] { return RemoveByRebuilding(store->engine, *board, rows); });
}

}  // namespace

template <auto kFunction, typename... Arguments>
auto Access::Query(const BoardView& view, const Arguments&... arguments) {
  return Guard([&] {
    const BoardCell& board = Held(view.cell_);
    const auto query = [&](View& state) {
      return (BoardQuery(state, board).*kFunction)(arguments...);
    };
    if (view.transaction_) return view.transaction_->TxnFor(board).Read(query);
    if (view.store_->timekeeper.HasPassed(board.expiry.load(std::memory_order_relaxed)))
      FailDropped(board);
    Reader& reader = view.store_->engine.reader();
    if (!view.nonblocking_) return reader.Read(query);
    if (auto answer = reader.TryRead(query)) return std::move(*answer);
    view.store_->fetcher.Fetch(
        board.id, [&reader, cell = view.cell_, ... kept = Kept<Arguments>(arguments)] {
          reader.Read(
              [&](View& state) { return (BoardQuery(state, *cell).*kFunction)(kept.get()...); });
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

std::string BoardView::FormatScore(const Score& score) const {
  return detail::FormatScore(options(), score);
}

Result<Score> BoardView::ParseScore(std::string_view text) const {
  return Guard([&] { return detail::ParseScore(options(), text); });
}

Result<uint64_t> BoardView::Size() const { return Access::Query<&BoardQuery::Size>(*this); }

Result<BoardSummary> BoardView::Summary() const {
  if (store_ && !nonblocking_ && !transaction_) {
    const Status caught_up = Guard([&] { store_->timekeeper.TryCatchUp(); });
    if (!caught_up.ok()) return caught_up;
  }
  return Access::Query<&BoardQuery::Summary>(*this);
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
  return CommitOne(store_, write.sync, [&](WriteTxn& txn) {
    return BoardWriter(txn, *cell_).Submit(member, score, options);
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
  if (write.request_id.empty())
    return RemoveAnyNumber(store_, cell_, detail::PositionRange{first, last}, write.sync);
  return WriteOne(store_, write, [&](Batch& batch) { batch.RemovePositions(*this, first, last); });
}

Result<Change> Board::RemoveInRange(const ScoreRange& range, const WriteOptions& write) const {
  if (write.request_id.empty()) return RemoveAnyNumber(store_, cell_, range, write.sync);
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
    detail::ScanBoard(store_->engine, *cell_,
                      [&](const Standing& standing) { return detail::CallHost(visit, standing); });
  });
}

}  // namespace ladder
