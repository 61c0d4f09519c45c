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
  if (started_) collector_.Post([this] { CollectUntil([this] { return stopping_.load(); }); }, 1);
}

void GarbageCollector::Stop() {
  stopping_ = true;
  collector_.Stop();
}

void GarbageCollector::CollectUntil(const std::function<bool()>& stop) {
  const MutexLock lock(one_collection_);
  std::vector<std::string> collected;
  const auto forget_collected = [&] {
    database_.SyncWal();
    database_.EraseKeys(Family::kRecords, std::exchange(collected, {}));
  };
  KeyRange garbage = PrefixRange(RecordKey(RecordKind::kGarbage));
  while (!stop()) {
    const std::vector<TreeId> run = NextRun(garbage);
    if (run.empty()) break;
    const std::vector<FamilyRange> last = RangesOfTree(run.back());
    std::vector<FamilyRange> ranges = RangesOfTree(run.front());
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      ranges[i].range.end = last[i].range.end;
      Erase(ranges[i]);
    }
    for (const TreeId tree : run) {
      collected.push_back(RecordKey(RecordKind::kGarbage, tree));
      if (collected.size() == kMostPointDeletes) forget_collected();
    }
  }
  if (!collected.empty()) forget_collected();
}

// No living tree has keys among those of a run, so each kind of key is one range.
std::vector<TreeId> GarbageCollector::NextRun(KeyRange& garbage) {
  constexpr std::size_t kLongestRun = 1 << 18;
  std::vector<TreeId> run;
  for (Scanner scan(database_, Family::kRecords, garbage); scan.Valid() && run.size() < kLongestRun;
       scan.Next()) {
    const std::string key(scan.key());
    ByteReader rest(scan.key().substr(1), "a garbage record");
    const TreeId tree = ReadTreePrefix(rest);
    if (!run.empty() && tree.serial() != run.back().serial() + 1) break;
    garbage.begin = key + '\0';
    if (IsReady(tree, key)) run.push_back(tree);
  }
  return run;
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
