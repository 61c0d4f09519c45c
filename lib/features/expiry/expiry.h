// Expiry: a board that is dropped at a given time. It keeps no records but its deadline.
#pragma once

#include "board/catalog.h"
#include "command/command.h"

namespace ladder::detail {

class Expiry final : public Feature {
 public:
  bool MeetDeadline(StoreTxn& txn, std::string_view name, BoardRecord& board) override {
    if (!board.expiry()) return false;
    DiscardBoard(txn, name, board);
    return true;
  }
};

struct ExpireBoardCommand {
  static constexpr CommandInfo kInfo{10, CommandInfo::Subject::kName};

  static void Fields(auto& archive, auto& command) {
    if (archive.Present(command.when)) archive.Signed(*command.when);
  }
  void Validate(const Operation& /*operation*/) const {
    // A time before 1970 has passed like any other.
    if (!when || *when < Time() || IsCalendarTime(*when)) return;
    Fail(Code::kInvalidArgument, "a board cannot expire after the year 9999");
  }
  Change Apply(CommandContext& context, const Operation& operation) const {
    StoreTxn& txn = context.txn;
    const std::string& name = operation.name();
    std::optional<BoardRecord> board = ReadBoard(txn, name);
    if (!board) return {};
    txn.features().Permit(BoardRequest::kExpire, name, *board);
    if (when && *when <= txn.now()) {
      DiscardBoard(txn, name, *board);
      return {.outcome = Outcome::kRemoved};
    }
    if (when == board->deadline) return {.outcome = Outcome::kUnchanged};
    Reschedule(txn, name, *board, when);
    return {.outcome = Outcome::kUpdated};
  }

  std::optional<Time> when;
};

}  // namespace ladder::detail
