// What the files of this folder share about RocksDB: its options, its errors, and the differences
// between its versions. No other folder includes this.
#pragma once

#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/options.h>

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "storage/database.h"
#include "storage/ingest_gate.h"

namespace ladder::detail {

// `doing` completes "could not ...".
Status FromRocks(const rocksdb::Status& status, std::string_view doing);

inline void CheckRocks(const rocksdb::Status& status, std::string_view doing) {
  if (!status.ok()) throw Error(FromRocks(status, doing));
}

// How many files gather at level 0 before a compaction. Each one slows a read of the disk, but a
// compaction rewrites about as much for a few as for many.
inline constexpr int kEagerLevel0Files = 6;
inline constexpr int kLazyLevel0Files = 24;

struct RocksHandles {
  FailureLatch wal_failure;
  std::unique_ptr<rocksdb::Env> env;
  const std::size_t most_cached_bytes;
  const std::shared_ptr<rocksdb::Cache> cache;
  const std::shared_ptr<IngestGate> ingest_gate = std::make_shared<IngestGate>();
  rocksdb::DBOptions options;
  std::vector<rocksdb::ColumnFamilyDescriptor> descriptors;
  std::unique_ptr<rocksdb::DB> db;
  std::vector<rocksdb::ColumnFamilyHandle*> families;
  std::atomic<bool> new_wal = false;  // Since the last image that went through the log.
  std::atomic<uint64_t> lookups = 0;  // Of members, since compaction was last paced.
  std::atomic<uint64_t> batches_when_full = 0;

  RocksHandles(const std::string& path, const DatabaseOptions& settings, bool create,
               FailureLatch& failure);
  ~RocksHandles();
  RocksHandles(const RocksHandles&) = delete;
  RocksHandles& operator=(const RocksHandles&) = delete;

  // In salvage.cc. Changes the options before they are used.
  void Relax(Leniency leniency);
  // RocksDB is not told when its log fails, so call this before relying on a write or a sync.
  void CheckWal() const { Check(wal_failure.cause()); }
  // Call it when files have been added.
  void FitCache();
  // Whether the blocks that a batch of lookups reads should go into the cache.
  bool AdmitsBatch();
  rocksdb::Status Close();
  rocksdb::ColumnFamilyHandle* operator[](Family family) const {
    return families[static_cast<std::size_t>(family)];
  }
};

}  // namespace ladder::detail
