// What repair needs from RocksDB when a store's files are damaged.
#pragma once

#include <string>

#include "storage/database.h"

namespace ladder::detail {

// Whether the folder holds a RocksDB with exactly a store's column families, whatever the state of
// its head file. It changes nothing. A null `env` means the real file system.
bool HoldsStoreFamilies(rocksdb::Env* env, const std::string& path);

// Swaps a family for an empty one, without reading it, once earlier writes are durable.
// Nothing else may be using the database.
void DiscardFamily(Database& database, Family family);

}  // namespace ladder::detail
