#include "engine/cache.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace ladder::detail {

std::pmr::vector<LeafEntry> CacheContents::Complete(Branch segment, std::span<const Entry> stored,
                                                    std::pmr::memory_resource& memory) const {
  const TreeId tree = segment.node->tree->id;
  std::function<bool(std::string_view)> was_removed;
  if (absent.HasKeyIn(PrefixRange(TreeKey(tree)))) {
    was_removed = [&](std::string_view id) { return absent.Find(TreeKey(tree, id)); };
  }
  return forest.leaves().Complete(segment, stored, was_removed, memory);
}

Cache::Pin::Pin(Cache& cache) : cache_(cache) {
  const MutexLock lock(cache.pins_mutex_);
  tick_ = cache.pins_.emplace_back(cache.next_pin_);
}

Cache::Pin::~Pin() {
  const MutexLock lock(cache_.pins_mutex_);
  cache_.pins_.erase(std::ranges::lower_bound(cache_.pins_, tick_));
}

void Cache::BudgetReservation::Grow(std::size_t bytes) {
  bytes += std::min(bytes, bytes_) / 16;
  cache_.reserved_bytes_ += bytes - std::exchange(bytes_, bytes);
  (void)Guard([this] { cache_.Trim(); });
}

Cache::Cache(const Tuning& tuning, FailureLatch& failure,
             const std::atomic<std::size_t>& header_bytes)
    : contents_(std::make_unique<CacheContents>(tuning.shape)),
      failure_(failure),
      budget_bytes_(tuning.cache_bytes),
      header_bytes_(header_bytes) {}

void Cache::Evict(std::size_t effort) {
  CacheContents& all = *contents_;
  const MutexLock lock(pins_mutex_);
  all.clock.pinned_from = pins_.empty() ? UINT64_MAX : pins_.front();
  Arena& arena = all.forest.leaves().memory();
  if (arena.most_used_bytes() - arena.used_bytes() > budget_bytes_ / 32) arena.StartGivingBack();
  for (std::size_t spent = 0; spent < effort && IsOverBudget(); ++spent) {
    if (!all.forest.leaves().Sweep()) continue;
    ++all.clock.tick;
    spent += all.forest.nodes().Sweep() + all.records.Sweep() + all.absent.Sweep();
  }
  next_pin_ = all.clock.tick;
}

void Cache::Trim() {
  constexpr std::size_t kStep = 256;
  // Long enough for a leaf to grow idle and go, and then its node.
  constexpr uint64_t kPatience = 4 * CacheClock::kTicksPerLap;
  const uint64_t start = Inspect([](const CacheContents& all) { return all.clock.tick; });
  while (Inspect([&](const CacheContents& all) {
    return IsOverBudget() && all.clock.tick - start < kPatience;
  })) {
    Change(kStep, [](CacheContents& /*all*/) {});
    std::this_thread::yield();
  }
}

void Cache::Abandon(const Status& cause) {
  contents_.reset();
  shut_because_ = cause;
  failure_.Trip(cause);
}

void Cache::Close() {
  const CacheLock::Exclusive exclusive(lock_);
  contents_.reset();
  shut_because_ = Status(Code::kUnavailable, "the store is closed");
}

}  // namespace ladder::detail
