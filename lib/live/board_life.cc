#include "live/board_life.h"

#include "board/boards.h"
#include "board/roster.h"

namespace ladder::detail {
namespace {

void RequireNoSeason(std::string_view name, const BoardRecord& board, const char* action) {
  if (board.season) Fail(Code::kConflict, "season " + Quote(name) + " cannot " + action);
}

}  // namespace

bool DropBoard(Draft& draft, std::string_view name) {
  ValidateBoardName(name);
  const std::optional<BoardRecord> board = ReadBoard(draft, name);
  if (!board) return false;
  if (board->season && board->season->state == SeasonState::kOpen) {
    RequireNoSeason(name, *board, "be dropped while it is open; close it, or drop its series");
  }
  DiscardBoard(draft, name, *board);
  return true;
}

bool RenameBoard(TimedCommit& commit, std::string_view name, std::string_view new_name) {
  Draft& draft = commit.draft();
  ValidateBoardName(new_name);
  BoardRecord board = RequireBoard(draft, name);
  RequireNoSeason(name, board, "be renamed");
  if (name == new_name) return false;
  if (ReadBoard(draft, new_name)) {
    Fail(Code::kConflict, "there is a board named " + Quote(new_name) + " already");
  }
  RequireFreeName(draft, new_name);
  const std::optional<Time> expiry = board.deadline;
  commit.Reschedule(name, board, std::nullopt);
  SetRoster(draft, name, board, false);
  draft.SetRecord(RecordKey(RecordKind::kBoard, name), std::nullopt);
  SetRoster(draft, new_name, board, true);
  commit.Reschedule(new_name, board, expiry);
  return true;
}

Outcome ExpireBoard(TimedCommit& commit, std::string_view name, std::optional<Time> when) {
  std::optional<BoardRecord> board = ReadBoard(commit.draft(), name);
  if (!board) return Outcome::kSkipped;
  RequireNoSeason(name, *board, "expire, except by its series' retention rule");
  if (when && *when <= commit.now()) {
    DiscardBoard(commit.draft(), name, *board);
    return Outcome::kRemoved;
  }
  if (when == board->deadline) return Outcome::kUnchanged;
  commit.Reschedule(name, *board, when);
  return Outcome::kUpdated;
}

}  // namespace ladder::detail
