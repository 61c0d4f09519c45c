#include "engine/garbage_collector.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "storage/scanner.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

// Range tombstones slow every read as they pile up, so a small range goes key by key.
constexpr std::size_t kMostPointDeletes = 1000;
constexpr std::size_t kMostPointDeletedBytes = 256 << 10;

std::optional<std::vector<std::string>> KeysIfFew(Database& database, const FamilyRange& range) {
  std::vector<std::string> keys;
  std::size_t bytes = 0;
  for (Scanner scan(database, range.family, range.range, {.bulk = true}); scan.Valid();
       scan.Next()) {
    bytes += scan.key().size() + scan.value().size();
    if (keys.size() == kMostPointDeletes || bytes > kMostPointDeletedBytes) return std::nullopt;
    keys.emplace_back(scan.key());
  }
  return keys;
}

std::optional<std::string> FirstKeyIn(Database& database, const KeyRange& range) {
  const Scanner scan(database, Family::kRecords, range);
  return scan.Valid() ? std::optional<std::string>(scan.key()) : std::nullopt;
}

}  // namespace

GarbageCollector::Exemption::Exemption(GarbageCollector& collector, TreeId tree)
    : collector_(collector), tree_(tree) {
  const MutexLock lock(collector.mutex_);
  collector.exempt_.insert(tree);
}

GarbageCollector::Exemption::~Exemption() {
  {
    const MutexLock lock(collector_.mutex_);
    collector_.exempt_.erase(tree_);
  }
  (void)Guard([this] { collector_.CollectSoon(); });
}

void GarbageCollector::Start() {
  started_ = true;
  CollectSoon();
}

void GarbageCollector::CollectSoon() {
  if (started_) collector_.Post([this] { Collect(); }, 1);
}

void GarbageCollector::CompactSoon(FamilyRange keys) {
  if (!started_) return;
  compactor_.Post(
      [this, keys = std::move(keys)] { database_.Compact(keys.family, keys.range, &stopping_); },
      1);
}

void GarbageCollector::Stop() {
  stopping_ = true;
  compactor_.Stop();
  collector_.Stop();
}

void GarbageCollector::Collect() {
  const MutexLock lock(one_collection_);
  std::vector<std::string> collected;
  const auto forget_collected = [&] {
    database_.SyncWal();
    database_.EraseKeys(Family::kRecords, std::exchange(collected, {}));
  };
  KeyRange garbage = PrefixRange(RecordKey(RecordKind::kGarbage));
  while (const std::optional<std::string> key = FirstKeyIn(database_, garbage)) {
    garbage.begin = *key + '\0';
    ByteReader rest(std::string_view(*key).substr(1), "a garbage record");
    const TreeId tree = ReadTreePrefix(rest);
    if (!IsReady(tree, *key)) continue;
    for (const FamilyRange& keys : RangesOfTree(tree)) Erase(keys);
    collected.push_back(*key);
    if (collected.size() == kMostPointDeletes) forget_collected();
  }
  if (!collected.empty()) forget_collected();
}

// In this order: publishing a built tree first deletes its record in the cache, then ends its
// exemption, and only later reaches the disk.
bool GarbageCollector::IsReady(TreeId tree, const std::string& garbage_key) {
  {
    const MutexLock lock(mutex_);
    if (exempt_.contains(tree)) return false;
  }
  const bool dirty = cache_.Inspect([&](const CacheContents& all) {
    const RecordCache::Record* record = all.records.Find(garbage_key);
    return record != nullptr && all.clock.IsDirty(record->generation);
  });
  return !dirty && database_.Get(Family::kRecords, garbage_key);
}

void GarbageCollector::Erase(const FamilyRange& keys) {
  if (const auto few = KeysIfFew(database_, keys)) {
    database_.EraseKeys(keys.family, *few);
  } else {
    database_.EraseRange(keys.family, keys.range);
  }
}

}  // namespace ladder::detail
