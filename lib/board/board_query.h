// Every read of a board, in terms of one View. board.h says what each one means.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "board/board_registry.h"
#include "board/partition.h"
#include "engine/view.h"
#include "ladder/board.h"

namespace ladder::detail {

// Both ends are included, and count from 1, or back from -1.
struct PositionRange {
  int64_t first = 0;
  int64_t last = 0;
};
using RowSelection = std::variant<PositionRange, ScoreRange>;

// What a view reads in place of its board's entries.
struct Focus {
  TreeId tree;
  // Without one, the tree ranks things that are not members, and their ids break its ties.
  std::optional<Partition> partition{};
  std::string_view id_space{};  // Of such things.
};

class Lens {
 public:
  Lens() = default;
  Lens(const Lens&) = delete;
  Lens& operator=(const Lens&) = delete;
  virtual ~Lens() = default;

  // Fails with kInvalidArgument if the board has no such ranking.
  virtual Focus FocusOn(View& view, const BoardCell& board, const BoardTrees& trees) const = 0;
};

class BoardQuery {
 public:
  // Offsets in the board's order.
  struct Span {
    uint64_t begin = 0;
    uint64_t end = 0;

    // Skips `offset` and keeps up to `count`.
    Span Part(uint64_t offset, uint64_t count) const;
  };

  // Fails with kNotFound if the board was dropped.
  BoardQuery(View& view, const BoardCell& board, const Reading& reading = {});
  // Keeps the other choices of `reading`.
  BoardQuery(View& view, const BoardCell& board, const Reading& reading, const Focus& focus);

  uint64_t Size() const { return view_->Size(tree_); }
  std::optional<Score> ScoreOf(std::string_view member) const;
  std::optional<uint64_t> Rank(std::string_view member) const;
  std::optional<Standing> Find(std::string_view member) const;
  uint64_t RankOfScore(const Score& score) const;
  std::optional<double> Percentile(std::string_view member) const;
  std::optional<Score> ScoreAtPercentile(double percentile) const;
  std::vector<Standing> Page(uint64_t offset, std::size_t count) const;
  // Gives the number of rows.
  std::size_t PageInto(uint64_t offset, std::size_t count, std::vector<Standing>* rows) const;
  CursorPage PageAfter(std::string_view cursor, std::size_t count) const;
  CursorPage PageBefore(std::string_view cursor, std::size_t count) const;
  std::vector<Standing> Around(std::string_view member, Window window) const;
  LeaderboardScreen Screen(std::string_view member, std::size_t top_count, Window window) const;
  uint64_t CountInRange(const ScoreRange& range) const;
  std::vector<Standing> PageInRange(const ScoreRange& range, uint64_t offset,
                                    std::size_t count) const;
  std::vector<FriendStanding> Among(const std::vector<std::string>& members) const;
  BoardSummary Summary() const;
  Span SpanOf(const RowSelection& rows) const;

 private:
  // An erased row has an id too, which must not be found.
  std::optional<RankedValue> RankOf(std::string_view id, bool with_before) const {
    std::optional<RankedValue> ranked = view_->Rank(tree_, id, with_before);
    if (ranked && ranked->value.anonymous()) ranked.reset();
    return ranked;
  }
  void Narrow(const Focus& focus);
  void Annotate(std::span<const Entry> entries, std::span<Standing> rows) const;
  std::vector<Standing> Standings(Span span) const;
  // Overwrites `standings`, whose memory it reuses. `entries` gets the same rows.
  void ReadRows(Span span, EntryList& entries, std::vector<Standing>& standings) const;
  void Describe(const Entry& entry, Standing& standing) const;
  std::optional<uint64_t> DenseRank(const ScoreWords& score) const;
  uint64_t CountUpTo(const ScoreWords& score, bool inclusive) const;
  Span SpanOfScores(const ScoreRange& range) const;
  std::string CursorAt(std::string_view key) const;
  uint64_t OffsetOf(std::string_view cursor) const;
  CursorPage PageOf(Span span, std::string_view cursor) const;

  View& whole_;
  std::optional<PartitionView> partition_;
  View* view_;
  const BoardCell& board_;
  const BoardTrees trees_;
  TreeId tree_;
  TreeId distinct_;
  Ties ties_;
  std::string_view id_space_;
  const bool with_metadata_;
  const bool with_profiles_;
};

// For an entry whose flags promise metadata that is not there.
[[noreturn]] void FailMissingMetadata(std::string_view member);

}  // namespace ladder::detail
