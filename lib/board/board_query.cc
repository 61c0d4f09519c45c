#include "board/board_query.h"

#include <algorithm>

#include "board/catalog.h"
#include "format/score_codec.h"
#include "tree/search.h"

namespace ladder::detail {
namespace {

void RequireFewRows(uint64_t rows) {
  if (rows <= kMaxRows) return;
  Fail(Code::kInvalidArgument, "one read covers at most " + std::to_string(kMaxRows) +
                                   " rows, not " + std::to_string(rows) +
                                   "; read it in pages, or scan the whole board");
}

double PercentileOf(uint64_t no_better, uint64_t size) {
  return 100 * static_cast<double>(no_better) / static_cast<double>(size);
}

}  // namespace

void FailMissingMetadata(std::string_view member) {
  Fail(Code::kDamaged, "the metadata of member " + Quote(member) + " is missing");
}

BoardQuery::Span BoardQuery::Span::Part(uint64_t offset, uint64_t count) const {
  const uint64_t first = begin + std::min(offset, end - begin);
  return {first, first + std::min(count, end - first)};
}

BoardQuery::BoardQuery(View& view, const BoardCell& board, const Reading& reading)
    : whole_(view),
      view_(&view),
      board_(board),
      trees_(board.TreesIn(view)),
      tree_(RequireExists(board, trees_).entries),
      distinct_(trees_.distinct),
      ties_(board.options.ties),
      id_space_(board.options.id_space),
      with_metadata_(reading.with_metadata),
      with_profiles_(reading.with_profiles) {
  if (reading.lens) Narrow(reading.lens->FocusOn(view, board, trees_));
}

BoardQuery::BoardQuery(View& view, const BoardCell& board, const Reading& reading,
                       const Focus& focus)
    : BoardQuery(view, board, {nullptr, reading.with_metadata, reading.with_profiles}) {
  Narrow(focus);
}

void BoardQuery::Narrow(const Focus& focus) {
  distinct_ = {};
  if (focus.partition) {
    view_ = &partition_.emplace(whole_, focus.tree, *focus.partition);
    return;
  }
  tree_ = focus.tree;
  ties_ = Ties::kId;
  id_space_ = focus.id_space;
}

void BoardQuery::Annotate(std::span<const Entry> entries, std::span<Standing> rows) const {
  if ((trees_.used_sides == 0 && !with_profiles_) || whole_.missed()) return;
  const bool is_whole_board = !partition_ && tree_ == trees_.entries;
  const RowsRead read{whole_,         board_,         trees_,  id_space_,
                      is_whole_board, with_profiles_, entries, rows};
  for (const auto& feature : board_.registry->features()) feature->Annotate(read);
}

std::optional<Score> BoardQuery::ScoreOf(std::string_view member) const {
  const std::optional<EntryValue> value = view_->Find(tree_, StoredId(ties_, member));
  if (!value || value->anonymous()) return std::nullopt;
  return DecodeScore(board_.options, value->score);
}

std::optional<uint64_t> BoardQuery::Rank(std::string_view member) const {
  const auto ranked = RankOf(StoredId(ties_, member), false);
  if (!ranked) return std::nullopt;
  return ranked->better + 1;
}

std::optional<Standing> BoardQuery::Find(std::string_view member) const {
  const StoredId id(ties_, member);
  const std::optional<RankedValue> ranked = RankOf(id, true);
  std::optional<Standing> standing;
  if (!ranked) return standing;
  const Entry entry{id, ranked->value};
  Describe(entry, standing.emplace());
  standing->rank = ranked->better + 1;
  standing->position = ranked->before + 1;
  standing->dense = DenseRank(ranked->value.score);
  standing->total = Size();
  Annotate({&entry, 1}, {&*standing, 1});
  return standing;
}

uint64_t BoardQuery::RankOfScore(const Score& score) const {
  return CountUpTo(EncodeScore(board_.options, score), false) + 1;
}

std::optional<double> BoardQuery::Percentile(std::string_view member) const {
  const std::optional<uint64_t> rank = Rank(member);
  const uint64_t size = Size();
  if (!rank || *rank > size) return std::nullopt;
  return PercentileOf(size - *rank + 1, size);
}

std::optional<Score> BoardQuery::ScoreAtPercentile(double percentile) const {
  if (!(percentile >= 0 && percentile <= 100)) {
    Fail(Code::kInvalidArgument, "a percentile is from 0 to 100");
  }
  const uint64_t size = Size();
  if (size == 0) return std::nullopt;
  // By the same arithmetic as Percentile, so that the two agree to the last bit.
  const uint64_t short_of_it =
      CountLeading(size, [&](std::size_t i) { return PercentileOf(i + 1, size) < percentile; });
  EntryList rows;
  view_->Rows(tree_, size - 1 - short_of_it, 1, rows);
  if (rows.empty()) return std::nullopt;
  return DecodeScore(board_.options, rows[0].value.score);
}

std::vector<Standing> BoardQuery::Page(uint64_t offset, std::size_t count) const {
  return Standings(Span{0, Size()}.Part(offset, count));
}

std::size_t BoardQuery::PageInto(uint64_t offset, std::size_t count,
                                 std::vector<Standing>* rows) const {
  EntryList entries;
  ReadRows(Span{0, Size()}.Part(offset, count), entries, *rows);
  return rows->size();
}

CursorPage BoardQuery::PageAfter(std::string_view cursor, std::size_t count) const {
  return PageOf(Span{0, Size()}.Part(cursor.empty() ? 0 : OffsetOf(cursor), count), cursor);
}

CursorPage BoardQuery::PageBefore(std::string_view cursor, std::size_t count) const {
  const uint64_t end = cursor.empty() ? Size() : OffsetOf(cursor);
  return PageOf({end - std::min<uint64_t>(count, end), end}, cursor);
}

std::vector<Standing> BoardQuery::Around(std::string_view member, Window window) const {
  const auto ranked = RankOf(StoredId(ties_, member), true);
  const uint64_t size = Size();
  if (!ranked || view_->missed()) return {};
  const uint64_t rows = std::min(
      size, std::min<uint64_t>(window.above, size) + std::min<uint64_t>(window.below, size) + 1);
  const uint64_t first = ranked->before - std::min<uint64_t>(window.above, ranked->before);
  return Page(std::min(first, size - rows), rows);
}

LeaderboardScreen BoardQuery::Screen(std::string_view member, std::size_t top_count,
                                     Window window) const {
  return {Page(0, top_count), Find(member), Around(member, window), Size()};
}

uint64_t BoardQuery::CountInRange(const ScoreRange& range) const {
  const Span span = SpanOfScores(range);
  return span.end - span.begin;
}

std::vector<Standing> BoardQuery::PageInRange(const ScoreRange& range, uint64_t offset,
                                              std::size_t count) const {
  return Standings(SpanOfScores(range).Part(offset, count));
}

std::vector<FriendStanding> BoardQuery::Among(const std::vector<std::string>& members) const {
  RequireFewRows(members.size());
  std::vector<std::string_view> distinct(members.begin(), members.end());
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  std::vector<FriendStanding> friends;
  for (const std::string_view member : distinct) {
    if (std::optional<Standing> standing = Find(member)) friends.push_back({std::move(*standing)});
  }
  std::ranges::sort(friends, {}, &Standing::position);
  for (std::size_t i = 0; i < friends.size(); ++i) {
    const bool tied = i > 0 && friends[i].rank == friends[i - 1].rank;
    friends[i].local_rank = tied ? friends[i - 1].local_rank : i + 1;
  }
  return friends;
}

std::vector<Standing> BoardQuery::Standings(Span span) const {
  EntryList entries;
  std::vector<Standing> standings;
  ReadRows(span, entries, standings);
  return standings;
}

// Only the first row's ranks need the tree. The others follow from their neighbours.
void BoardQuery::ReadRows(Span span, EntryList& entries, std::vector<Standing>& standings) const {
  if (view_->missed()) return;
  const uint64_t offset = span.begin;
  RequireFewRows(span.end - offset);
  entries.reserve(span.end - offset);
  const std::optional<uint64_t> better = view_->Rows(tree_, offset, span.end - offset, entries);
  if (view_->missed()) return;
  standings.resize(entries.size());
  if (entries.empty()) return;
  const uint64_t total = Size();
  uint64_t rank = 1 + (better ? *better : CountUpTo(entries[0].value.score, false));
  std::optional<uint64_t> dense = DenseRank(entries[0].value.score);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i > 0 && entries[i].value.score != entries[i - 1].value.score) {
      rank = offset + i + 1;
      if (dense) ++*dense;
    }
    Standing& standing = standings[i];
    Describe(entries[i], standing);
    standing.rank = rank;
    standing.position = offset + i + 1;
    standing.dense = dense;
    standing.total = total;
  }
  Annotate({entries.data(), entries.size()}, standings);
}

