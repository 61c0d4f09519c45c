// Tells a retried entry from a new one, with one record for each recent writer and no clock.
#pragma once

#include "board/store_txn.h"
#include "features/replication/records.h"

namespace ladder::detail {

bool MayBeRetry(StoreTxn& txn, const LogRecord& log, const EntryId& id);
// For the entry at the position. The caller writes the changed `log`.
void RememberWriter(StoreTxn& txn, LogRecord& log, const EntryId& id);
void ForgetAllWriters(StoreTxn& txn);

}  // namespace ladder::detail
