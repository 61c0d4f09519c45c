// Makes stores of version 1 in any state. tests/fixtures has one that version 1 itself wrote.
#pragma once

#include "storage/database.h"

namespace ladder::test {

// Moves the order and the journal into single RocksDB keys. Only Close may follow.
void RewriteAsVersion1(detail::Database& database);
// The keys of the order that are in that form.
uint64_t CountVersion1Keys(detail::Database& database);

}  // namespace ladder::test
