#include "storage/sort_buffer.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <tuple>

#include "base/prefetch.h"
#include "format/bytes.h"

namespace ladder::detail {
namespace {

constexpr std::size_t kSmallestChunk = 4 << 10;
constexpr std::size_t kPrefixBytes = 2 * kWordBytes;

}  // namespace

// A mutation is the size of its key, that of its value plus one or else zero, and then both.
void SortBuffer::Add(std::string_view key, std::optional<std::string_view> value) {
  const std::string_view stored = value.value_or(std::string_view());
  const std::size_t needed = 2 * kMaxVarintBytes + key.size() + stored.size();
  if (last_chunk_used_ + needed > last_chunk_size_) {
    const std::size_t usual = chunk_bytes_ < 2 * kHugePageBytes ? chunk_bytes_ / 8 : kHugePageBytes;
    const std::size_t size = std::max({needed, usual, kSmallestChunk});
    chunks_.push_back(Chunk(SystemAllocator<char>().allocate(size), {size}));
    chunk_bytes_ += size;
    last_chunk_size_ = size;
    last_chunk_used_ = 0;
  }
  char* const chunk = chunks_.back().get();
  char* out = StoreVarint(chunk + last_chunk_used_, key.size());
  out = StoreVarint(out, value ? stored.size() + 1 : 0);
  out = std::ranges::copy(stored, std::ranges::copy(key, out).out).out;
  items_.push_back({PaddedWord(key), PaddedWord(key, kWordBytes),
                    static_cast<uint32_t>(chunks_.size() - 1),
                    static_cast<uint32_t>(last_chunk_used_)});
  last_chunk_used_ = out - chunk;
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
  const std::size_t key_bytes = LoadVarint(bytes);
  const std::size_t value_bytes = LoadVarint(bytes);
  Mutation mutation{{bytes, key_bytes}, std::nullopt};
  if (value_bytes > 0) mutation.value.emplace(bytes + key_bytes, value_bytes - 1);
  return mutation;
}

Mutation SortBuffer::operator[](std::size_t index) const {
  // Callers walk in sorted order, which jumps about the chunks.
  constexpr std::size_t kLookAhead = 16;
  if (index + kLookAhead < items_.size()) {
    const Item& later = items_[index + kLookAhead];
    Prefetch(chunks_[later.chunk].get() + later.offset);
    Prefetch(chunks_[later.chunk].get() + later.offset + 40);
  }
  return At(items_[index]);
}

std::size_t SortBuffer::LowerBound(std::string_view key) const {
  return std::ranges::partition_point(items_,
                                      [&](const Item& item) { return At(item).key < key; }) -
         items_.begin();
}

}  // namespace ladder::detail
