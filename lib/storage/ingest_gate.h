// Keeps an ingest apart from the moment at which a compaction swaps its files.
//
// RocksDB takes a compaction's files in two steps, which another thread's write of the manifest can
// part. In between, an ingest of RocksDB 7.8 looks for older keys among the files of before, but
// only at the levels that have files now. So it can miss them, and rank its own keys no newer.
#pragma once

#include <rocksdb/listener.h>

#include "base/mutex.h"
#include "base/scope_exit.h"

namespace ladder::detail {

class IngestGate final : public rocksdb::EventListener {
 public:
  // One at a time. It waits for swaps, but not for the merging that comes before them.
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

  // A compaction has one subcompaction, or none if it only moves files.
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
    --swaps_;
    changed_.NotifyAll();
  }

  Mutex mutex_{LockRank::kLeaf};
  CondVar changed_;
  bool is_ingesting_ LADDER_GUARDED_BY(mutex_) = false;
  int swaps_ LADDER_GUARDED_BY(mutex_) = 0;
};

}  // namespace ladder::detail
