#include "storage/rocks.h"

#include <rocksdb/cache.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/listener.h>
#include <rocksdb/memory_allocator.h>
#include <rocksdb/memtablerep.h>
#include <rocksdb/table.h>
#include <rocksdb/version.h>

#include <algorithm>
#include <thread>

#include "base/shared_arena.h"
#include "storage/guarded_env.h"

// Since RocksDB 8, this declares the methods of a cache.
#if __has_include(<rocksdb/advanced_cache.h>)
#include <rocksdb/advanced_cache.h>
#endif

namespace ladder::detail {
namespace {

constexpr std::size_t kKiB = 1 << 10;
constexpr std::size_t kMiB = 1 << 20;

// RocksDB would resume by itself after a full disk, behind a cache that no longer matches it.
class FailureListener : public rocksdb::EventListener {
 public:
  explicit FailureListener(FailureLatch& failure) : failure_(failure) {}

  void OnBackgroundError(rocksdb::BackgroundErrorReason /*reason*/,
                         rocksdb::Status* error) override {
    failure_.Trip(Guard([&] { CheckRocks(*error, "write the store's files"); }));
  }
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status /*error*/,
                            bool* auto_recovery) override {
    *auto_recovery = false;
  }

 private:
  FailureLatch& failure_;
};

// RocksDB starts a new log whenever it seals a memtable.
class WalListener : public rocksdb::EventListener {
 public:
  explicit WalListener(std::atomic<bool>& new_wal) : new_wal_(new_wal) {}
  void OnMemTableSealed(const rocksdb::MemTableInfo& /*table*/) override { new_wal_ = true; }

 private:
  std::atomic<bool>& new_wal_;
};

// RocksDB's LOG file would quote keys, which hold members' ids, and grow without bound.
class SilentLogger : public rocksdb::Logger {
 public:
  SilentLogger() : Logger(rocksdb::HEADER_LEVEL) {}
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

class BlockAllocator : public rocksdb::MemoryAllocator {
 public:
  const char* Name() const override { return "ladder"; }
  void* Allocate(std::size_t bytes) override { return arena_.Allocate(bytes); }
  void Deallocate(void* block) override { arena_.Free(block); }

