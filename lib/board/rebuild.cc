#include "board/rebuild.h"

#include "board/boards.h"

namespace ladder::detail {

Rebuild::Rebuild(Engine& engine, std::string_view name, const BoardOptions& options,
                 uint64_t arrivals)
    : engine_(engine), name_(name) {
  // Synced, so that no crash can leave keys under ids that will be given out again.
  engine.committer().Commit(/*sync=*/true, [&](Draft& draft) {
    const std::optional<BoardRecord> old = ReadBoard(draft, name);
    if (old) {
      RequireSameOptions(name, old->options, options);
      old_trees_ = old->trees;
    }
    board_ = {old ? old->id : draft.TakeSerial(), options, NewTrees(draft, options)};
    first_arrival_ = draft.TakeArrivals(arrivals);
    MarkGarbage(draft, board_.trees, true);
    for (const TreeId tree : {board_.trees.entries, board_.trees.distinct}) {
      if (tree) reprieves_.emplace_back(engine.reaper(), tree);
    }
    lock_.emplace(engine.committer().rebuilds(), name);
  });
}

void Rebuild::Publish() {
  engine_.committer().Commit(/*sync=*/true, [&](Draft& draft) {
    WriteBoard(draft, name_, board_);
    MarkGarbage(draft, board_.trees, false);
    MarkGarbage(draft, old_trees_, true);
  });
}

}  // namespace ladder::detail