void BoardQuery::Describe(const Entry& entry, Standing& standing) const {
  standing.anonymous = entry.value.anonymous();
  if (TiesByArrival(ties_) && !standing.anonymous) {
    standing.member.assign(entry.id);
  } else {
    standing.member = MemberOf(ties_, entry);
  }
  standing.score = DecodeScore(board_.options, entry.value.score);
  standing.previous_rank.reset();
  standing.seat.reset();
  standing.profile.clear();
  standing.metadata.clear();
  if (!entry.value.has_metadata() || !with_metadata_) return;
  const bool found =
      view_->CopyRecord(RecordKey(RecordKind::kMetadata, tree_, entry.id), standing.metadata);
  if (!found && !view_->missed()) FailMissingMetadata(standing.member);
}

std::optional<uint64_t> BoardQuery::DenseRank(const ScoreWords& score) const {
  if (!distinct_) return std::nullopt;
  return view_->CountBefore(distinct_, SortKey(distinct_, score)) + 1;
}

// The members with a better score, and if `inclusive` those with this one.
uint64_t BoardQuery::CountUpTo(const ScoreWords& score, bool inclusive) const {
  const std::optional<ScoreWords> bound = inclusive ? NextScore(tree_, score) : score;
  return bound ? view_->CountBefore(tree_, SortKey(tree_, *bound)) : Size();
}

