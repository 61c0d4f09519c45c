// Brings a store that has just been opened up to its last commit.
#pragma once

#include "engine/applier.h"
#include "engine/checkpointer.h"
#include "storage/database.h"

namespace ladder::detail {

Counters ReadMark(Database& database);

// Applies the journal from `mark` on, and returns the counters after its last whole commit. Fails
// with kDamaged if that is earlier than a commit which the head file knows was synced.
Counters ReplayJournal(Database& database, Cache& cache, Applier& applier,
                       Checkpointer& checkpointer, const Counters& mark);

}  // namespace ladder::detail
