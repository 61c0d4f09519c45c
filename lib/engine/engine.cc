#include "engine/engine.h"

#include <chrono>
#include <thread>
#include <utility>

#include "engine/recovery.h"

namespace ladder::detail {

Engine::Engine(const std::filesystem::path& folder, const Tuning& tuning, LogFunction log,
               Applier::RecordObserver observer)
    : tuning_(tuning),
      logger_(std::move(log)),
      database_(folder, tuning.database),
      opening_mark_(ReadMark(database_)),
      segments_(database_, tuning_.shape, tuning_.header_bytes),
      cache_(tuning_, database_.failure(), segments_.cached_bytes()),
      collector_(database_, cache_, logger_),
      reader_(database_, segments_, cache_),
      checkpointer_(tuning_, database_, segments_, cache_, collector_, opening_mark_, logger_),
      applier_(cache_, reader_, checkpointer_, std::move(observer)),
      committer_(tuning_, database_, cache_, reader_, checkpointer_, applier_) {
  database_.failure().ReportTo(logger_);
  committer_.Resume(ReplayJournal(database_, cache_, applier_, checkpointer_, opening_mark_));
  if (database_.read_only()) return;
  collector_.Start();
  if (tuning_.sync_interval.count() == 0) return;
  syncer_.Repeat(tuning_.sync_interval, [this, converts = database_.is_converting()]() mutable {
    if (!CanWrite()) return;
    // Not at once, so that a command which opens the store for a moment does not wait for a step.
    if (std::exchange(converts, false)) converter_.Post([this] { ConvertInBackground(); }, 1);
    Sync();
    checkpointer_.StartIfGarbage();
    database_.PaceCompaction(checkpointer_.TakeChangeCount());
  });
}

Engine::~Engine() { StopBackgroundWork(); }

void Engine::ConvertInBackground() {
  checkpointer_.Repage(SegmentStore::Repager::Scope::kVersion1, [this] {
    // Long enough for a checkpoint that is waiting to go first.
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return !stopping_;
  });
  if (database_.is_converting()) return;
  logger_.Write(LogLevel::kInfo, "converted", {"the store's order has been converted to pages"});
}

void Engine::StopBackgroundWork() {
  stopping_ = true;
  syncer_.Stop();
  converter_.Stop();
  checkpointer_.Stop();
  collector_.Stop();
}

Snapshot Engine::TakeSnapshot() {
  database_.RequireOpen();
  if (CanWrite()) {
    const Status written = Guard([this] { checkpointer_.Force(); });
    if (written.ok()) return Snapshot(database_);
    if (CanWrite()) Check(written);
  }
  return Snapshot(database_, checkpointer_.Unwritten());
}

HealthReport Engine::Health() {
  HealthReport report;
  report.status = Guard([this] {
    database_.RequireOpen();
    Check(database_.failure().cause());
  });
  logger_.AddTo(report);
  return report;
}

void Engine::Sync() {
  database_.RequireOpen();
  if (database_.read_only()) return;
  database_.journal().Sync();
  database_.UpdateHead();
}

Metrics Engine::GetMetrics() {
  Metrics metrics;
  metrics.last_commit = committer_.last_commit();
  metrics.synced_commit = database_.journal().synced_commit();
  metrics.cache_hits = reader_.hot_reads();
  metrics.cache_misses = reader_.cold_reads();
  checkpointer_.AddMetrics(metrics);
  // A closed store has no cache.
  (void)Guard([&] {
    cache_.Inspect([&](const CacheContents& all) {
      metrics.cache_bytes = all.bytes();
      metrics.evictions = all.evictions();
    });
  });
  return metrics;
}

void Engine::Close() {
  committer_.Close();
  const Status written = Guard([this] {
    if (database_.read_only()) return;
    // First, so that nothing acknowledged depends on the slower steps.
    Sync();
    StopBackgroundWork();
    checkpointer_.Force();
    checkpointer_.TrimJournal();
    // Closing has to be prompt. The next open collects the rest.
    constexpr std::size_t kMostRuns = 2000;
    collector_.Collect(kMostRuns);
    database_.Flush();
  });
  StopBackgroundWork();
  const Status closed = Guard([this] { database_.Close(); });
  cache_.Close();
  logger_.Write(
      written.ok() ? LogLevel::kInfo : LogLevel::kError, "closed",
      {written.ok() ? "the store is closed" : "closing the store failed: ", written.message()});
  logger_.Stop();
  Check(written);
  Check(closed);
}

}  // namespace ladder::detail
