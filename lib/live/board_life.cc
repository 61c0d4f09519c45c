#include "live/board_life.h"

#include "board/catalog.h"
#include "board/member_board_index.h"

namespace ladder::detail {
namespace {

void RequireNoSeason(std::string_view name, const BoardRecord& board, const char* action) {
  if (board.season) Fail(Code::kConflict, "season " + Quote(name) + " cannot " + action);
}

}  // namespace

bool DropBoard(WriteTxn& txn, std::string_view name) {
  ValidateBoardName(name);
  const std::optional<BoardRecord> board = ReadBoard(txn, name);
  if (!board) return false;
  if (board->season && board->season->state == SeasonState::kOpen) {
    RequireNoSeason(name, *board, "be dropped while it is open; close it, or drop its series");
  }
  DiscardBoard(txn, name, *board);
  return true;
}

bool RenameBoard(TimedCommit& commit, std::string_view name, std::string_view new_name) {
  WriteTxn& txn = commit.txn();
  ValidateBoardName(new_name);
  BoardRecord board = RequireBoard(txn, name);
  RequireNoSeason(name, board, "be renamed");
  if (name == new_name) return false;
  if (ReadBoard(txn, new_name)) {
    Fail(Code::kConflict, "there is a board named " + Quote(new_name) + " already");
  }
  RequireFreeName(txn, new_name);
  const std::optional<Time> expiry = board.deadline;
  commit.Reschedule(name, board, std::nullopt);
  SetRoster(txn, name, board, false);
  txn.SetRecord(RecordKey(RecordKind::kBoard, name), std::nullopt);
  SetRoster(txn, new_name, board, true);
  commit.Reschedule(new_name, board, expiry);
  return true;
}

Outcome ExpireBoard(TimedCommit& commit, std::string_view name, std::optional<Time> when) {
  std::optional<BoardRecord> board = ReadBoard(commit.txn(), name);
  if (!board) return Outcome::kSkipped;
  RequireNoSeason(name, *board, "expire, except by its series' retention rule");
  if (when && *when <= commit.now()) {
    DiscardBoard(commit.txn(), name, *board);
    return Outcome::kRemoved;
  }
  if (when == board->deadline) return Outcome::kUnchanged;
  commit.Reschedule(name, *board, when);
  return Outcome::kUpdated;
}

}  // namespace ladder::detail
