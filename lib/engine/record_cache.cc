#include "engine/record_cache.h"

#include <utility>

namespace ladder::detail {

std::size_t RecordCache::BytesOf(const Map::value_type& record) {
  constexpr std::size_t kMapNodeAndMallocBytes = 80;
  return sizeof(record) + kMapNodeAndMallocBytes + record.first.size() +
         (record.second.value ? record.second.value->size() : 0);
}

const RecordCache::Record* RecordCache::Find(std::string_view key) const {
  const auto found = records_.find(key);
  if (found == records_.end()) return nullptr;
  found->second.used.Raise(clock_.tick);
  return &found->second;
}

bool RecordCache::HasKeyIn(const KeyRange& range) const {
  const auto first = records_.lower_bound(range.begin);
  return first != records_.end() && (range.end.empty() || first->first < range.end);
}

std::string RecordCache::CopyDirty(const KeyRange& range, std::size_t most, SortBuffer& out) const {
  for (auto record = records_.lower_bound(range.begin);
       record != records_.end() && (range.end.empty() || record->first < range.end); ++record) {
    if (most-- == 0) return record->first;
    if (clock_.IsDirty(record->second.generation)) out.Add(record->first, record->second.value);
  }
  return range.end;
}

void RecordCache::Write(std::string_view key, std::optional<std::string_view> value) {
  const auto [record, added] = records_.try_emplace(std::string(key));
  if (!added) bytes_ -= BytesOf(*record);
  record->second.value.reset();  // Or a short value would keep a long one's memory.
  record->second.value = value;
  record->second.generation = clock_.active_generation;
  record->second.used.Raise(clock_.tick);
  bytes_ += BytesOf(*record);
}

void RecordCache::Install(std::string_view key, std::optional<std::string> value) {
  const auto [record, added] = records_.try_emplace(std::string(key));
  record->second.used.Raise(clock_.tick);
  if (!added) return;
  record->second.value = std::move(value);
  bytes_ += BytesOf(*record);
}

void RecordCache::Forget(std::string_view key) {
  if (const auto found = records_.find(key); found != records_.end()) Erase(found);
}

void RecordCache::Erase(Map::iterator record) {
  if (hand_ == record) ++hand_;
  bytes_ -= BytesOf(*record);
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
