// A write-back cache of plain keys and values, which also remembers that a key is absent.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>

#include "format/keys.h"
#include "storage/sort_buffer.h"
#include "tree/cache_clock.h"

namespace ladder::detail {

class RecordCache {
 public:
  struct Record {
    std::optional<std::pmr::string> value;
    uint64_t generation = 0;
    UseStamp used;
  };

  RecordCache(const CacheClock& clock, std::pmr::memory_resource& memory)
      : clock_(clock), records_(&memory), shortcuts_(1, &memory) {}

  // Null if nothing is known of the key.
  const Record* Find(std::string_view key) const;
  bool empty() const { return records_.empty(); }
  bool HasKeyIn(const KeyRange& range) const;
  // Copies the dirty ones among the range's first `most` records. Returns where it stopped.
  std::string CopyDirty(const KeyRange& range, std::size_t most, SortBuffer& out) const;

  void Write(std::string_view key, std::optional<std::string_view> value);
  // What the disk holds. Ignored if the key is known already.
  void Install(std::string_view key, std::optional<std::string_view> value);
  void Forget(std::string_view key);

  // One tick of eviction. Returns how many records it looked at.
  std::size_t Sweep();

  uint64_t evictions() const { return evictions_; }

 private:
  using Map = std::pmr::map<std::pmr::string, Record, std::less<>>;

  Map::iterator Put(Map::iterator hint, std::string_view key,
                    std::optional<std::string_view> value);
  void Erase(Map::iterator record);
  std::atomic<const Map::value_type*>& ShortcutTo(std::string_view key) const;
  void GrowShortcuts();

  const CacheClock& clock_;
  Map records_;
  // By a key's hash, the record that was last found with it, which spares most searches of the map.
  // Readers fill it in. It grows a slot at a time, by linear hashing: even clearing a new table of
  // some megabytes would hold the cache's lock for tens of milliseconds.
  mutable std::pmr::deque<std::atomic<const Map::value_type*>> shortcuts_;
  Map::iterator hand_ = records_.end();
  uint64_t evictions_ = 0;
};

}  // namespace ladder::detail
