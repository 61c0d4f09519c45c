#include "board/staged_rows.h"

#include <array>

#include "board/catalog.h"
#include "storage/table_writer.h"

namespace ladder::detail {

std::string StagedRowKey(TreeId staged, uint64_t sequence) {
  std::string key = RecordKey(RecordKind::kOwned, staged);
  PutWord(key, sequence);
  return key;
}

StagedRow DecodeStagedRow(const BoardOptions& board, std::string_view value) {
  ByteReader in(value, "a loaded row");
  StagedRow row{in.String(), ReadScoreWords(in, board.columns.size()), {}};
  if (in.Byte() != 0) row.metadata = in.Rest();
  return row;
}

StagedRows::StagedRows(StoreCore& core, const BoardOptions& board)
    : core_(core),
      columns_(board.columns.size()),
      reservation_(core.engine().cache()),
      by_sequence_(core.database().folder(), core.tuning().sort_bytes) {
  // Synced, so that no crash can leave keys under an id that will be given out again.
  core.Commit({.sync = true}, [&](StoreTxn& txn) {
    tree_ = TreeId(txn.TakeSerial(), 1, false);
    SetGarbage(txn, {tree_}, true);
    exemption_.emplace(core.engine().collector(), tree_);
  });
}

void StagedRows::Add(uint64_t sequence, const StagedRow& row) {
  std::string value;
  PutString(value, row.member);
  PutScoreWords(value, row.score, columns_);
  PutByte(value, row.metadata ? 1 : 0);
  by_sequence_.Add(StagedRowKey(tree_, sequence), value.append(row.metadata.value_or("")));
  reservation_.GrowTo(by_sequence_.peak_bytes());
}

void StagedRows::Finish(ProgressMeter& progress) {
  progress.Begin("writing rows", size());
  TableWriter records(core_.database(), Family::kRecords);
  for (; const std::optional<ExternalSorter::Pair> row = by_sequence_.Next(); progress.Step()) {
    records.Add({row->key, row->value});
  }
  core_.database().Ingest(std::array{&records});
}

void StagedRows::AttachTo(StoreTxn& txn, std::string_view name) const {
  BoardRecord board = RequireBoard(txn, name);
  DiscardSide(txn, board, Side::kStagedRows);
  board.trees.Set(Side::kStagedRows, tree_);
  SetGarbage(txn, {tree_}, false);
  WriteBoard(txn, name, board);
}

}  // namespace ladder::detail
