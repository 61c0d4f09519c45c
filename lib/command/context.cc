#include "command/context.h"

#include "board/catalog.h"

namespace ladder::detail {

void RequireOwnHandle(StoreCore& core, const std::shared_ptr<BoardRegistry>& registry,
                      std::string_view name) {
  if (registry == core.boards()) return;
  Fail(Code::kInvalidArgument, Quote(name) + " was opened from another store");
}

const BoardCell* CommandContext::FindTarget(const Operation& operation) {
  if (operation.board) {
    RequireOwnHandle(txn.core(), operation.board->registry, operation.board->name);
    return operation.board.get();
  }
  NamedTarget& target = *operation.target;
  if (target.birth) RequireOwnHandle(txn.core(), target.registry, target.name);
  std::shared_ptr<BoardCell>& board = target.birth ? target.latest : by_name_[target.name];
  if (board) {
    const BoardState state = txn.StateOf(*board);
    if (state.trees.entries && (board->name == target.name || state.takes_alias))
      return board.get();
  }
  board = Resolve(target);
  return board.get();
}

const BoardCell& CommandContext::Target(const Operation& operation) {
  const BoardCell* board = FindTarget(operation);
  if (board == nullptr) FailNoSuchBoard(operation.name());
  return *board;
}

std::shared_ptr<BoardCell> CommandContext::Resolve(const NamedTarget& target) {
  std::shared_ptr<BoardCell> board = target.birth ? nullptr : FindBoard(txn, target.name);
  for (const auto& feature : txn.features()) {
    if (!board) board = feature->ResolveName(txn, target.name, target.birth);
  }
  return board;
}

}  // namespace ladder::detail
