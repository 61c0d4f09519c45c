#include "engine/record_cache.h"

#include <tuple>
#include <utility>

namespace ladder::detail {

const RecordCache::Record* RecordCache::Find(std::string_view key) const {
  const auto found = records_.find(key);
  if (found == records_.end()) return nullptr;
  found->second.used.Raise(clock_.tick);
  return &found->second;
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
    hint = records_.emplace_hint(hint, std::piecewise_construct, std::tuple(key), std::tuple());
  }
  hint->second.value.reset();
  hint->second.value = std::move(kept);
  hint->second.used.Raise(clock_.tick);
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
  records_.erase(record);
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
