#include "api/operations.h"

#include <algorithm>
#include <span>

#include "board/board_writer.h"

namespace ladder::detail {
namespace {

// Few enough that they are still in the processor's cache, and in ours, when their turn comes.
constexpr std::size_t kOperationsWarmedTogether = 128;

void WarmMembers(const Engine& engine, Draft& draft, std::span<const Operation> operations) {
  std::vector<TreeMember> members;
  members.reserve(operations.size());
  for (const Operation& operation : operations) {
    const BoardCell& board = *operation.board;
    // Warming is optional, and a descending id would have to be encoded twice for it.
    if (board.registry != engine.boards() || board.options.ties == Ties::kIdDesc) continue;
    if (const TreeId tree = draft.TreesOf(board).entries)
      members.push_back({tree, operation.member});
  }
  draft.Warm(members);
}

void ResolveOperation(Draft& draft, const Operation& operation, std::vector<Change>& changes) {
  BoardWriter writer(draft, *operation.board);
  switch (operation.kind) {
    case Operation::Kind::kSubmit:
      changes.push_back(writer.Submit(operation.member, *operation.score, operation.options));
      break;
    case Operation::Kind::kRemove:
      changes.push_back(writer.Remove(operation.member, {operation.options.ranks}));
      break;
    case Operation::Kind::kSetMetadata:
      changes.push_back(writer.SetMetadata(operation.member, *operation.options.metadata));
      break;
    case Operation::Kind::kRequire:
      writer.Require(operation.member, operation.score);
      break;
  }
}

}  // namespace

void RequireOwnBoard(const Engine& engine, const BoardCell& board) {
  if (board.registry == engine.boards()) return;
  Fail(Code::kInvalidArgument, "board " + Quote(board.name) + " was opened from another store");
}

std::vector<Change> ResolveOperations(const Engine& engine, Draft& draft,
                                      const std::vector<Operation>& operations) {
  std::vector<Change> changes;
  changes.reserve(operations.size());
  for (std::size_t i = 0; i < operations.size(); ++i) {
    if (i % kOperationsWarmedTogether == 0 && operations.size() > 1) {
      WarmMembers(engine, draft,
                  std::span(operations)
                      .subspan(i, std::min(kOperationsWarmedTogether, operations.size() - i)));
    }
    try {
      RequireOwnBoard(engine, *operations[i].board);
      ResolveOperation(draft, operations[i], changes);
    } catch (const Error& error) {
      Fail(error.status().code(), "operation " + std::to_string(i + 1) + " of the batch (" +
                                      Quote(operations[i].member) + " on " +
                                      Quote(operations[i].board->name) + "): " + error.what());
    }
  }
  return changes;
}

}  // namespace ladder::detail
