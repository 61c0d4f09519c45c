// One open store: the parts of the engine, wired together. It knows trees and records. What they
// mean as boards is the next layer's business.
#pragma once

#include <filesystem>
#include <memory>

#include "base/worker.h"
#include "engine/committer.h"
#include "engine/tuning.h"
#include "storage/snapshot.h"

namespace ladder::detail {

class Engine {
 public:
  // Opens and recovers.
  Engine(const std::filesystem::path& folder, const Tuning& tuning);
  // Without Close, it leaves the files as a crash would.
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  const Tuning& tuning() const { return tuning_; }
  Database& database() { return database_; }
  Cache& cache() { return cache_; }
  const std::shared_ptr<BoardRegistry>& boards() const { return boards_; }
  GarbageCollector& collector() { return collector_; }
  Reader& reader() { return reader_; }
  Checkpointer& checkpointer() { return checkpointer_; }
  Committer& committer() { return committer_; }

  // Holds every commit acknowledged so far. It forces a checkpoint.
  Snapshot TakeSnapshot();
  void Sync();
  Metrics GetMetrics();
  // Once. Releases the folder even if it fails.
  void Close();

 private:
  void StopBackgroundWork();

  const Tuning tuning_;
  Database database_;
  const Counters opening_mark_;
  Cache cache_;
  const std::shared_ptr<BoardRegistry> boards_ = std::make_shared<BoardRegistry>();
  GarbageCollector collector_;
  Reader reader_;
  Checkpointer checkpointer_;
  Applier applier_;
  Committer committer_;
  Image unwritten_;  // In a read-only store, the journal's effect. Otherwise empty.
  Worker syncer_{"ladder-sync"};
};

}  // namespace ladder::detail
