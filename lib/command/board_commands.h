// The commands that create, drop and rename a board.
#pragma once

#include "board/board_options.h"
#include "board/catalog.h"
#include "command/command.h"
#include "format/option_fields.h"

namespace ladder::detail {

struct CreateBoardCommand {
  static constexpr CommandInfo kInfo{7, CommandInfo::Subject::kName};

  static void Fields(auto& archive, auto& command) { OptionFields(archive, command.options); }
  void Validate(const Operation& operation) const {
    ValidateBoardName(operation.name());
    ValidateBoardOptions(options);
  }
  Change Apply(CommandContext& context, const Operation& operation) const {
    Validate(operation);
    return ChangeIf(CreateBoard(context.txn, operation.name(), options), Outcome::kInserted);
  }

  BoardOptions options;
};

struct DropBoardCommand {
  static constexpr CommandInfo kInfo{8, CommandInfo::Subject::kName};

  static Change Apply(CommandContext& context, const Operation& operation) {
    const std::string& name = operation.name();
    ValidateBoardName(name);
    const std::optional<BoardRecord> board = ReadBoard(context.txn, name);
    if (!board) return {};
    context.txn.features().Permit(BoardRequest::kDrop, name, *board);
    if (const char* reason = WhyStillNeeded(context.txn, *board)) {
      Fail(Code::kConflict, "board " + Quote(name) + " cannot be dropped yet: " + reason);
    }
    DiscardBoard(context.txn, name, *board);
    return {.outcome = Outcome::kRemoved};
  }
};

struct RenameBoardCommand {
  static constexpr CommandInfo kInfo{9, CommandInfo::Subject::kName};

  static void Fields(auto& archive, auto& command) {
    archive.Text(command.new_name, kMaxNameBytes);
  }
  Change Apply(CommandContext& context, const Operation& operation) const {
    StoreTxn& txn = context.txn;
    const std::string& name = operation.name();
    ValidateBoardName(new_name);
    BoardRecord board = RequireBoard(txn, name);
    txn.features().Permit(BoardRequest::kRename, name, board);
    if (name == new_name) return {.outcome = Outcome::kUnchanged};
    if (ReadBoard(txn, new_name)) {
      Fail(Code::kConflict, "there is a board named " + Quote(new_name) + " already");
    }
    RequireFreeName(txn, new_name);
    const std::optional<Time> deadline = board.deadline;
    const std::optional<Time> alarm = board.alarm;
    Alarms& alarms = txn.core().timekeeper().alarms();
    alarms.Move(txn, name, board, std::nullopt);
    Reschedule(txn, name, board, std::nullopt);
    Announce(txn, {BoardEvent::Kind::kRename, name, board, new_name});
    txn.SetRecord(RecordKey(RecordKind::kBoard, name), std::nullopt);
    alarms.Move(txn, new_name, board, alarm);
    Reschedule(txn, new_name, board, deadline);
    return {.outcome = Outcome::kUpdated};
  }

  std::string new_name;
};

}  // namespace ladder::detail
