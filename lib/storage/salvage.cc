#include "storage/salvage.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "storage/rocks.h"

namespace ladder::detail {
namespace {

constexpr auto kOrderIndex = static_cast<std::size_t>(Family::kOrder);
constexpr auto kJournalIndex = static_cast<std::size_t>(Family::kJournal);

}  // namespace

void RocksHandles::Relax(Leniency leniency) {
  switch (leniency) {
    case Leniency::kNone:
      return;
    case Leniency::kWithoutOrder:
      descriptors.erase(descriptors.begin() + kOrderIndex);
      return;
    case Leniency::kWithoutJournal:
      descriptors.erase(descriptors.begin() + kJournalIndex);
      return;
    case Leniency::kLostFamily:
      options.paranoid_checks = false;
      // A crash within DiscardFamily leaves one missing.
      options.create_missing_column_families = true;
      for (auto& family : descriptors) family.options.disable_auto_compactions = true;
      return;
    case Leniency::kWalPrefix:
      options.wal_recovery_mode = rocksdb::WALRecoveryMode::kPointInTimeRecovery;
      return;
    case Leniency::kWalSkipped:
      options.wal_recovery_mode = rocksdb::WALRecoveryMode::kSkipAnyCorruptedRecords;
      return;
  }
}

bool HoldsStoreFamilies(rocksdb::Env* env, const std::string& path) {
  rocksdb::DBOptions options;
  if (env != nullptr) options.env = env;
  std::vector<std::string> names;
  return rocksdb::DB::ListColumnFamilies(options, path, &names).ok() &&
         std::ranges::is_permutation(names, kFamilyNames);
}

void DiscardFamily(Database& database, Family family) {
  constexpr std::string_view kDoing = "replace a column family";
  const auto index = static_cast<std::size_t>(family);
  const Database::Use use(database);
  RocksHandles& rocks = use.rocks();
  database.SyncWal();
  CheckRocks(rocks.db->DropColumnFamily(rocks[family]), kDoing);
  const rocksdb::ColumnFamilyDescriptor& descriptor = rocks.descriptors[index];
  rocksdb::ColumnFamilyHandle* fresh = nullptr;
  CheckRocks(rocks.db->CreateColumnFamily(descriptor.options, descriptor.name, &fresh), kDoing);
  CheckRocks(rocks.db->DestroyColumnFamilyHandle(std::exchange(rocks.families[index], fresh)),
             kDoing);
}

}  // namespace ladder::detail
