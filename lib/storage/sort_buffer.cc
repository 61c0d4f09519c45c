#include "storage/sort_buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cstring>
#include <new>
#include <tuple>

#include "format/bytes.h"

namespace ladder::detail {
namespace {

struct MutationSizes {
  uint32_t key;
  uint32_t value;
};

constexpr uint32_t kNoValue = UINT32_MAX;
constexpr std::size_t kSmallestChunk = 4 << 10;
constexpr std::size_t kLargestChunk = 1 << 20;
constexpr std::size_t kPrefixBytes = 2 * kWordBytes;

}  // namespace

// Large chunks come from the system and go back to it. malloc would keep them, outside the budget.
SortBuffer::Chunk SortBuffer::NewChunk(std::size_t size) {
  if (size < kLargestChunk) return {new char[size], {size}};
  void* bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (bytes == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<char*>(bytes), {size}};
}

void SortBuffer::FreeChunk::operator()(char* bytes) const {
  if (size < kLargestChunk) {
    delete[] bytes;
  } else {
    munmap(bytes, size);
  }
}

void SortBuffer::Add(std::string_view key, std::optional<std::string_view> value) {
  const std::string_view stored = value.value_or(std::string_view());
  const std::size_t needed = sizeof(MutationSizes) + key.size() + stored.size();
  if (last_chunk_used_ + needed > last_chunk_size_) {
    const std::size_t size =
        std::max(needed, std::clamp(chunk_bytes_ / 8, kSmallestChunk, kLargestChunk));
    chunks_.push_back(NewChunk(size));
    chunk_bytes_ += size;
    last_chunk_size_ = size;
    last_chunk_used_ = 0;
  }
  char* out = chunks_.back().get() + last_chunk_used_;
  const MutationSizes sizes{static_cast<uint32_t>(key.size()),
                            value ? static_cast<uint32_t>(stored.size()) : kNoValue};
  std::memcpy(out, &sizes, sizeof(sizes));
  std::ranges::copy(stored, std::ranges::copy(key, out + sizeof(sizes)).out);
  items_.push_back({PaddedWord(key), PaddedWord(key, kWordBytes),
                    static_cast<uint32_t>(chunks_.size() - 1),
                    static_cast<uint32_t>(last_chunk_used_)});
  last_chunk_used_ += needed;
}

void SortBuffer::Sort() { SortFrom(items_.data(), items_.data() + items_.size(), 0); }

// The items agree on their first `depth` bytes and hold the next sixteen. Runs that still agree
// are sorted on the sixteen after that, so a long shared prefix costs one pass, not log n.
void SortBuffer::SortFrom(Item* begin, Item* end, std::size_t depth) {
  boost::sort::pdqsort_branchless(begin, end, [](const Item& a, const Item& b) {
    return (__uint128_t{a.high} << 64 | a.low) < (__uint128_t{b.high} << 64 | b.low);
  });
  depth += kPrefixBytes;
  for (Item* run = begin; run != end;) {
    Item* run_end = std::find_if(run + 1, end, [run](const Item& item) {
      return item.high != run->high || item.low != run->low;
    });
    if (run_end - run > 1) {
      bool longer = false;
      for (Item* item = run; item != run_end; ++item) {
        const std::string_view key = At(*item).key;
        longer |= key.size() > depth;
        item->high = PaddedWord(key, depth);
        item->low = PaddedWord(key, depth + kWordBytes);
      }
      if (longer) {
        SortFrom(run, run_end, depth);
      } else {
        // The keys differ at most in trailing zeros.
        std::sort(run, run_end, [this](const Item& a, const Item& b) {
          return std::tuple(At(a).key.size(), a.chunk, a.offset) <
                 std::tuple(At(b).key.size(), b.chunk, b.offset);
        });
      }
    }
    run = run_end;
  }
}

Mutation SortBuffer::At(const Item& item) const {
  const char* bytes = chunks_[item.chunk].get() + item.offset;
  MutationSizes sizes{};
  std::memcpy(&sizes, bytes, sizeof(sizes));
  Mutation mutation{{bytes + sizeof(sizes), sizes.key}, std::nullopt};
  if (sizes.value != kNoValue) mutation.value.emplace(mutation.key.data() + sizes.key, sizes.value);
  return mutation;
}

Mutation SortBuffer::operator[](std::size_t index) const {
  // Callers walk in sorted order, which jumps about the chunks.
  constexpr std::size_t kLookAhead = 16;
  if (index + kLookAhead < items_.size()) {
    const Item& later = items_[index + kLookAhead];
    __builtin_prefetch(chunks_[later.chunk].get() + later.offset);
    __builtin_prefetch(chunks_[later.chunk].get() + later.offset + 40);
  }
  return At(items_[index]);
}

std::size_t SortBuffer::LowerBound(std::string_view key) const {
  return std::ranges::partition_point(items_,
                                      [&](const Item& item) { return At(item).key < key; }) -
         items_.begin();
}

}  // namespace ladder::detail
