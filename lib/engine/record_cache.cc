#include "engine/record_cache.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

namespace ladder::detail {

std::atomic<const RecordCache::Map::value_type*>& RecordCache::ShortcutTo(
    std::string_view key) const {
  const std::size_t span = std::bit_ceil(shortcuts_.size());
  const std::size_t slot = std::hash<std::string_view>()(key) & (span - 1);
  return shortcuts_[slot < shortcuts_.size() ? slot : slot - span / 2];
}

void RecordCache::GrowShortcuts() {
  constexpr std::size_t kMostShortcuts = 1 << 20;
  while (shortcuts_.size() < std::min(2 * (records_.size() + 1), kMostShortcuts)) {
    // Half of this slot's keys move to the new one, where Erase would look for them.
    shortcuts_[shortcuts_.size() - std::bit_floor(shortcuts_.size())] = nullptr;
    shortcuts_.emplace_back(nullptr);
  }
}

const RecordCache::Record* RecordCache::Find(std::string_view key) const {
  std::atomic<const Map::value_type*>& shortcut = ShortcutTo(key);
  const Map::value_type* record = shortcut.load(std::memory_order_relaxed);
  if (record == nullptr || record->first != key) {
    const auto found = records_.find(key);
    if (found == records_.end()) return nullptr;
    shortcut.store(record = &*found, std::memory_order_relaxed);
  }
  record->second.used.Raise(clock_.tick);
  return &record->second;
}

bool RecordCache::HasKeyIn(const KeyRange& range) const {
  const auto first = records_.lower_bound(std::string_view(range.begin));
  return first != records_.end() &&
         (range.end.empty() || first->first < std::string_view(range.end));
}

std::string RecordCache::CopyDirty(const KeyRange& range, std::size_t most, SortBuffer& out) const {
  for (auto record = records_.lower_bound(std::string_view(range.begin));
       record != records_.end() &&
       (range.end.empty() || record->first < std::string_view(range.end));
       ++record) {
    if (most-- == 0) return std::string(record->first);
    if (clock_.IsDirty(record->second.generation)) out.Add(record->first, record->second.value);
  }
  return range.end;
}

// `hint` is the key's lower bound.
RecordCache::Map::iterator RecordCache::Put(Map::iterator hint, std::string_view key,
                                            std::optional<std::string_view> value) {
  // The value first, or running out of memory would leave the key marked as absent.
  std::optional<std::pmr::string> kept;
  if (value) kept.emplace(*value, records_.get_allocator());
  if (hint == records_.end() || hint->first != key) {
    GrowShortcuts();
    hint = records_.emplace_hint(hint, std::piecewise_construct, std::tuple(key), std::tuple());
  }
  hint->second.value.reset();
  hint->second.value = std::move(kept);
  hint->second.used.Raise(clock_.tick);
  ShortcutTo(key).store(&*hint, std::memory_order_relaxed);
  return hint;
}

void RecordCache::Write(std::string_view key, std::optional<std::string_view> value) {
  Put(records_.lower_bound(key), key, value)->second.generation = clock_.active_generation;
}

void RecordCache::Install(std::string_view key, std::optional<std::string_view> value) {
  if (Find(key) == nullptr) Put(records_.lower_bound(key), key, value);
}

void RecordCache::Forget(std::string_view key) {
  if (const auto found = records_.find(key); found != records_.end()) Erase(found);
}

void RecordCache::Erase(Map::iterator record) {
  if (hand_ == record) ++hand_;
  if (auto& shortcut = ShortcutTo(record->first); shortcut == &*record) shortcut = nullptr;
  records_.erase(record);
  while (shortcuts_.size() > 4 * records_.size() + 1) shortcuts_.pop_back();
}

std::size_t RecordCache::Sweep() {
  const std::size_t visits = CacheClock::VisitsPerTick(records_.size());
  for (std::size_t visit = 0; visit < visits && !records_.empty(); ++visit) {
    if (hand_ == records_.end()) hand_ = records_.begin();
    const auto record = hand_++;
    if (!clock_.IsDirty(record->second.generation) && clock_.IsIdle(record->second.used)) {
      ++evictions_;
      Erase(record);
    }
  }
  return visits;
}

}  // namespace ladder::detail
