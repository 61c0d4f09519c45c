// One open store: the parts of the engine, wired together. It knows trees and records. What they
// mean as boards is the next layer's business.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "base/logger.h"
#include "base/worker.h"
#include "engine/committer.h"
#include "engine/tuning.h"
#include "ladder/store.h"
#include "storage/snapshot.h"

namespace ladder::detail {

class Engine {
 public:
  // Opens and recovers.
  Engine(const std::filesystem::path& folder, const Tuning& tuning, LogFunction log,
         Applier::RecordObserver observer);
  // Without Close, it leaves the files as a crash would.
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  const Tuning& tuning() const { return tuning_; }
  Database& database() { return database_; }
  Cache& cache() { return cache_; }
  SegmentStore& segments() { return segments_; }
  Logger& logger() { return logger_; }
  GarbageCollector& collector() { return collector_; }
  Reader& reader() { return reader_; }
  Checkpointer& checkpointer() { return checkpointer_; }
  Committer& committer() { return committer_; }

  // Holds every commit acknowledged so far. It forces a checkpoint, if the store can write.
  Snapshot TakeSnapshot();
  void Sync();
  Metrics GetMetrics();
  HealthReport Health();
  bool CanWrite() { return !database_.read_only() && !database_.failure().tripped(); }
  // Once. Releases the folder even if it fails.
  void Close();

 private:
  void ConvertInBackground();
  void StopBackgroundWork();

  const Tuning tuning_;
  Logger logger_;
  Database database_;
  const Counters opening_mark_;
  SegmentStore segments_;
  Cache cache_;
  GarbageCollector collector_;
  Reader reader_;
  Checkpointer checkpointer_;
  Applier applier_;
  Committer committer_;
  std::atomic<bool> stopping_ = false;
  Worker converter_{"ladder-convert", logger_};
  Worker syncer_{"ladder-sync", logger_};
};

}  // namespace ladder::detail
