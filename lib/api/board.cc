#include <string>
#include <type_traits>

#include "api/access.h"
#include "board/board_query.h"
#include "board/board_scan.h"
#include "board/board_writer.h"
#include "board/score_text.h"

namespace ladder {

using detail::Access;
using detail::BoardQuery;
using detail::BoardWriter;
using detail::Guard;
using detail::Held;

namespace {

// A query that runs later needs its own copy of what the caller only lent.
template <typename T>
using Owned = std::conditional_t<std::is_same_v<T, std::string_view>, std::string, T>;

template <typename Write>
Result<Change> CommitOne(const std::shared_ptr<detail::StoreState>& store,
                         const std::shared_ptr<detail::BoardCell>& board,
                         const WriteOptions& options, const Write& write) {
  return Guard([&] {
    Change change;
    const uint64_t commit =
        Held(store).engine.committer().Commit(options.sync, [&](detail::Draft& draft) {
          BoardWriter writer(draft, *board);
          change = write(writer);
        });
    change.commit = commit;
    return change;
  });
}

}  // namespace

template <auto kFunction, typename... Arguments>
auto Access::Query(const BoardView& view, const Arguments&... arguments) {
  return Guard([&] {
    const BoardCell& board = Held(view.cell_);
    const auto query = [&](View& state) {
      return (BoardQuery(state, board).*kFunction)(arguments...);
    };
    if (view.transaction_) return view.transaction_->DraftFor(board).Read(query);
    Reader& reader = view.store_->engine.reader();
    if (!view.nonblocking_) return reader.Read(query);
    if (auto answer = reader.TryRead(query)) return std::move(*answer);
    view.store_->fetcher.Fetch(
        board.id, [&reader, cell = view.cell_, ... kept = Owned<Arguments>(arguments)] {
          reader.Read([&](View& state) { return (BoardQuery(state, *cell).*kFunction)(kept...); });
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
  return CommitOne(store_, cell_, write,
                   [&](BoardWriter& writer) { return writer.Submit(member, score, options); });
}

Result<Change> Board::Remove(std::string_view member, const RemoveOptions& options,
                             const WriteOptions& write) const {
  return CommitOne(store_, cell_, write,
                   [&](BoardWriter& writer) { return writer.Remove(member, options); });
}

Result<Change> Board::SetMetadata(std::string_view member, std::string_view metadata,
                                  const WriteOptions& write) const {
  return CommitOne(store_, cell_, write,
                   [&](BoardWriter& writer) { return writer.SetMetadata(member, metadata); });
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
