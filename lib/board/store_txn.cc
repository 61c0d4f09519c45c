#include "board/store_txn.h"

#include <algorithm>

#include "board/catalog.h"
#include "board/store_core.h"

namespace ladder::detail {

StoreTxn::StoreTxn(StoreCore& core, Parts& parts, Time due)
    : WriteTxn(parts), core_(core), features_(core.features()), due_(due) {}

Time StoreTxn::now() {
  if (!now_) now_ = std::max(due_, core_.timekeeper().Now());
  return *now_;
}

BoardState StoreTxn::StateAfterDeadline(const BoardCell& board) {
  CurrentBoard(*this, board.name);
  return PeekState(board);
}

void StoreTxn::LogOnceLanded(Notice notice) {
  std::erase_if(notices_, [&](const Notice& earlier) { return earlier.witness == notice.witness; });
  notices_.push_back(std::move(notice));
}

std::vector<StoreTxn::Notice> StoreTxn::TakeNotices() {
  std::erase_if(notices_, [this](const Notice& notice) { return !HasRecord(notice.witness); });
  return std::move(notices_);
}

bool StoreTxn::Hides(std::string_view space, std::string_view id) {
  return std::ranges::any_of(features_,
                             [&](const auto& feature) { return feature->Hides(*this, space, id); });
}

void StoreTxn::RequireWhole(const BoardCell& board) {
  if (core_.fence().Around(board.id)) RequireUnlocked(RecordKind::kBoard, board.name);
}

}  // namespace ladder::detail
