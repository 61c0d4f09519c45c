// The framed records that describe a store: its head file, its checkpoint mark and its boards.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "format/entry.h"
#include "format/journal_batch.h"
#include "ladder/board.h"

namespace ladder::detail {

// Kept outside RocksDB, which cannot tell a shortened log from a short one.
// How a store keeps its order and its journal.
enum class Layout : uint8_t {
  kVersion1,    // One RocksDB key for each entry and for each journal record.
  kConverting,  // Pages and journal files, with some entries still as version 1 left them.
  kPaged,
};

struct Head {
  bool created = false;        // False while the store is first being made.
  uint64_t synced_commit = 0;  // A recovery that ends before this has lost data.
  // A salvage has dropped a part of RocksDB's log, and has yet to rebuild the counts.
  bool salvaging = false;
  Layout layout = Layout::kVersion1;
};

// Replaced as a whole when a board is rebuilt.
struct BoardTrees {
  TreeId entries;
  // On a dense board, one entry for each distinct score: the id is the score's sort key, and the
  // tie word is the number of members who have it.
  TreeId distinct;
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

  std::optional<Time> expiry() const { return season ? std::nullopt : deadline; }
};

std::string EncodeHead(const Head& head);
Head DecodeHead(std::string_view frame);

// The mark says that the data families are complete up to these counters.
std::string EncodeMark(const Counters& counters);
Counters DecodeMark(std::string_view frame);

std::string EncodeBoard(const BoardRecord& board);
BoardRecord DecodeBoard(std::string_view frame);

}  // namespace ladder::detail
