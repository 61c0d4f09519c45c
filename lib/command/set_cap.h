// Changes a board's cap, and removes the rows that no longer fit.
#pragma once

#include "board/board_options.h"
#include "board/catalog.h"
#include "board/mutator.h"
#include "command/command.h"

namespace ladder::detail {

class CapChange final : public Job {
 public:
  CapChange(std::shared_ptr<BoardCell> board, uint64_t cap) : board_(std::move(board)), cap_(cap) {}

  bool Step(StoreTxn& txn, std::size_t units, Change& change) override {
    std::optional<BoardRecord> record = PeekBoard(txn, board_->name);
    if (!record || record->id != board_->id) return true;  // Its deadline came.
    if (std::exchange(record->options.cap, cap_) != cap_) {
      WriteBoard(txn, board_->name, *record);
      change.outcome = Outcome::kUpdated;
    } else if (change.outcome != Outcome::kUpdated) {
      change.outcome = Outcome::kUnchanged;
    }
    const uint64_t removed = Mutator(txn, *board_).ApplyCap(units);
    change.count += removed;
    return removed < units;
  }
  Scope Prepare(StoreTxn& /*txn*/) override { return {{board_}}; }
  std::string Save() const override { return {}; }

 private:
  const std::shared_ptr<BoardCell> board_;
  const uint64_t cap_;
};

struct SetCapCommand {
  static constexpr CommandInfo kInfo{21, CommandInfo::Subject::kName, "set-cap",
                                     "Change a board's cap. The worst rows past it are removed."};

  static void Fields(auto& archive, auto& command) { archive.Number(command.cap); }
  static SetCapCommand Parse(Parameters& in, Address& address) {
    address.name = in.Text("board", "The board");
    return {in.Count("cap", "The most members that it keeps, or 0 for no limit")};
  }
  std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                            std::string_view /*saved*/) const {
    StoreTxn& txn = context.txn;
    BoardRecord board = RequireBoard(txn, operation.name());
    txn.features().Permit(BoardRequest::kChangeOptions, operation.name(), board);
    board.options.cap = cap;
    ValidateBoardOptions(board.options);
    const uint64_t size = txn.Size(board.trees.entries);
    if (!context.unlimited && cap > 0 && size > cap) txn.Charge(0, size - cap);
    return std::make_unique<CapChange>(FindBoard(txn, operation.name()), cap);
  }

  uint64_t cap = 0;
};

}  // namespace ladder::detail
