// Puts and deletes, gathered in any order and then sorted by key in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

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
  // Calls `visit` with the oldest and the newest mutation of each key, in order.
  template <typename Visit>
  void SortAndVisitKeys(Visit visit) {
    Sort();
    for (std::size_t i = 0; i < size();) {
      const Mutation oldest = (*this)[i];
      Mutation newest = oldest;
      for (++i; i < size(); ++i) {
        const Mutation next = (*this)[i];
        if (next.key != oldest.key) break;
        newest = next;
      }
      visit(oldest, newest);
    }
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
    void operator()(char* bytes) const;
  };
  using Chunk = std::unique_ptr<char, FreeChunk>;

  static Chunk NewChunk(std::size_t size);
  Mutation At(const Item& item) const;
  void SortFrom(Item* begin, Item* end, std::size_t depth);

  std::vector<Item> items_;
  std::vector<Chunk> chunks_;
  std::size_t chunk_bytes_ = 0;
  std::size_t last_chunk_size_ = 0;
  std::size_t last_chunk_used_ = 0;
};

}  // namespace ladder::detail
