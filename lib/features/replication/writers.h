// Tells a retried entry from a new one, with one record for each recent writer and no clock.
#pragma once

#include "engine/write_txn.h"
#include "features/replication/records.h"

namespace ladder::detail {

bool MayBeRetry(WriteTxn& txn, const LogRecord& log, const EntryId& id);
// For the entry at the position. The caller writes the changed `log`.
void RememberWriter(WriteTxn& txn, LogRecord& log, const EntryId& id);
void ForgetAllWriters(WriteTxn& txn);

}  // namespace ladder::detail
