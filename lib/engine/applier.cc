#include "engine/applier.h"

namespace ladder::detail {

void Applier::Prepare(const JournalBatch& record) {
  reader_.Read([&](CacheView& view) {
    view.PlanRoutes(record.entries, routes_);
    return true;
  });
}

void Applier::Apply(const JournalBatch& record, std::string_view encoded) {
  const std::size_t eviction = 256 + 32 * (record.entries.size() + record.records.size());
  cache_.Change(eviction, [&](CacheContents& all) {
    try {
      ApplyTo(all, record);
      checkpointer_.Note(all, record, encoded);
    } catch (...) {
      cache_.Abandon(CurrentFailure());
      throw;
    }
  });
  checkpointer_.StartIfDue();
}

void Applier::ApplyTo(CacheContents& all, const JournalBatch& record) {
  all.forest.Apply(record.entries, routes_);
  for (const EntryChange& change : record.entries) {
    if (!change.after) {
      all.absent.Write(TreeKey(change.tree, change.id), std::nullopt);
    } else if (!change.before && !all.absent.empty()) {
      all.absent.Forget(TreeKey(change.tree, change.id));
    }
  }
  for (const RecordChange& change : record.records) {
    all.records.Write(change.key, change.value);
    if (observer_) observer_(change);
  }
}

}  // namespace ladder::detail
