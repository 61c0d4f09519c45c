#include "command/fetch_ahead.h"

#include <algorithm>

#include "command/command.h"
#include "format/score_codec.h"

namespace ladder::detail {
namespace {

// More might be evicted again before their turn.
constexpr std::size_t kMostFetchedAhead = 1024;

// A board whose members may have to come from the disk. It has no tree otherwise.
struct ColdBoard {
  TreeId tree;
  Ties ties{};

  void LookUp(CacheView& view, std::string_view member) const {
    if (tree && member.size() <= kMaxMemberBytes) view.Find(tree, StoredId(ties, member));
  }
};

ColdBoard IfCold(CacheView& view, TreeId tree, const BoardOptions& options) {
  return {tree && !view.HoldsAllOf(tree) ? tree : TreeId(), options.ties};
}

ColdBoard IfCold(StoreCore& core, CacheView& view, const Operation& operation) {
  if (const BoardCell* board = operation.board.get()) {
    if (board->registry != core.boards()) return {};
    return IfCold(view, board->state.trees.entries, board->options);
  }
  const auto stored = view.Record(RecordKey(RecordKind::kBoard, operation.name()));
  if (!stored) return {};
  const BoardRecord board = DecodeBoard(*stored);
  return IfCold(view, board.trees.entries, board.options);
}

template <typename Lookups>
void RunLookups(StoreCore& core, const Lookups& lookups) {
  (void)Guard([&] {
    core.reader().Read([&](CacheView& view) {
      lookups(view);
      return true;
    });
  });
}

}  // namespace

void FetchAhead(StoreCore& core, const BoardCell& board, std::string_view member) {
  RunLookups(core, [&](CacheView& view) {
    if (member.size() > kMaxMemberBytes) return;
    view.Expect(board.state.trees.entries, member);
    IfCold(view, board.state.trees.entries, board.options).LookUp(view, member);
  });
}

void FetchAhead(StoreCore& core, std::span<const Operation> operations) {
  RunLookups(core, [&](CacheView& view) {
    const Operation* previous = nullptr;
    ColdBoard board;
    for (const Operation& operation :
         operations.first(std::min(operations.size(), kMostFetchedAhead))) {
      if (operation.command->info.subject != CommandInfo::Subject::kEntry) continue;
      if (previous == nullptr || operation.board != previous->board ||
          (!operation.board && operation.name() != previous->name())) {
        board = IfCold(core, view, operation);
      }
      board.LookUp(view, operation.member);
      previous = &operation;
    }
  });
}

}  // namespace ladder::detail
