// Database::Purge. Deleted keys linger in tables, in tombstones, in logs, and in the MANIFEST,
// which notes the first and last key of every table that it has ever known.
#include <chrono>
#include <set>
#include <thread>

#include "storage/check_write.h"
#include "storage/database.h"
#include "storage/rocks.h"

namespace ladder::detail {
namespace {

using FileNames = std::set<std::string>;

FileNames DataFiles(RocksHandles& rocks, bool only_manifests = false) {
  std::vector<std::string> names;
  CheckRocks(rocks.db->GetEnv()->GetChildren(rocks.db->GetName(), &names),
             "list the store's files");
  FileNames files;
  for (const std::string& name : names) {
    const bool table_or_log =
        (name.ends_with(".sst") || name.ends_with(".log")) && !name.starts_with("scratch");
    if (name.starts_with("MANIFEST-") || (table_or_log && !only_manifests)) files.insert(name);
  }
  return files;
}

std::optional<std::string> AnyLeft(RocksHandles& rocks, const FileNames& old) {
  for (const std::string& name : DataFiles(rocks)) {
    if (old.contains(name)) return name;
  }
  return std::nullopt;
}

void CompactWhole(RocksHandles& rocks, Family family, bool last_level_too) {
  rocksdb::CompactRangeOptions options;
  options.exclusive_manual_compaction = false;
  options.allow_write_stall = true;
  options.bottommost_level_compaction = last_level_too ? rocksdb::BottommostLevelCompaction::kForce
                                                       : rocksdb::BottommostLevelCompaction::kSkip;
  CheckRocks(rocks.db->CompactRange(options, rocks[family], nullptr, nullptr), "compact the store");
}

// Deletes a key that no record has, and flushes. That starts a new log, and adds twice the key's
// length to the MANIFEST.
void FlushPadding(RocksHandles& rocks, std::size_t bytes) {
  CheckWrite("write the journal", [&] {
    return rocks.db->Delete({}, rocks[Family::kJournal], std::string(bytes, '\0'));
  });
  rocksdb::FlushOptions options;
  options.allow_write_stall = true;
  CheckRocks(rocks.db->Flush(options, rocks[Family::kJournal]), "flush the journal");
}

// An open RocksDB starts a new MANIFEST only when the last one has grown too large.
void RenewManifest(RocksHandles& rocks) {
  constexpr std::size_t kPaddingBytes = 512 << 10;
  constexpr int kMostRounds = 256;
  const FileNames old = DataFiles(rocks, /*only_manifests=*/true);
  for (int round = 0; round < kMostRounds && DataFiles(rocks, /*only_manifests=*/true) == old;
       ++round) {
    FlushPadding(rocks, kPaddingBytes);
    CompactWhole(rocks, Family::kJournal, true);
  }
}

}  // namespace

void Database::Purge(const std::function<void()>& between_steps) {
  const Use use(*this);
  RocksHandles& rocks = use.rocks();
  uint64_t snapshots = 0;
  if (!rocks.db->GetIntProperty("rocksdb.num-snapshots", &snapshots) || snapshots > 0) {
    Fail(Code::kBusy,
         "a snapshot, scan, load, dump or backup holds on to old data; purge after it");
  }
  FileNames old = DataFiles(rocks);
  Mutate([&](RocksHandles& /*rocks*/) {
    const MutexLock lock(data_mutex_);
    FlushDataFamilies(rocks);
    FlushPadding(rocks, 1);
  });
  for (const Family family :
       {Family::kJournal, Family::kRecords, Family::kMembers, Family::kOrder}) {
    // The first pass may only move tables down, tombstones and all.
    for (const bool last_level_too : {false, true}) {
      between_steps();
      Mutate([&](RocksHandles& /*rocks*/) { CompactWhole(rocks, family, last_level_too); });
    }
  }
  old.merge(DataFiles(rocks, /*only_manifests=*/true));
  Mutate([&](RocksHandles& /*rocks*/) {
    RenewManifest(rocks);
    // This pair makes RocksDB search the folder. Otherwise it overlooks a log from before it
    // opened.
    CheckRocks(rocks.db->DisableFileDeletions(), "delete old files");
    CheckRocks(rocks.db->EnableFileDeletions(), "delete old files");
  });

  // A read that is under way keeps its tables for a moment.
  const auto patience = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (const std::optional<std::string> left = AnyLeft(rocks, old)) {
    between_steps();
    if (std::chrono::steady_clock::now() > patience) {
      Fail(Code::kBusy, "a reader holds on to the old file " + *left + "; purge again after it");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  folder_.Sync();
}

}  // namespace ladder::detail
