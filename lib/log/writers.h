// Tells a retried entry from a new one, with one record for each recent writer and no clock.
#pragma once

#include "engine/draft.h"
#include "format/log_records.h"

namespace ladder::detail {

bool MayBeRetry(Draft& draft, const LogRecord& log, const EntryId& id);
// For the entry at the position. The caller writes the changed `log`.
void RememberWriter(Draft& draft, LogRecord& log, const EntryId& id);
void ForgetAllWriters(Draft& draft);

}  // namespace ladder::detail
