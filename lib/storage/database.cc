#include "storage/database.h"

#include <rocksdb/convenience.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <thread>

#include "base/scope_exit.h"
#include "storage/check_write.h"
#include "storage/rocks.h"
#include "storage/table_writer.h"

namespace ladder::detail {
namespace {

Folder::Access AccessFor(const DatabaseOptions& options) {
  if (options.read_only) return Folder::Access::kRead;
  return options.create_if_missing ? Folder::Access::kCreate : Folder::Access::kWrite;
}

const std::string& PathIfUsable(const Folder& folder, const DatabaseOptions& options) {
  if (!folder.head().salvaging || options.for_repair) return folder.path();
  Fail(Code::kDamaged, "a salvage of this store was interrupted; repair it again");
}

struct FamilyChanges {
  Family family;
  const SortBuffer* changes;  // Null if some of them are in files already.
};

bool FitsOneBatch(std::span<const FamilyChanges> parts, const DatabaseOptions& options) {
  std::size_t keys = 0;
  std::size_t bytes = 0;
  for (const FamilyChanges& part : parts) {
    if (part.changes == nullptr) return false;
    keys += part.changes->size();
    bytes += part.changes->bytes();
  }
  return keys <= options.largest_batched_image && bytes <= options.memtable_bytes;
}

void FillBatch(const RocksHandles& rocks, std::span<const FamilyChanges> parts,
               rocksdb::WriteBatch& batch) {
  std::string stamp;
  PutWord(stamp, rocks.db->GetLatestSequenceNumber());
  for (const Family family : kEveryDataFamily) {
    CheckRocks(batch.Put(rocks[family], kStampKey, stamp), "build a checkpoint");
  }
  for (const auto& [family, changes] : parts) {
    for (std::size_t i = 0; i < changes->size(); ++i) {
      const auto [key, value] = (*changes)[i];
      CheckRocks(value ? batch.Put(rocks[family], key, *value) : batch.Delete(rocks[family], key),
                 "build a checkpoint");
    }
  }
}

std::vector<std::string> FileEdges(const RocksHandles& rocks, Family family) {
  rocksdb::ColumnFamilyMetaData metadata;
  rocks.db->GetColumnFamilyMetaData(rocks[family], &metadata);
  std::vector<std::string> edges;
  for (const rocksdb::LevelMetaData& level : metadata.levels) {
    for (const rocksdb::SstFileMetaData& file : level.files) {
      edges.insert(edges.end(), {file.smallestkey, file.largestkey});
    }
  }
  std::ranges::sort(edges);
  return edges;
}

// A flush can return just before RocksDB lets go of its memtable. Until it has, an ingest that
// overlaps that memtable is refused, and changes nothing.
rocksdb::Status IngestAfterFlush(RocksHandles& rocks,
                                 const std::vector<rocksdb::IngestExternalFileArg>& arguments) {
  constexpr std::chrono::seconds kLongestPause{8};
  for (std::chrono::milliseconds pause{1};; pause *= 2) {
    rocksdb::Status status =
        rocks.ingest_gate->Pass([&] { return rocks.db->IngestExternalFiles(arguments); });
    const bool too_early =
        status.IsInvalidArgument() && status.ToString().find("requires flush") != std::string::npos;
    if (!too_early || pause > kLongestPause) return status;
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace

Database::Use::Use(Database& database) : database_(database) {
  ++database.users_;
  if (!database.closed_) return;
  --database.users_;
  database.RequireOpen();
}

Database::Use::~Use() { --database_.users_; }

Database::View::View(Database& database) : database_(database) {
  const Use use(database);
  const MutexLock lock(database.data_mutex_);
  for (const Family family : kEveryDataFamily) {
    file_edges_.at(static_cast<std::size_t>(family)) = FileEdges(use.rocks(), family);
  }
  snapshot_ = use.rocks().db->GetSnapshot();
  ScopeExit release([&] { use.rocks().db->ReleaseSnapshot(snapshot_); });
  const MutexLock views_lock(database.views_mutex_);
  database.views_.insert(snapshot_);
  release.Cancel();
}

Database::View::~View() {
  const MutexLock lock(database_.views_mutex_);
  if (database_.views_.erase(snapshot_) > 0) database_.rocks_->db->ReleaseSnapshot(snapshot_);
}

Database::Database(const std::filesystem::path& path, const DatabaseOptions& options)
    : options_(options),
      folder_(path, AccessFor(options), options.env),
      rocks_(std::make_unique<RocksHandles>(PathIfUsable(folder_, options), options,
                                            !folder_.head().created, failure_)),
      journal_(*this, folder_.head().synced_commit),
      head_commit_(folder_.head().synced_commit) {
  if (folder_.head().created) {
    // From here on, version 1 refuses the store.
    if (folder_.head().layout == Layout::kVersion1 && !options.read_only) {
      folder_.SetLayout(Layout::kConverting, folder_.head().synced_commit);
    }
    is_converting_ = folder_.head().layout != Layout::kPaged;
    return;
  }
  rocksdb::WriteOptions synced;
  synced.sync = true;
  CheckRocks(rocks_->db->Put(synced, RecordKey(RecordKind::kMark), EncodeMark({})),
             "create the store");
  rocks_->CheckWal();
  data_in_memtables_ = true;
  folder_.SetLayout(Layout::kPaged, 0);
}

Database::~Database() = default;

void Database::RequireOpen() const {
  if (closed_) Fail(Code::kUnavailable, "the store is closed");
}

void Database::RequireWritable() const {
  RequireOpen();
  if (options_.read_only) Fail(Code::kUnavailable, "the store was opened read-only");
  failure_.RefuseIfTripped();
}

std::optional<std::string> Database::Get(Family family, std::string_view key, const View* view) {
  const Use use(*this);
  rocksdb::ReadOptions options;
  if (view != nullptr) options.snapshot = view->snapshot();
  if (family == Family::kMembers) ++rocks_->lookups;
  std::string value;
  const rocksdb::Status status = rocks_->db->Get(options, (*rocks_)[family], key, &value);
  if (status.IsNotFound()) return std::nullopt;
  CheckRocks(status, "read the store");
  return value;
}

std::vector<std::optional<std::string>> Database::GetAll(Family family,
                                                         std::span<const std::string> keys) {
  if (keys.size() == 1) return {Get(family, keys[0])};
  const Use use(*this);
  if (family == Family::kMembers) rocks_->lookups += keys.size();
  const std::vector<rocksdb::Slice> slices(keys.begin(), keys.end());
  std::vector<rocksdb::PinnableSlice> pinned(keys.size());
  std::vector<rocksdb::Status> statuses(keys.size());
  rocksdb::ReadOptions options;
  if (family == Family::kMembers) options.fill_cache = rocks_->AdmitsBatch();
  rocks_->db->MultiGet(options, (*rocks_)[family], keys.size(), slices.data(), pinned.data(),
                       statuses.data(), /*sorted_input=*/false);
  std::vector<std::optional<std::string>> values(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (statuses[i].IsNotFound()) continue;
    CheckRocks(statuses[i], "read the store");
    values[i] = pinned[i].ToString();
  }
  return values;
}

void Database::SyncWal() {
  Mutate([](RocksHandles& rocks) {
    CheckRocks(rocks.db->SyncWAL(), "sync the store's log");
    rocks.CheckWal();
  });
}

void Database::UpdateHead() {
  const MutexLock lock(head_mutex_);
  const uint64_t synced = journal_.synced_commit();
  if (synced == head_commit_) return;
  Mutate([&](RocksHandles& /*rocks*/) { folder_.WriteHead({true, synced}); });
  head_commit_ = synced;
}

void Database::FinishConverting() {
  const MutexLock lock(head_mutex_);
  const uint64_t synced = head_commit_;
  Mutate([&](RocksHandles& /*rocks*/) { folder_.SetLayout(Layout::kPaged, synced); });
  is_converting_ = false;
}

void Database::WriteImage(const Image& image, std::span<TableWriter* const> order) {
  Mutate([&](RocksHandles& rocks) {
    std::vector<FamilyChanges> parts;
    for (const Family family : kEveryDataFamily) {
      if (family != Family::kOrder || order.empty()) parts.push_back({family, &image[family]});
    }
    const std::size_t own_parts = parts.size();
    for (const TableWriter* table : order) parts.push_back({Family::kOrder, table->unwritten()});
    if (FitsOneBatch(parts, options_)) {
      rocksdb::WriteBatch batch;
      FillBatch(rocks, parts, batch);
      journal_.Sync();
      {
        const MutexLock lock(data_mutex_);
        // Its stamp would hide the loss of an earlier log that holds images.
        if (rocks.new_wal) FlushDataFamilies(rocks);
        rocks.new_wal = false;
        data_in_memtables_ = true;
        CheckWrite("write a checkpoint", [&] { return rocks.db->Write({}, &batch); });
      }
      return SyncWal();
    }
    std::deque<TableWriter> own;
    std::vector<TableWriter*> tables(order.begin(), order.end());
    for (const FamilyChanges& part : std::span(parts).first(own_parts)) {
      tables.emplace_back(&own.emplace_back(*this, part.family))->AddCheckpoint(*part.changes);
    }
    journal_.Sync();
    Ingest(tables);
  });
}

void Database::RequireWholeImages() {
  const auto stamp = [this](Family family) {
    return Guard([&] { return Get(family, kStampKey); });
  };
  const auto records = stamp(Family::kRecords);
  for (const Family family : {Family::kMembers, Family::kOrder}) {
    const auto other = stamp(family);
    // A damaged file is reported by the reads that need it, and repair may have replaced the order.
    if (!records.ok() || !other.ok() || (family == Family::kOrder && !*other)) continue;
    if (*other != *records) Fail(Code::kDamaged, "a part of the last checkpoint is missing");
  }
}

void Database::Ingest(std::span<TableWriter* const> tables) {
  std::vector<rocksdb::IngestExternalFileArg> arguments;
  for (const Family family : kEveryDataFamily) {
    rocksdb::IngestExternalFileArg argument;
    for (TableWriter* table : tables) {
      if (table->family() != family) continue;
      std::ranges::copy(table->Finish(), std::back_inserter(argument.external_files));
    }
    argument.column_family = Use(*this).rocks()[family];
    argument.options.move_files = true;
    argument.options.write_global_seqno = false;
    // In RocksDB 7.8, an ingest that flushes a memtable itself can misorder level 0.
    argument.options.allow_blocking_flush = false;
    if (!argument.external_files.empty()) arguments.push_back(std::move(argument));
  }
  if (arguments.empty()) return;
  Mutate([&](RocksHandles& rocks) {
    const MutexLock lock(data_mutex_);
    FlushDataFamilies(rocks);
    CheckRocks(IngestAfterFlush(rocks, arguments), "add sorted files to the store");
    rocks.FitCache();
  });
}

void Database::FlushDataFamilies(RocksHandles& rocks) {
  if (!data_in_memtables_) return;
  rocksdb::FlushOptions options;
  options.allow_write_stall = true;
  for (const Family family : kEveryDataFamily) {
    CheckRocks(rocks.db->Flush(options, rocks[family]), "flush the store");
  }
  data_in_memtables_ = false;
}

int Database::Level0Files() {
  const Use use(*this);
  int most = 0;
  for (const Family family : kEveryDataFamily) {
    std::string files;
    if (rocks_->db->GetProperty((*rocks_)[family], "rocksdb.num-files-at-level0", &files)) {
      most = std::max(most, std::stoi(files));
    }
  }
  return most;
}

double Database::CompactionLag() {
  // While one round of files is being compacted, it is normal for the next to gather.
  const double excess = Level0Files() - 2 * kLazyLevel0Files;
  return std::clamp(excess / kLazyLevel0Files, 0.0, 1.0);
}

void Database::PaceCompaction(uint64_t changes) {
  constexpr uint64_t kManyLookups = 500;
  // Eager compaction costs each change about as much as it saves this many lookups.
  constexpr uint64_t kLookupsWorthAChange = 8;
  constexpr int kSecondsToCalmDown = 10;
  const bool busy =
      Use(*this).rocks().lookups.exchange(0) >= kManyLookups + kLookupsWorthAChange * changes;
  calm_seconds_ = busy ? 0 : std::min(calm_seconds_ + 1, kSecondsToCalmDown);
  const bool eager = busy || (eager_ && calm_seconds_ < kSecondsToCalmDown);
  // RocksDB writes its options to a file at each change, so that waits until it matters.
  if (eager == eager_ || Level0Files() < kEagerLevel0Files - 1) return;
  Mutate([eager](RocksHandles& rocks) {
    const std::string files = std::to_string(eager ? kEagerLevel0Files : kLazyLevel0Files);
    CheckRocks(rocks.db->SetOptions(rocks[Family::kMembers],
                                    {{"level0_file_num_compaction_trigger", files}}),
               "pace compaction");
  });
  eager_ = eager;
}

void Database::AwaitCompaction() {
  while (CompactionLag() >= 1) {
    RequireWritable();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void Database::EraseKeys(Family family, const std::vector<std::string>& keys) {
  if (keys.empty()) return;
  Mutate([&](RocksHandles& rocks) {
    rocksdb::WriteBatch batch;
    for (const std::string& key : keys) CheckRocks(batch.Delete(rocks[family], key), "delete keys");
    const MutexLock lock(data_mutex_);
    data_in_memtables_ = true;
    CheckWrite("delete keys", [&] { return rocks.db->Write({}, &batch); });
  });
}

void Database::EraseRange(Family family, const KeyRange& range) {
  Mutate([&](RocksHandles& rocks) {
    constexpr std::string_view kDoing = "delete a range of keys";
    const rocksdb::Slice begin(range.begin);
    const rocksdb::Slice end(range.end);
    const MutexLock lock(data_mutex_);
    // Dropping whole files is far quicker than compacting them away, but it ignores snapshots.
    uint64_t snapshots = 0;
    if (rocks.db->GetIntProperty("rocksdb.num-snapshots", &snapshots) && snapshots == 0) {
      CheckRocks(rocksdb::DeleteFilesInRange(rocks.db.get(), rocks[family], &begin, &end, false),
                 kDoing);
    }
    data_in_memtables_ = true;
    CheckWrite(kDoing, [&] { return rocks.db->DeleteRange({}, rocks[family], begin, end); });
  });
  Compact(family, range);
}

void Database::Compact(Family family, const KeyRange& range) {
  Mutate([&](RocksHandles& rocks) {
    rocksdb::CompactRangeOptions options;
    options.exclusive_manual_compaction = false;
    options.allow_write_stall = true;
    // Tombstones that were moved to the last level as a whole file are otherwise kept.
    options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
    const rocksdb::Slice begin(range.begin);
    const rocksdb::Slice end(range.end);
    CheckRocks(rocks.db->CompactRange(options, rocks[family], &begin, end.empty() ? nullptr : &end),
               "compact the store");
  });
}

void Database::Flush() {
  Mutate([&](RocksHandles& rocks) {
    const MutexLock lock(data_mutex_);
    FlushDataFamilies(rocks);
    CheckRocks(rocks.db->Flush({}, rocks[Family::kJournal]), "flush the journal");
    // Version 1's trimmed records stay in their files until a compaction, which a closed store
    // never gets.
    constexpr uint64_t kWorthCompacting = 256 << 10;
    uint64_t bytes = 0;
    rocks.db->GetIntProperty(rocks[Family::kJournal], "rocksdb.live-sst-files-size", &bytes);
    if (bytes >= kWorthCompacting) Compact(Family::kJournal, {});
  });
}

void Database::Close() {
  if (closed_.exchange(true)) return;
  while (users_ != 0) std::this_thread::sleep_for(std::chrono::microseconds(200));
  {
    const MutexLock lock(views_mutex_);
    for (const rocksdb::Snapshot* view : views_) rocks_->db->ReleaseSnapshot(view);
    views_.clear();
  }
  journal_.Close();
  const rocksdb::Status status = rocks_->Close();
  rocks_.reset();
  folder_.Unlock();
  CheckRocks(status, "close the store");
}

}  // namespace ladder::detail
