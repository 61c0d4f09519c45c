#include "ladder/snapshot.h"

#include "api/access.h"
#include "board/board_options.h"
#include "board/catalog.h"
#include "storage/segment_store.h"

namespace ladder {

using detail::Guard;
using detail::Held;
using detail::RecordKind;

namespace {

bool HadExpired(const detail::SnapshotCell& snapshot, const detail::BoardRecord& board) {
  return board.expiry().value_or(Time::max()) <= snapshot.time;
}

}  // namespace

Result<StoreSnapshot> Store::TakeSnapshot() const {
  return Guard([&] {
    detail::StoreCore& core = Held(state_).core;
    const Time time = core.timekeeper().Now();
    core.timekeeper().CatchUpOn({});
    const detail::Snapshot state = core.TakeSnapshot();
    const uint64_t commit =
        detail::DecodeMark(state.Record(RecordKey(RecordKind::kMark)).value_or("")).commit;
    StoreSnapshot snapshot;
    snapshot.cell_ =
        std::make_shared<detail::SnapshotCell>(detail::SnapshotCell{state_, state, commit, time});
    return snapshot;
  });
}

uint64_t StoreSnapshot::commit() const { return cell_ ? cell_->commit : 0; }

Result<BoardView> StoreSnapshot::OpenBoard(std::string_view name) const {
  return Guard([&] {
    detail::ValidateBoardName(name);
    Held(cell_).store->core.database().RequireOpen();
    const std::optional<std::string> stored =
        cell_->snapshot.Record(RecordKey(RecordKind::kBoard, name));
    if (!stored) detail::FailNoSuchBoard(name);
    const detail::BoardRecord board = detail::DecodeBoard(*stored);
    if (HadExpired(*cell_, board)) detail::FailNoSuchBoard(name);
    return detail::Access::ViewIn(
        cell_, std::make_shared<detail::BoardCell>(cell_->store->core.boards(), name, board));
  });
}

Result<std::vector<BoardSummary>> StoreSnapshot::ListBoards(std::string_view after,
                                                            std::size_t count) const {
  return Guard([&] {
    const detail::Snapshot& snapshot = Held(cell_).snapshot;
    detail::KeyRange names = detail::PrefixRange(RecordKey(RecordKind::kBoard));
    names.begin = RecordKey(RecordKind::kBoard, after) + '\0';
    std::vector<BoardSummary> boards;
    for (detail::Scanner scan = snapshot.Scan(detail::Family::kRecords, names);
         scan.Valid() && boards.size() < count; scan.Next()) {
      const detail::BoardRecord board = detail::DecodeBoard(scan.value());
      if (HadExpired(*cell_, board)) continue;
      boards.push_back(
          Summarize(scan.key().substr(1), board, StoredSize(snapshot, board.trees.entries)));
    }
    return boards;
  });
}

}  // namespace ladder
