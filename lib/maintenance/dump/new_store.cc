#include "maintenance/dump/new_store.h"

#include <array>

#include "format/catalog.h"

namespace ladder::detail {

NewStore::NewStore(const std::filesystem::path& folder, const Tuning& tuning)
    // Nothing reads it, so it needs hardly any cache.
    : database_(folder, {.block_cache_bytes = tuning.database.memtable_bytes,
                         .memtable_bytes = tuning.database.memtable_bytes}) {}

void NewStore::Ingest(TableWriter& table) { database_.Ingest(std::array{&table}); }

void NewStore::Finish(const Counters& counters) {
  Image mark;
  mark[Family::kRecords].Add(RecordKey(RecordKind::kMark), EncodeMark(counters));
  database_.WriteImage(mark);
  database_.Flush();
  database_.folder().WriteHead({.created = true, .synced_commit = counters.commit});
  database_.Close();
}

}  // namespace ladder::detail
