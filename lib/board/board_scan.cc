#include "board/board_scan.h"

#include <string>

#include "board/board_query.h"
#include "board/catalog.h"
#include "format/live_records.h"
#include "format/score_codec.h"

namespace ladder::detail {

uint64_t StoredSize(const Snapshot& snapshot, TreeId tree) {
  uint64_t size = 0;
  if (const auto root = snapshot.Get(Family::kRecords, NodeKey(tree, kRootNodeId))) {
    for (const StoredChild& child : DecodeNode(tree, *root).children) size += child.count;
  }
  return size;
}

std::string StoredMetadata(const Snapshot& snapshot, TreeId tree, std::string_view id) {
  auto metadata = snapshot.Get(Family::kRecords, RecordKey(RecordKind::kMetadata, tree, id));
  if (!metadata) FailMissingMetadata(id);
  return std::move(*metadata);
}

void RequireWholeScan(const Snapshot& snapshot, TreeId tree, std::string_view board,
                      uint64_t found) {
  const uint64_t counted = StoredSize(snapshot, tree);
  if (found == counted) return;
  Fail(Code::kDamaged, "board " + Quote(board) + " holds " + std::to_string(found) +
                           " entries and is counted as " + std::to_string(counted));
}

bool HasBans(const Snapshot& snapshot, std::string_view space) {
  return snapshot.Scan(Family::kRecords, PrefixRange(SpaceKey(RecordKind::kBan, space))).Valid();
}

void ScanBoard(Engine& engine, const BoardCell& board,
               const std::function<bool(const Standing&)>& visit) {
  const Snapshot snapshot = engine.TakeSnapshot();
  const auto record = snapshot.Get(Family::kRecords, RecordKey(RecordKind::kBoard, board.name));
  if (!record) FailDropped(board);
  const BoardRecord stored = DecodeBoard(*record);
  const TreeId tree = RequireExists(board, board.StateIn(&stored).trees).entries;

  Standing standing;
  standing.total = StoredSize(snapshot, tree);
  if (board.options.dense) standing.dense = 0;
  ScoreWords previous{};
  const std::string prefix = TreeKey(tree);
  for (Scanner scan = snapshot.Scan(Family::kOrder, PrefixRange(prefix)); scan.Valid();
       scan.Next()) {
    const Entry entry = DecodeOrderEntry(tree, scan.key().substr(prefix.size()), scan.value());
    if (++standing.position == 1 || entry.value.score != previous) {
      previous = entry.value.score;
      standing.score = DecodeScore(board.options, previous);
      standing.rank = standing.position;
      if (standing.dense) ++*standing.dense;
    }
    standing.member = MemberOf(board.options.ties, entry);
    standing.anonymous = entry.value.anonymous();
    standing.metadata.clear();
    if (entry.value.has_metadata()) standing.metadata = StoredMetadata(snapshot, tree, entry.id);
    if (!visit(standing)) return;
  }
  RequireWholeScan(snapshot, tree, board.name, standing.position);
}

}  // namespace ladder::detail
