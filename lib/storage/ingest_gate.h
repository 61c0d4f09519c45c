// Keeps an ingest apart from the moment at which a compaction swaps its files.
//
// A compaction installs a new Version and then a new SuperVersion. If another thread writes the
// manifest for it, RocksDB's mutex is free in between. An ingest of RocksDB 7.8 then takes its
// levels from the one and their keys from the other (AssignLevelAndSeqnoForIngestedFile). So it can
// miss older keys, and rank its own no newer.
#pragma once

#include <rocksdb/listener.h>

#include "base/mutex.h"
#include "base/scope_exit.h"

namespace ladder::detail {

class IngestGate final : public rocksdb::EventListener {
 public:
  // Callers take turns. It waits for swaps, but not for the merging that comes before them.
  template <typename Ingest>
  rocksdb::Status Pass(const Ingest& ingest) {
    {
      const MutexLock lock(mutex_);
      is_ingesting_ = true;
      while (swaps_ > 0) changed_.Wait(mutex_);
    }
    const ScopeExit reopen([this] {
      const MutexLock lock(mutex_);
      is_ingesting_ = false;
      changed_.NotifyAll();
    });
    return ingest();
  }

  // These require that a compaction has one subcompaction, or none if it only moves files.
  void OnCompactionBegin(rocksdb::DB* /*db*/, const rocksdb::CompactionJobInfo& /*job*/) override {
    BeginSwap();
  }
  void OnSubcompactionBegin(const rocksdb::SubcompactionJobInfo& /*job*/) override { EndSwap(); }
  void OnSubcompactionCompleted(const rocksdb::SubcompactionJobInfo& /*job*/) override {
    BeginSwap();
  }
  void OnCompactionCompleted(rocksdb::DB* /*db*/,
                             const rocksdb::CompactionJobInfo& /*job*/) override {
    EndSwap();
  }

 private:
  void BeginSwap() {
    const MutexLock lock(mutex_);
    while (is_ingesting_) changed_.Wait(mutex_);
    ++swaps_;
  }
  void EndSwap() {
    const MutexLock lock(mutex_);
    LADDER_ASSERT(swaps_ > 0);
    --swaps_;
    changed_.NotifyAll();
  }

  Mutex mutex_{LockRank::kLeaf};
  CondVar changed_;
  bool is_ingesting_ LADDER_GUARDED_BY(mutex_) = false;
  int swaps_ LADDER_GUARDED_BY(mutex_) = 0;
};

}  // namespace ladder::detail