BoardSummary BoardQuery::Summary() const {
  const auto record = view_->Record(RecordKey(RecordKind::kBoard, board_.name));
  return record ? Summarize(board_.name, DecodeBoard(*record), Size()) : BoardSummary();
}

BoardQuery::Span BoardQuery::SpanOf(const RowSelection& rows) const {
  const auto* positions = std::get_if<PositionRange>(&rows);
  if (positions == nullptr) return SpanOfScores(std::get<ScoreRange>(rows));
  if (positions->first == 0 || positions->last == 0) {
    Fail(Code::kInvalidArgument, "there is no position 0: the first is 1, and the last is -1");
  }
  const auto size = static_cast<int64_t>(Size());
  const int64_t begin = positions->first > 0 ? positions->first - 1 : size + positions->first;
  const int64_t end = positions->last > 0 ? positions->last : size + positions->last + 1;
  const int64_t first = std::clamp<int64_t>(begin, 0, size);
  return {static_cast<uint64_t>(first), static_cast<uint64_t>(std::clamp(end, first, size))};
}

BoardQuery::Span BoardQuery::SpanOfScores(const ScoreRange& range) const {
  std::optional<ScoreWords> best;
  std::optional<ScoreWords> worst;
  if (range.best) best = EncodeScore(board_.options, *range.best);
  if (range.worst) worst = EncodeScore(board_.options, *range.worst);
  if (best && worst && *worst < *best) {
    Fail(Code::kInvalidArgument, "the range's `best` is worse than its `worst` on board " +
                                     Quote(board_.name) + "; swap them");
  }
  const uint64_t begin = best ? CountUpTo(*best, range.exclude_best) : 0;
  const uint64_t end = worst ? CountUpTo(*worst, !range.exclude_worst) : Size();
  return {begin, std::max(begin, end)};
}

// A cursor is the gap just before a sort key, which need not be any entry's.
std::string BoardQuery::CursorAt(std::string_view key) const {
  std::string cursor;
  PutOrdered(cursor, board_.birth);
  return ToHex(cursor.append(key));
}

uint64_t BoardQuery::OffsetOf(std::string_view cursor) const {
  const std::string prefix = CursorAt({});
  const bool plausible =
      cursor.starts_with(prefix) && cursor.size() <= prefix.size() + 2 * (kMaxSortKeyBytes + 1);
  const std::optional<std::string> key =
      plausible ? FromHex(cursor.substr(prefix.size())) : std::nullopt;
  if (!key || key->size() < tree_.score_bytes()) {
    Fail(Code::kInvalidArgument, Quote(cursor) + " is not a cursor of board " + Quote(board_.name));
  }
  return view_->CountBefore(tree_, *key);
}

CursorPage BoardQuery::PageOf(Span span, std::string_view cursor) const {
  CursorPage page{{}, std::string(cursor), std::string(cursor), span.begin > 0, span.end < Size()};
  EntryList entries;
  ReadRows(span, entries, page.rows);
  if (entries.empty()) return page;
  page.previous = CursorAt(SortKey(tree_, entries.front().id, entries.front().value));
  page.next = CursorAt(std::string(SortKey(tree_, entries.back().id, entries.back().value)) + '\0');
  return page;
}

}  // namespace ladder::detail
