// An erased member of a frozen board leaves a row with an id that is no member's.
//
// That id is a stem and the row's position. Where ids break ties, the row has to sort where it did,
// so its stem is the id of the nearest member before it among those ties. Erasing that member then
// renames every anonymous row that follows it. Past the first few, that is put off: a record marks
// the place, and the rows are renamed from the top down, which keeps them in order at every step.
#pragma once

#include "board/mutator.h"

namespace ladder::detail {

// Its key holds a board's name and an offset.
inline constexpr RecordKind kUnsettledRowsRecord{'a'};

// For a visible entry. Says whether it has put off some rows.
bool Anonymize(StoreTxn& txn, const BoardCell& board, const MemberSlot& slot);

// Renames all the rows that were put off, in short commits. False if some are on a locked board.
bool SettleAnonymousRows(StoreCore& core);

}  // namespace ladder::detail
