#include "maintenance/purge.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "board/catalog.h"
#include "board/rebuild.h"
#include "format/stored_node.h"

namespace ladder::detail {
namespace {

// Where ids break ties, a boundary may hold the start of one, and it outlasts the member.
bool NamesFormerMember(const Snapshot& snapshot, TreeId tree, ProgressMeter& progress) {
  for (Scanner scan =
           snapshot.Scan(Family::kRecords, PrefixRange(RecordKey(RecordKind::kCountNode, tree)));
       scan.Valid(); scan.Next()) {
    for (const StoredChild& child : DecodeNode(tree, scan.value()).children) {
      progress.Tick();
      if (child.boundary.size() <= tree.score_bytes()) continue;
      const std::string start = TreeKey(tree, child.boundary.substr(tree.score_bytes()));
      if (!snapshot.Scan(Family::kMembers, PrefixRange(start)).Valid()) return true;
    }
  }
  return false;
}

std::vector<std::pair<std::string, BoardOptions>> BoardsToRebuild(StoreCore& core,
                                                                  ProgressMeter& progress) {
  std::vector<std::pair<std::string, BoardOptions>> boards;
  const Snapshot snapshot = core.TakeSnapshot();
  progress.Begin("checking boundaries", 0);
  for (Scanner scan = snapshot.Scan(Family::kRecords, PrefixRange(RecordKey(RecordKind::kBoard)));
       scan.Valid(); scan.Next()) {
    progress.Step();
    const BoardRecord board = DecodeBoard(scan.value());
    if (std::ranges::any_of(board.trees.All(), [&](TreeId tree) {
          return !tree.has_tie_word() && NamesFormerMember(snapshot, tree, progress);
        })) {
      boards.emplace_back(scan.key().substr(1), board.options);
    }
  }
  return boards;
}

void RebuildBoundaries(StoreCore& core, const std::string& name, const BoardOptions& options,
                       ProgressMeter& progress) {
  Rebuild rebuild(core, name, options, Rebuild::Members::kSame, 0,
                  [&](StoreTxn& txn) { RequireBoard(txn, name); });
  rebuild.CopyMembers(progress);
  rebuild.Publish();
}

}  // namespace

void PurgeStore(StoreCore& core, ProgressMeter& progress) {
  Database& database = core.database();
  database.RequireWritable();
  // A board that is renamed or replaced meanwhile turns up in the next round.
  for (bool again = true; std::exchange(again, false);) {
    for (const auto& board : BoardsToRebuild(core, progress)) {
      const Status rebuilt =
          Guard([&] { RebuildBoundaries(core, board.first, board.second, progress); });
      const bool moved = rebuilt.code() == Code::kNotFound || rebuilt.code() == Code::kConflict;
      if (!moved) Check(rebuilt);
      again |= moved;
    }
  }
  const auto tick = [&] { progress.Begin("rewriting files", 0); };
  core.committer().BetweenCommits([&] { database.journal().EndFile(); });
  // A page keeps a removed entry until its delta is folded in.
  core.engine().checkpointer().Repage(SegmentStore::Repager::Scope::kEverything, [&] {
    tick();
    return true;
  });
  core.engine().checkpointer().TrimJournal();
  core.engine().collector().Collect();
  database.Purge(tick);
}

}  // namespace ladder::detail
