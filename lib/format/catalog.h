// The framed records that describe a store: its head file, its checkpoint mark and its boards.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/entry.h"
#include "format/journal_batch.h"
#include "ladder/board.h"

namespace ladder::detail {

// How a store keeps its order and its journal.
enum class Layout : uint8_t {
  kVersion1,    // One RocksDB key for each entry and for each journal record.
  kConverting,  // Pages and journal files, with some entries still as version 1 left them.
  kPaged,
};

// Kept outside RocksDB, which cannot tell a shortened log from a short one.
struct Head {
  bool created = false;        // False while the store is first being made.
  uint64_t synced_commit = 0;  // A recovery that ends before this has lost data.
  // A salvage has dropped a part of RocksDB's log, and has yet to rebuild the counts.
  bool salvaging = false;
  Layout layout = Layout::kVersion1;
};

// A board's place for a tree that a feature keeps beside its entries. Features declare their own,
// and docs/format.md lists them all.
enum class Side : uint8_t {
  kStagedRows = 0,  // It has no entries, only records: the rows of a load that is being applied.
  kRanksAtMark = 12,
};
inline constexpr std::size_t kSides = 16;

// Replaced as a whole when a board is rebuilt.
struct BoardTrees {
  TreeId entries;
  // On a dense board, one entry for each distinct score: the id is the score's sort key, and the
  // tie word is the number of members who have it.
  TreeId distinct;
  std::array<TreeId, kSides> sides{};
  uint16_t used_sides = 0;  // A bit for each.

  TreeId operator[](Side side) const { return sides[static_cast<std::size_t>(side)]; }
  void Set(Side side, TreeId tree);
  // Without the empty places.
  std::vector<TreeId> All() const;
};

struct SeasonRecord {
  uint64_t number = 0;
  SeasonState state = SeasonState::kOpen;
  Time start{};
  std::optional<Time> end{};
};

// The value of a RecordKind::kBoard record, whose key holds the name.
struct BoardRecord {
  uint64_t id = 0;
  BoardOptions options;
  BoardTrees trees;
  // An arrival number. Unlike the id, it is the same in all the stores that follow one log.
  uint64_t birth = 0;
  bool listed = true;  // Whether the MemberBoardIndex holds its ids.
  // When a season next changes its state, or any other board expires.
  std::optional<Time> deadline{};
  std::optional<SeasonRecord> season{};
  // When features next have work on it, which may take many commits. See Alarms.
  std::optional<Time> alarm{};
  bool is_behind = false;  // They have begun that work.
  // A board that is no season can be sealed and paid too. The salt is as that of a series.
  SeasonState seal = SeasonState::kOpen;
  uint64_t salt = 0;

  SeasonState& state() { return season ? season->state : seal; }
  SeasonState state() const { return season ? season->state : seal; }
  std::optional<Time> expiry() const { return season ? std::nullopt : deadline; }
};

std::string SeasonName(std::string_view series, uint64_t number);
// The series to which a board of this name would belong.
std::optional<std::string_view> SeriesOfName(std::string_view board);

std::string EncodeHead(const Head& head);
Head DecodeHead(std::string_view frame);

// The mark says that the data families are complete up to these counters.
std::string EncodeMark(const Counters& counters);
Counters DecodeMark(std::string_view frame);

std::string EncodeBoard(const BoardRecord& board);
BoardRecord DecodeBoard(std::string_view frame);

}  // namespace ladder::detail
