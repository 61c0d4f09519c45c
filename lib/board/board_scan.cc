#include "board/board_scan.h"

#include <string>

#include "board/board_query.h"
#include "board/catalog.h"
#include "format/score_codec.h"

namespace ladder::detail {

std::string StoredMetadata(const Snapshot& snapshot, TreeId tree, std::string_view id) {
  auto metadata = snapshot.Record(RecordKey(RecordKind::kMetadata, tree, id));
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

void ScanBoard(const Snapshot& snapshot, const BoardCell& board,
               const std::function<bool(const Standing&)>& visit) {
  SnapshotView view(snapshot);
  const TreeId tree = RequireExists(board, board.TreesIn(view)).entries;
  Standing standing;
  standing.total = StoredSize(snapshot, tree);
  if (board.options.dense) standing.dense = 0;
  ScoreWords previous{};
  for (SegmentStore::Scan scan(snapshot, tree); scan.Valid(); scan.Next()) {
    const Entry& entry = scan.entry();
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
