// Deletes the keys of dead trees in the background.
//
// A garbage record marks a tree as dead. Its keys are deleted only once that record has reached the
// disk in a checkpoint, because until then a checkpoint or a replay could still write to the tree.
// That checkpoint also voids every read of the tree that was under way.
// The record goes last, so a crash at any point leaves work that the next opener finishes.
#pragma once

#include <atomic>
#include <functional>
#include <set>
#include <vector>

#include "base/worker.h"
#include "engine/cache.h"
#include "storage/database.h"

namespace ladder::detail {

class GarbageCollector {
 public:
  // A tree that is being built is marked as garbage first, in case of a crash. This spares it.
  class Exemption {
   public:
    Exemption(GarbageCollector& collector, TreeId tree);
    ~Exemption();
    Exemption(const Exemption&) = delete;
    Exemption& operator=(const Exemption&) = delete;

   private:
    GarbageCollector& collector_;
    TreeId tree_;
  };

  GarbageCollector(Database& database, Cache& cache, Logger& logger)
      : database_(database), cache_(cache), collector_("ladder-gc", logger) {}

  // Only after recovery. Until then a garbage record on the disk may be one that a later record of
  // the journal takes back.
  void Start();
  void CollectSoon();

  // Deletes what is ready, on this thread. Trees whose serials follow each other are one run.
  void Collect(std::size_t most_runs = SIZE_MAX) {
    CollectUntil([&] { return most_runs-- == 0; });
  }
  // Ends the background work.
  void Stop();

 private:
  void CollectUntil(const std::function<bool()>& stop);
  std::vector<TreeId> NextRun(KeyRange& garbage);
  bool IsReady(TreeId tree, const std::string& garbage_key);
  void Erase(const FamilyRange& keys);

  Database& database_;
  Cache& cache_;
  Mutex one_collection_{LockRank::kCollection};
  Mutex mutex_{LockRank::kLeaf};
  std::set<TreeId> exempt_ LADDER_GUARDED_BY(mutex_);
  std::atomic<bool> started_ = false;
  std::atomic<bool> stopping_ = false;
  Worker collector_;
};

}  // namespace ladder::detail
