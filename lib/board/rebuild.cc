#include "board/rebuild.h"

#include "board/board_builder.h"
#include "board/board_scan.h"
#include "board/catalog.h"
#include "board/member_board_index.h"

namespace ladder::detail {

Rebuild::Rebuild(Engine& engine, std::string_view name, const BoardOptions& options,
                 uint64_t arrivals, const Step& check)
    : engine_(engine), name_(name) {
  // Synced, so that no crash can leave keys under ids that will be given out again.
  engine.committer().Commit(/*sync=*/true, [&](WriteTxn& txn) {
    const std::optional<BoardRecord> old = ReadBoard(txn, name);
    if (check) check(txn);
    if (old) {
      RequireSameOptions(name, old->options, options);
      board_ = *old;
      old_trees_ = std::exchange(board_.trees, NewTrees(txn, options));
    } else {
      RequireFreeName(txn, name);
      board_ = NewBoard(txn, options);
    }
    first_arrival_ = txn.TakeArrivals(arrivals);
    SetGarbage(txn, board_.trees, true);
    for (const TreeId tree : {board_.trees.entries, board_.trees.distinct}) {
      if (tree) exemptions_.emplace_back(engine.collector(), tree);
    }
    lock_.emplace(engine.committer().rebuilds(), name);
  });
}

void Rebuild::CopyMembers(ProgressMeter& progress, const std::function<bool(const Entry&)>& keep) {
  const TreeId tree = old_trees_.entries;
  const std::string prefix = TreeKey(tree);
  BoardBuilder builder(engine_, board_.trees);
  {
    const Snapshot snapshot = engine_.TakeSnapshot();
    progress.Begin("writing members", StoredSize(snapshot, tree));
    uint64_t found = 0;
    for (Scanner scan = snapshot.Scan(Family::kMembers, PrefixRange(prefix)); scan.Valid();
         scan.Next(), ++found) {
      progress.Step();
      const Entry entry{scan.key().substr(prefix.size()), DecodeEntryValue(tree, scan.value())};
      if (!keep(entry)) continue;
      builder.Add(entry,
                  entry.value.has_metadata() ? StoredMetadata(snapshot, tree, entry.id) : "");
    }
    RequireWholeScan(snapshot, tree, name_, found);
  }
  builder.Finish(progress);
}

uint64_t Rebuild::Publish(Members members, const Step& also) {
  return engine_.committer().Commit(/*sync=*/true, [&](WriteTxn& txn) {
    // Deadlines do not wait for a rebuild, so the board may have ended or gone meanwhile.
    std::optional<BoardRecord> board = PeekBoard(txn, name_);
    if (old_trees_.entries && (!board || board->id != board_.id)) FailNoSuchBoard(name_);
    if (!board) board = BoardRecord{board_.id, board_.options, {}, board_.birth};
    if (members == Members::kChanged) Unlist(txn, name_, *board);
    board->trees = board_.trees;
    WriteBoard(txn, name_, *board);
    SetGarbage(txn, board_.trees, false);
    SetGarbage(txn, old_trees_, true);
    if (also) also(txn);
  });
}

}  // namespace ladder::detail
