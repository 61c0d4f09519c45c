// A backup reads and rewrites every live key. RocksDB's own checkpoint would be quicker, but it
// shares its files with the store, checks no checksum, keeps dead trees, and needs a writable
// store.
#include "dump/destination.h"
#include "dump/dump.h"
#include "dump/live_keys.h"
#include "dump/new_store.h"
#include "storage/table_writer.h"

namespace ladder::detail {
namespace {

Counters CopyLiveKeys(Engine& engine, NewStore& copy, const ProgressFunction& report) {
  const Snapshot snapshot = engine.TakeSnapshot();
  ProgressMeter progress(engine.database(), report);
  LiveKeys keys(snapshot, progress);
  for (const Family family : {Family::kRecords, Family::kMembers, Family::kOrder}) {
    TableWriter table(copy.database(), family);
    const auto add = [&](const StoredPair& pair) { table.Add({pair.key, pair.value}); };
    if (family == Family::kRecords) {
      keys.VisitRecords(add);
    } else {
      keys.VisitEntries(family, add);
    }
    copy.Ingest(table);
  }
  return keys.counters();
}

}  // namespace

void BackUpStore(Engine& engine, const std::filesystem::path& folder,
                 const ProgressFunction& report) {
  engine.database().RequireOpen();
  Destination destination(folder, Destination::Kind::kFolder);
  destination.RequireOutside(engine.database().folder().path());
  const Cache::Loan loan(engine.cache(), engine.tuning().sort_bytes);
  NewStore copy(destination.Begin(), engine.tuning());
  copy.Finish(CopyLiveKeys(engine, copy, report));
  destination.Publish();
}

}  // namespace ladder::detail
