// Puts and deletes, gathered in any order and then sorted by key in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/system_allocator.h"

namespace ladder::detail {

struct Mutation {
  std::string_view key;
  std::optional<std::string_view> value;  // nullopt deletes the key.
};

class SortBuffer {
 public:
  void Reserve(std::size_t mutations) { items_.reserve(mutations); }
  void Add(std::string_view key, std::optional<std::string_view> value);
  // Equal keys keep the order in which they were added.
  void Sort();
  // Leaves only the newest mutation of each key. Of a key with several, it leaves none if
  // `cancels(oldest, newest)`.
  template <typename Cancels>
  void SortAndKeepNewest(Cancels cancels) {
    Sort();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      const std::size_t oldest = i;
      while (i + 1 < size() && HaveOneKey(items_[i], items_[i + 1])) ++i;
      if (i == oldest || !cancels(At(items_[oldest]), At(items_[i]))) items_[kept++] = items_[i];
    }
    items_.resize(kept);
  }
  void SortAndKeepNewest() {
    SortAndKeepNewest([](const Mutation& /*oldest*/, const Mutation& /*newest*/) { return false; });
  }

  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  std::size_t bytes() const { return chunk_bytes_ + items_.size() * sizeof(Item); }
  // The bytes stay valid as long as the buffer.
  Mutation operator[](std::size_t index) const;
  // After Sort: the index of the first key that is not less than `key`.
  std::size_t LowerBound(std::string_view key) const;

 private:
  // Sixteen bytes of the key sit in the item, so that sorting seldom leaves this array.
  struct Item {
    uint64_t high;
    uint64_t low;
    uint32_t chunk;
    uint32_t offset;
  };

  struct FreeChunk {
    std::size_t size;
    void operator()(char* bytes) const { SystemAllocator<char>().deallocate(bytes, size); }
  };
  using Chunk = std::unique_ptr<char, FreeChunk>;

  Mutation At(const Item& item) const;
  bool HaveOneKey(const Item& a, const Item& b) const {
    return a.high == b.high && a.low == b.low && At(a).key == At(b).key;
  }
  void SortFrom(Item* begin, Item* end, std::size_t depth);

  std::vector<Item, SystemAllocator<Item>> items_;
  std::vector<Chunk> chunks_;
  std::size_t chunk_bytes_ = 0;
  std::size_t last_chunk_size_ = 0;
  std::size_t last_chunk_used_ = 0;
};

}  // namespace ladder::detail