 private:
  SharedArena arena_;
};

std::shared_ptr<rocksdb::Cache> NewBlockCache(std::size_t bytes) {
  rocksdb::LRUCacheOptions options;
  options.capacity = bytes;
  // Few shards, because each must hold several whole filters of checkpoints at once.
  options.num_shard_bits = 3;
  options.memory_allocator = std::make_shared<BlockAllocator>();
  return rocksdb::NewLRUCache(options);
}

rocksdb::DBOptions StoreWideOptions(const DatabaseOptions& settings, bool create,
                                    FailureLatch& failure) {
  rocksdb::DBOptions options;
  if (settings.env != nullptr) options.env = settings.env;
  options.create_if_missing = create;
  options.create_missing_column_families = create;
  // The default would silently drop everything after a damaged record.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.max_total_wal_size = 4 * settings.memtable_bytes;
  options.max_bgerror_resume_count = 0;
  options.listeners.push_back(std::make_shared<FailureListener>(failure));
  options.info_log = std::make_shared<SilentLogger>();
  options.info_log_level = rocksdb::HEADER_LEVEL;
  // Otherwise every table names the machine that wrote it.
  options.db_host_id.clear();
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  // Opening must not take longer as a store grows, nor use up the host's file descriptors.
  options.max_open_files = 512;
  options.table_cache_numshardbits = 2;
  options.skip_stats_update_on_db_open = true;
  options.max_file_opening_threads = 1;
  options.max_manifest_file_size = 4 * kMiB;
  // Compactions leave half of the cores to the threads that someone waits for. But there are two at
  // least, so that the order's short ones do not queue behind the members' long ones.
  options.max_background_jobs =
      1 + std::clamp<int>(static_cast<int>(std::thread::hardware_concurrency() / 2), 2, 4);
  // A thread more, so that a drop or a close does not queue behind a long compaction.
  options.env->IncBackgroundThreadsIfNeeded(options.max_background_jobs, rocksdb::Env::LOW);
  options.allow_concurrent_memtable_write = false;
  options.allow_fallocate = false;
  // Spreads a table's write-out, so that a sync of the journal does not queue behind all of it.
  options.bytes_per_sync = kMiB;
  options.writable_file_max_buffer_size = std::min(settings.memtable_bytes, kMiB);
  options.compaction_readahead_size = 0;
  return options;
}

rocksdb::BlockBasedTableOptions TableOptions(Family family, const DatabaseOptions& settings,
                                             const std::shared_ptr<rocksdb::Cache>& cache) {
  rocksdb::BlockBasedTableOptions table;
  // The newest that RocksDB 7.8 reads, so that a store can move between builds.
  table.format_version = 5;
  table.checksum = rocksdb::kXXH3;
  table.block_cache = cache;
  if (family == Family::kOrder) {
    table.block_size = 1536;  // A usual page gets a block to itself.
    // A lookup asks the filter of every newer file, and those of pages are small enough to keep.
    table.metadata_cache_options.unpartitioned_pinning = rocksdb::PinningTier::kAll;
  }
  table.block_size = std::min<uint64_t>(table.block_size, settings.table_file_bytes / 2);
  // Indexes and filters count against the budget, and are read a piece at a time.
  table.cache_index_and_filter_blocks = true;
  table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  if (family != Family::kJournal) {
    table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
    table.partition_filters = family != Family::kOrder;
  }
  return table;
}

rocksdb::ColumnFamilyOptions FamilyOptions(Family family, const DatabaseOptions& settings,
                                           const std::shared_ptr<rocksdb::Cache>& cache) {
  rocksdb::ColumnFamilyOptions options;
  options.table_factory.reset(
      rocksdb::NewBlockBasedTableFactory(TableOptions(family, settings, cache)));
  options.write_buffer_size = std::max(64 * kKiB, settings.memtable_bytes / 8);
  options.max_write_buffer_number = 3;
  // Pages are packed already.
  options.compression =
      family == Family::kOrder ? rocksdb::kNoCompression : rocksdb::kLZ4Compression;
  options.level_compaction_dynamic_level_bytes = true;
  options.max_bytes_for_level_base = settings.first_level_bytes;
  options.max_bytes_for_level_multiplier = 8;
  // The members' last filters would outgrow the block cache, and a page is always found.
  options.optimize_filters_for_hits = family == Family::kMembers || family == Family::kOrder;
  options.target_file_size_base = settings.table_file_bytes;
  options.level0_file_num_compaction_trigger =
      family == Family::kMembers ? kLazyLevel0Files : kEagerLevel0Files;
  // Checkpoints wait for compaction in place of RocksDB's own stalls, and writers slow down
  // smoothly behind them.
  options.level0_slowdown_writes_trigger = 1 << 20;
  options.level0_stop_writes_trigger = 1 << 20;
  options.soft_pending_compaction_bytes_limit = 0;
  options.hard_pending_compaction_bytes_limit = 0;
  return options;
}

// While it opens, RocksDB reports some failed reads as corruption or as a bad option. Taking them
// for damage would send the user to repair a store that is sound.
bool HidesIoError(const rocksdb::Status& status) {
  const std::string text = status.ToString();
  const auto says = [&](std::string_view words) { return text.find(words) != std::string::npos; };
  return (says("IO error") && !says("No such file")) || says("Direct I/O is not supported");
}

}  // namespace

Status FromRocks(const rocksdb::Status& status, std::string_view doing) {
  if (status.ok()) return {};
  return {status.IsCorruption() ? Code::kDamaged : Code::kIoError,
          "could not " + std::string(doing) + ": " + Printable(status.ToString())};
}

RocksHandles::RocksHandles(const std::string& path, const DatabaseOptions& settings, bool create,
                           FailureLatch& failure)
    : most_cached_bytes(settings.block_cache_bytes),
      cache(NewBlockCache(most_cached_bytes)),
      options(StoreWideOptions(settings, create, failure)) {
  env = NewGuardedEnv(options.env, failure, wal_failure);
  options.env = env.get();
  options.listeners.push_back(std::make_shared<WalListener>(new_wal));
  options.listeners.push_back(ingest_gate);
  for (std::size_t i = 0; i < kFamilyNames.size(); ++i) {
    descriptors.emplace_back(kFamilyNames[i],
                             FamilyOptions(static_cast<Family>(i), settings, cache));
  }
  Relax(settings.leniency);
#if ROCKSDB_MAJOR >= 10
  std::unique_ptr<rocksdb::DB> opened;
#else
  rocksdb::DB* opened = nullptr;
#endif
  const rocksdb::Status status =
      settings.read_only
          ? rocksdb::DB::OpenForReadOnly(options, path, descriptors, &families, &opened)
          : rocksdb::DB::Open(options, path, descriptors, &families, &opened);
  db = std::unique_ptr<rocksdb::DB>(std::move(opened));  // NOLINT(performance-move-const-arg)
  if (wal_failure.tripped()) {
    Close().PermitUncheckedError();
    CheckWal();
  }
  if (HidesIoError(status)) {
    Fail(Code::kIoError, "could not open the store: " + Printable(status.ToString()));
  }
  // The head file says that there is a store here, so a part that is missing is damage.
  if (!create && (status.IsPathNotFound() || status.IsNotFound() || status.IsInvalidArgument())) {
    Fail(Code::kDamaged, "a part of the store is missing: " + Printable(status.ToString()));
  }
  CheckRocks(status, "open the store");
  FitCache();
}

// The cache is there for indexes and filters, which grow with the files. Any more would fill with
// blocks whose entries the engine has cached itself.
void RocksHandles::FitCache() {
  uint64_t stored = 0;
  db->GetAggregatedIntProperty("rocksdb.live-sst-files-size", &stored);
  cache->SetCapacity(std::min(most_cached_bytes, 4 * kMiB + stored / 48));
}

// Each would evict another, and few are read twice. Some batches still do, for the indexes' sake.
bool RocksHandles::AdmitsBatch() {
  constexpr uint64_t kBatchesForOneAdmission = 16;
  return cache->GetUsage() < cache->GetCapacity() / 16 * 15 ||
         ++batches_when_full % kBatchesForOneAdmission == 0;
}

RocksHandles::~RocksHandles() { Close().PermitUncheckedError(); }

rocksdb::Status RocksHandles::Close() {
  if (!db) return rocksdb::Status::OK();
  for (rocksdb::ColumnFamilyHandle* family : families) {
    db->DestroyColumnFamilyHandle(family).PermitUncheckedError();
  }
  families.clear();
  rocksdb::Status status = db->Close();
  db.reset();
  return status;
}

}  // namespace ladder::detail
