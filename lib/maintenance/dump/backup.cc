// A backup reads and rewrites every live key. RocksDB's own checkpoint would be quicker, but it
// shares its files with the store, checks no checksum, keeps dead trees, and needs a writable
// store.
#include "maintenance/dump/destination.h"
#include "maintenance/dump/dump.h"
#include "maintenance/dump/new_store.h"
#include "maintenance/dump/reachable_keys.h"
#include "storage/table_writer.h"

namespace ladder::detail {
namespace {

Counters CopyReachableKeys(StoreCore& core, NewStore& copy, const ProgressFunction& report) {
  const Snapshot snapshot = core.TakeSnapshot();
  ProgressMeter progress(core.database(), report);
  ReachableKeys keys(snapshot, progress);
  for (const Family family : kEveryDataFamily) {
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

void BackUpStore(StoreCore& core, const std::filesystem::path& folder,
                 const ProgressFunction& report) {
  core.database().RequireOpen();
  Destination destination(folder, Destination::Kind::kFolder);
  destination.RequireOutside(core.database().folder().path());
  const Cache::BudgetReservation reservation(core.engine().cache(), core.tuning().sort_bytes);
  NewStore copy(destination.Begin(), core.tuning());
  copy.Finish(CopyReachableKeys(core, copy, report));
  destination.Publish();
}

}  // namespace ladder::detail
