// A backup reads and rewrites every live key. RocksDB's own checkpoint would be quicker, but it
// shares its files with the store, checks no checksum, keeps dead trees, and needs a writable
// store.
#include "maintenance/dump/destination.h"
#include "maintenance/dump/dump.h"
#include "maintenance/dump/new_store.h"
#include "maintenance/dump/reachable_keys.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

Counters CopyReachableKeys(StoreCore& core, NewStore& copy, const ProgressFunction& report) {
  const Snapshot snapshot = core.TakeSnapshot();
  ProgressMeter progress(core.database(), report);
  ReachableKeys keys(snapshot, progress);
  TableWriter records(copy.database(), Family::kRecords);
  keys.VisitRecords([&](const StoredPair& pair) {
    // The order is packed afresh, and gets count nodes to match.
    if (!IsRecordOf(RecordKind::kCountNode, pair.key)) records.Add({pair.key, pair.value});
  });
  copy.Ingest(records);
  TableWriter members(copy.database(), Family::kMembers);
  keys.VisitMembers([&](const StoredPair& pair) { members.Add({pair.key, pair.value}); });
  copy.Ingest(members);
  SegmentStore::Writer order(copy.database(), core.tuning().shape);
  keys.VisitOrder([&](TreeId tree, const Entry& entry) { order.Add(tree, entry); });
  order.Finish();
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
