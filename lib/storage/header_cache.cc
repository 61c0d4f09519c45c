#include "storage/header_cache.h"

#include <array>
#include <utility>

#include "storage/scanner.h"

namespace ladder::detail {
namespace {

// The key of the header before the run's first, or the start of the tree's keys.
std::string KeyBefore(TreeId tree, const HeaderRun& run) {
  const std::string_view lower = run.Header(0).lower;
  return lower.empty() ? PageKeysOf(PagePart::kHeader, tree).begin
                       : PageKey(PagePart::kHeader, tree, lower);
}

// Such a tree takes one read of the disk anyway.
bool IsWholeTree(const HeaderRun& run) {
  const PageHeader first = run.Header(0);
  return first.lower.empty() && first.upper.empty();
}

}  // namespace

void HeaderRun::Add(std::string_view key, std::string_view value) {
  starts_.push_back(static_cast<uint32_t>(bytes_.size()));
  std::array<char, kMaxVarintBytes> length{};
  bytes_.append(length.data(), StoreVarint(length.data(), key.size())).append(key).append(value);
}

std::pair<std::string_view, std::string_view> HeaderRun::Pair(std::size_t i) const {
  const std::size_t end = i + 1 < size() ? starts_[i + 1] : bytes_.size();
  ByteReader in({bytes_.data() + starts_[i], end - starts_[i]}, "a cached header");
  const std::string_view key = in.String();
  return {key, in.Rest()};
}

std::size_t HeaderRun::LowerBound(std::string_view key) const {
  return std::ranges::partition_point(
             starts_, [&](const uint32_t& start) { return Key(&start - starts_.data()) < key; }) -
         starts_.begin();
}

std::size_t HeaderRun::memory_bytes() const {
  constexpr std::size_t kOverheadBytes = 256;
  return kOverheadBytes + Key(size() - 1).size() + bytes_.capacity() +
         starts_.capacity() * sizeof(uint32_t);
}

HeaderCache::Update::Update(HeaderCache& cache) : cache_(cache) {
  const MutexLock lock(cache.mutex_);
  LADDER_ASSERT(cache.version_ % 2 == 0);
  ++cache.version_;
}

HeaderCache::Update::~Update() {
  const MutexLock lock(cache_.mutex_);
  ++cache_.version_;
  if (landed_) return;
  cache_.runs_.clear();
  cache_.bytes_ = 0;
}

void HeaderCache::Update::Replace(TreeId tree, const HeaderRun& run) {
  const Run shared = cache_.Keep(run);
  const MutexLock lock(cache_.mutex_);
  // A checkpoint passes over everything, and must not push out what readers use.
  const bool replaces = cache_.EraseOverlapping(tree, *shared);
  if (replaces || cache_.bytes_ + shared->memory_bytes() <= cache_.most_bytes_) {
    cache_.Insert(shared);
  }
}

void HeaderCache::Update::Forget(TreeId tree) {
  const KeyRange keys = PageKeysOf(PagePart::kHeader, tree);
  const MutexLock lock(cache_.mutex_);
  for (auto run = cache_.runs_.lower_bound(keys.begin);
       run != cache_.runs_.end() && run->first < keys.end;) {
    run = cache_.Erase(run);
  }
}

HeaderCache::Run HeaderCache::Find(TreeId tree, const std::string& key, std::string_view likely) {
  KeyRange keys{key, PageKeysOf(PagePart::kHeader, tree).end};
  uint64_t version = 0;
  Run next;
  {
    const MutexLock lock(mutex_);
    version = version_;
    const auto found = runs_.lower_bound(key);
    if (found != runs_.end() && found->first < keys.end) next = found->second;
  }
  if (next) {
    std::string before = KeyBefore(tree, *next);
    if (before < key) return next;
    keys.end = std::move(before) + '\0';
  }
  // A lookup is much cheaper than a scan. Most trees are small, and have one header.
  constexpr uint64_t kMissesForOneAdmission = 64;
  const std::string last = PageKey(PagePart::kHeader, tree, {});
  const bool passes = !likely.empty() && bytes_ >= most_bytes_ - most_bytes_ / 16 &&
                      ++misses_when_full_ % kMissesForOneAdmission != 0;
  if (passes || (!next && (likely.empty() || likely == last))) {
    if (Run alone = LookUp(tree, key, passes ? likely : last)) return alone;
  }
  const HeaderRun read = Read(keys, SIZE_MAX);
  // During an update, the disk may not have the next run's boundary yet.
  if (read.size() == 0) return next ? ReadOne(tree, key) : nullptr;
  Run run = Keep(read);
  const MutexLock lock(mutex_);
  if (version == version_ && version % 2 == 0) {
    EraseOverlapping(tree, *run);
    Insert(run);
  }
  return run;
}

HeaderCache::Run HeaderCache::ReadOne(TreeId tree, const std::string& key) const {
  HeaderRun run = Read({key, PageKeysOf(PagePart::kHeader, tree).end}, 1);
  return run.size() > 0 ? std::make_shared<const HeaderRun>(std::move(run)) : nullptr;
}

HeaderCache::Run HeaderCache::LookUp(TreeId tree, const std::string& key,
                                     std::string_view stored_key) const {
  const std::optional<std::string> value = database_.Get(Family::kOrder, stored_key);
  if (!value) return nullptr;
  auto run = std::make_shared<HeaderRun>();
  run->Add(stored_key, *value);
  return KeyBefore(tree, *run) < key && key <= stored_key ? run : nullptr;
}

HeaderRun HeaderCache::Read(const KeyRange& keys, std::size_t most_headers) const {
  HeaderRun run;
  for (Scanner scan(database_, Family::kOrder, keys); scan.Valid(); scan.Next()) {
    const PageHeader header = DecodePageHeader(scan.key(), scan.value());
    if (run.size() > 0 && run.Header(run.size() - 1).upper != header.lower) FailBrokenOrder();
    run.Add(scan.key(), scan.value());
    if (run.is_full() || run.size() == most_headers) break;
  }
  return run;
}

bool HeaderCache::EraseOverlapping(TreeId tree, const HeaderRun& run) {
  const std::string_view last = run.Key(run.size() - 1);
  const std::string tree_end = PageKeysOf(PagePart::kHeader, tree).end;
  bool any = false;
  for (auto other = runs_.upper_bound(KeyBefore(tree, run));
       other != runs_.end() && other->first < tree_end && KeyBefore(tree, *other->second) < last;
       any = true) {
    other = Erase(other);
  }
  return any;
}

// Runs leave in the order of their keys, which has nothing to do with their use. That is enough,
// because the segments that are used most are cached whole.
void HeaderCache::Insert(const Run& run) {
  if (IsWholeTree(*run)) return;
  runs_.emplace(run->Key(run->size() - 1), run);
  bytes_ += run->memory_bytes();
  while (bytes_ > most_bytes_) {
    auto victim = runs_.upper_bound(evicted_last_);
    if (victim == runs_.end()) victim = runs_.begin();
    evicted_last_ = victim->first;
    Erase(victim);
  }
}

HeaderCache::Runs::iterator HeaderCache::Erase(Runs::iterator run) {
  bytes_ -= run->second->memory_bytes();
  return runs_.erase(run);
}

}  // namespace ladder::detail
