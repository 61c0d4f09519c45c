// One operation of a Batch. Every write that is data can be put as these.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "board/board_query.h"
#include "board/board_registry.h"
#include "ladder/seasons.h"

namespace ladder::detail {

// What a Series handle points to.
struct SeriesCell {
  const std::shared_ptr<BoardRegistry> registry;
  const std::string name;
  const uint64_t birth;
  const SeriesOptions options;
  // The season that was open at the last write. Only a commit may touch it.
  std::shared_ptr<BoardCell> latest{};
};

struct SeriesDefinition {
  SeriesOptions options;
  // As the caller's machine knows them, so that every copy of the store uses the same.
  std::string zone_rules;
  uint64_t salt = 0;  // Random, for SeriesRecord.
};

// What a plain write through a Board handle does without. Copies of a batch share it.
struct OperationDetails {
  std::string name;  // Of the board or series, or for moderation of the id space.
  std::shared_ptr<SeriesCell> series;
  std::string other;  // A voter, or a new name.
  int64_t weight = 0;
  uint64_t season = 0;
  uint64_t position = 0;
  std::optional<Time> time;
  std::variant<RowSelection, BoardOptions, SeriesDefinition, std::vector<Tier>> value;
};

struct Operation {
  // The numbers are stored.
  enum class Kind : uint8_t {
    kSubmit,
    kRemove,
    kSetMetadata,
    kRequire,
    kRemoveRows,
    kVote,
    kRetract,
    // From here on an operation has only a name to go by.
    kCreateBoard,
    kDropBoard,
    kRenameBoard,
    kExpireBoard,
    kCreateSeries,
    kDropSeries,
    kCloseSeason,
    kSealSeason,
    kStartPayout,
    kAcknowledgePayout,
    kHide,
    kUnhide,
    kPurgeVotes,
    kErase,
  };

  const std::string& name() const { return board ? board->name : details->name; }
  bool has_target() const { return kind < Kind::kCreateBoard; }

  Kind kind = Kind::kSubmit;
  // The cell and not the handle, so that a queued batch does not keep its store open.
  std::shared_ptr<BoardCell> board;
  std::string member;
  std::optional<Score> score;
  SubmitOptions options;
  std::shared_ptr<OperationDetails> details;
};

}  // namespace ladder::detail
