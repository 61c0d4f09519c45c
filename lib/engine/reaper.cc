#include "engine/reaper.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "storage/scanner.h"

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

Reaper::Reprieve::Reprieve(Reaper& reaper, TreeId tree) : reaper_(reaper), tree_(tree) {
  const std::lock_guard lock(reaper.mutex_);
  reaper.reprieved_.insert(tree);
}

Reaper::Reprieve::~Reprieve() {
  {
    const std::lock_guard lock(reaper_.mutex_);
    reaper_.reprieved_.erase(tree_);
  }
  (void)Guard([this] { reaper_.CollectSoon(); });
}

void Reaper::Start() {
  started_ = true;
  CollectSoon();
}

void Reaper::CollectSoon() {
  if (started_) collector_.Post([this] { Collect(); }, 1);
}

void Reaper::CompactSoon(KeyRange range) {
  if (!started_) return;
  compactor_.Post(
      [this, range = std::move(range)] { database_.Compact(Family::kOrder, range, &stopping_); },
      1);
}

void Reaper::Stop() {
  stopping_ = true;
  compactor_.Stop();
  collector_.Stop();
}

void Reaper::Collect() {
  const std::lock_guard lock(one_collection_);
  std::vector<std::string> reaped;
  const auto forget_reaped = [&] {
    database_.SyncLog();
    database_.EraseKeys(Family::kRecords, std::exchange(reaped, {}));
  };
  KeyRange garbage = PrefixRange(RecordKey(RecordKind::kGarbage));
  while (const std::optional<std::string> key = FirstKeyIn(database_, garbage)) {
    garbage.begin = *key + '\0';
    ByteReader rest(std::string_view(*key).substr(1), "a garbage record");
    const TreeId tree = ReadTreePrefix(rest);
    if (!IsReady(tree, *key)) continue;
    for (const FamilyRange& keys : RangesOfTree(tree)) Erase(keys);
    reaped.push_back(*key);
    if (reaped.size() == kMostPointDeletes) forget_reaped();
  }
  if (!reaped.empty()) forget_reaped();
}

// In this order: publishing a built tree first deletes its record in the cache, then ends its
// reprieve, and only later reaches the disk.
bool Reaper::IsReady(TreeId tree, const std::string& garbage_key) {
  {
    const std::lock_guard lock(mutex_);
    if (reprieved_.contains(tree)) return false;
  }
  const bool dirty = cache_.Inspect([&](const CacheContents& all) {
    const RecordCache::Record* record = all.records.Find(garbage_key);
    return record != nullptr && all.clock.IsDirty(record->generation);
  });
  return !dirty && database_.Get(Family::kRecords, garbage_key);
}

void Reaper::Erase(const FamilyRange& keys) {
  if (const auto few = KeysIfFew(database_, keys)) {
    database_.EraseKeys(keys.family, *few);
  } else {
    database_.EraseRange(keys.family, keys.range);
  }
}

}  // namespace ladder::detail
