#include "features/moderation/anonymous_rows.h"

#include <algorithm>

#include "board/catalog.h"

namespace ladder::detail {

namespace {

std::string UnsettledKey(std::string_view board, uint64_t offset) {
  std::string key = SpaceKey(kUnsettledRowsRecord, board);
  PutWord(key, offset);
  return key;
}

std::string_view StemOf(const Mutator::Row& row) {
  const std::string_view id = row.id;
  return row.value.anonymous() ? id.substr(0, id.size() - std::min(id.size(), kWordBytes)) : id;
}

std::string StemAt(Mutator& entries, uint64_t offset, const ScoreWords& score) {
  if (offset > 0 && !entries.tree().has_tie_word()) {
    const Mutator::Row previous = entries.Rows(offset - 1, 1).at(0);
    if (previous.value.score == score) return std::string(StemOf(previous));
  }
  return {StoredId::kBeforeEveryId};
}

// Renames `first`, which is at `offset`, and the anonymous ties after it that have another stem.
// Says whether it stopped at `most` rows and has marked the place.
bool RenameRun(StoreTxn& txn, const BoardCell& board, const Mutator::Row& first, uint64_t offset,
               std::size_t most) {
  Mutator entries(txn, board);
  const std::string stem = StemAt(entries, offset, first.value.score);
  if (first.value.anonymous() && StemOf(first) == stem) return false;
  std::vector<Mutator::Row> run = {first};
  for (bool more = !entries.tree().has_tie_word(); more && run.size() <= most;) {
    std::vector<Mutator::Row> rows = entries.Rows(offset + run.size(), run.size());
    const auto end = std::ranges::find_if(rows, [&](const Mutator::Row& row) {
      return !row.value.anonymous() || row.value.score != first.value.score;
    });
    more = !rows.empty() && end == rows.end();
    std::move(rows.begin(), end, std::back_inserter(run));
  }
  for (std::size_t i = 0; i < std::min(run.size(), most); ++i) {
    std::string id = stem;
    PutWord(id, offset + i + 1);
    while (txn.Find(entries.tree(), id)) id.push_back('\0');
    entries.Anonymize(run[i], id);
  }
  if (run.size() > most) txn.SetFlag(UnsettledKey(board.name, offset + most), true);
  return run.size() > most;
}

// Says whether the board was free.
bool SettleAt(StoreTxn& txn, const std::string& key) {
  ByteReader in(std::string_view(key).substr(1), "the mark of some erased rows");
  const Result<std::pair<std::string_view, uint64_t>> place = Guard([&] {
    const std::string_view name = in.String();
    in.Require(!name.empty() && name.size() <= kMaxNameBytes);
    return std::pair(name, in.Word());
  });
  if (place.ok() && txn.IsLocked(RecordKind::kBoard, place->first)) return false;
  txn.SetFlag(key, false);
  // Its board may have been dropped, and another may have the name.
  const std::shared_ptr<BoardCell> board = place.ok() ? FindBoard(txn, place->first) : nullptr;
  if (!board) return true;
  for (const Mutator::Row& row : Mutator(txn, *board).Rows(place->second, 1)) {
    if (row.value.anonymous()) RenameRun(txn, *board, row, place->second, txn.tuning().step_units);
  }
  return true;
}

}  // namespace

bool Anonymize(StoreTxn& txn, const BoardCell& board, const MemberSlot& slot) {
  constexpr std::size_t kRowsAtOnce = 16;
  // Replicas make no commits of their own.
  const std::size_t most = txn.core().timekeeper().is_follower()
                               ? SIZE_MAX
                               : std::min(kRowsAtOnce, txn.tuning().step_units);
  const uint64_t offset = Mutator(txn, board).OffsetOf(slot.id, *slot.value);
  return RenameRun(txn, board, {std::string(slot.id), *slot.value}, offset, most);
}

bool SettleAnonymousRows(StoreCore& core) {
  bool settled = true;
  KeyRange rest = PrefixRange(RecordKey(kUnsettledRowsRecord));
  while (true) {
    std::optional<std::string> key;
    core.reader().ScanRecords(rest, [&](std::string_view found, std::string_view /*value*/) {
      key = found;
      return false;
    });
    if (!key) return settled;
    core.Commit({}, [&](StoreTxn& txn) { settled &= SettleAt(txn, *key); });
    rest.begin = *key + '\0';
    core.committer().Yield();
  }
}

}  // namespace ladder::detail
