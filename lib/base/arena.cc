#include "base/arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include "base/system_allocator.h"

namespace ladder::detail {
namespace {

constexpr std::size_t kTagBytes = sizeof(uint64_t);
constexpr std::size_t kSmallestBlock = 4 * kTagBytes;
constexpr std::size_t kSmallestMapping = 64 << 10;
constexpr std::size_t kLargestMapping = 32 << 20;
constexpr int kClassBits = 4;

std::size_t RoundUp(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

// Sixteen classes for each power of two.
std::size_t SizeClass(std::size_t size) {
  const int shift = static_cast<int>(std::bit_width(size)) - 1 - kClassBits;
  return (static_cast<std::size_t>(shift - 1) << kClassBits) + (size >> shift) - (1 << kClassBits);
}

// Lets AddressSanitizer catch a use of freed memory, which it cannot see inside an arena.
void MarkFreed([[maybe_unused]] void* bytes, [[maybe_unused]] std::size_t size,
               [[maybe_unused]] bool freed) {
#ifdef __SANITIZE_ADDRESS__
  (freed ? __asan_poison_memory_region : __asan_unpoison_memory_region)(bytes, size);
#endif
}

}  // namespace

// Every block begins with a tag: its size and four flags. A free one goes on with its list's links
// and ends with its size. A chunk ends with a used block of size zero.
struct Arena::Block {
  static constexpr uint64_t kFree = 1;
  static constexpr uint64_t kAfterFree = 2;
  static constexpr uint64_t kFirst = 4;
  static constexpr uint64_t kMovable = uint64_t{1} << 63;

  uint64_t tag;
  Block* next_free;
  Block* previous_free;

  static Block* Of(void* memory) {
    return reinterpret_cast<Block*>(static_cast<char*>(memory) - kTagBytes);
  }

  std::size_t size() const { return tag & ~(kFree | kAfterFree | kFirst | kMovable); }
  bool IsGap() const { return (tag & kFree) != 0 && size() <= kLargestGap; }
  bool IsClosableGap() { return IsGap() && (Next()->tag & kMovable) != 0; }
  char* bytes() { return reinterpret_cast<char*>(this); }
  void* memory() { return bytes() + kTagBytes; }
  Block* At(std::size_t offset) { return reinterpret_cast<Block*>(bytes() + offset); }
  Block* Next() { return At(size()); }
  uint64_t& SizeBefore() { return *reinterpret_cast<uint64_t*>(bytes() - kTagBytes); }
  Block* Previous() { return reinterpret_cast<Block*>(bytes() - SizeBefore()); }
};

Arena::~Arena() {
  for (const auto& [start, size] : chunks_) {
    MarkFreed(start, size, false);
    munmap(start, size);
  }
}

void* Arena::Allocate(std::size_t bytes) {
  const std::size_t size = std::max(RoundUp(bytes + kTagBytes, kTagBytes), kSmallestBlock);
  Block* block = FindFree(size);
  if (block == nullptr) block = MapChunk(size);
  Unlink(block);
  MarkFreed(block, std::min(size + kSmallestBlock, block->size()), false);
  const std::size_t spare = block->size() - size;
  if (spare >= kSmallestBlock) {
    block->tag -= spare;
    block->Next()->tag = spare;
    Link(block->Next());
  }
  used_bytes_ += block->size();
  most_used_bytes_ = std::max(most_used_bytes_, used_bytes_);
  return block->memory();
}

void Arena::Free(void* memory) {
  Block* block = Block::Of(memory);
  used_bytes_ -= block->size();
  MarkFreed(block + 1, block->size() - kSmallestBlock, true);
  std::size_t largest_neighbour = 0;
  if ((block->Next()->tag & Block::kFree) != 0) {
    largest_neighbour = block->Next()->size();
    Unlink(block->Next());
    block->tag += block->Next()->size();
  }
  if ((block->tag & Block::kAfterFree) != 0) {
    Block* previous = block->Previous();
    largest_neighbour = std::max(largest_neighbour, previous->size());
    Unlink(previous);
    previous->tag += block->size();
    block = previous;
  }
  // Not sooner: Unlink must find a gap as closable as Link did.
  block->tag &= ~Block::kMovable;
  const std::size_t chunk = block->size() + kTagBytes;
  const bool whole_chunk = (block->tag & Block::kFirst) != 0 && block->Next()->size() == 0;
  // Without room to spare elsewhere, the next allocation would only map it again.
  if (whole_chunk && mapped_bytes_ - used_bytes_ >= 2 * chunk) {
    chunks_.erase(block);
    mapped_bytes_ -= chunk;
    MarkFreed(block, chunk, false);
    munmap(block, chunk);
    return;
  }
  Link(block);
  // Once for each kLargestGap that is freed.
  if (gives_back_ && block->size() / kLargestGap > largest_neighbour / kLargestGap) GiveBack(block);
}

void Arena::StartGivingBack() {
  if (std::exchange(gives_back_, true)) return;
  // Or the kernel would fill the holes again, to make huge pages.
  for (const auto& [start, size] : chunks_) madvise(start, size, MADV_NOHUGEPAGE);
}

// Its links and its closing size stay.
void Arena::GiveBack(Block* block) {
  static const auto kPageBytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const auto start = reinterpret_cast<uintptr_t>(block);
  const std::size_t first = RoundUp(start + sizeof(Block), kPageBytes) - start;
  const std::size_t end = (start + block->size() - kTagBytes) / kPageBytes * kPageBytes - start;
  if (first < end) madvise(block->bytes() + first, end - first, MADV_DONTNEED);
}

void* Arena::AllocateMovable(std::size_t bytes) {
  void* memory = Allocate(bytes);
  Block::Of(memory)->tag |= Block::kMovable;
  return memory;
}

void* Arena::SlideDown(void* memory) {
  Block* block = Block::Of(memory);
  if ((block->tag & Block::kAfterFree) == 0 || !block->Previous()->IsGap()) return nullptr;
  Block* moved = block->Previous();
  Unlink(moved);
  const std::size_t gap = moved->size();
  const uint64_t first = moved->tag & Block::kFirst;
  MarkFreed(moved, gap, false);
  std::memmove(moved->bytes(), block->bytes(), block->size());
  moved->tag |= first;
  // What is left behind is freed like any block, so that it merges with a gap after it.
  moved->Next()->tag = gap;
  used_bytes_ += gap;
  Free(moved->Next()->memory());
  return moved->memory();
}

void* Arena::MovableAfterGap(void* memory) {
  Block* gap = Block::Of(memory)->Next();
  return gap->IsClosableGap() ? gap->Next()->memory() : nullptr;
}

Arena::Block* Arena::FindFree(std::size_t size) const {
  std::size_t size_class = SizeClass(size);
  Block* first = free_lists_[size_class];
  if (first != nullptr && first->size() >= size) return first;
  // Any block of a higher class is large enough.
  for (++size_class; size_class < kSizeClasses; size_class = RoundUp(size_class + 1, 64)) {
    const uint64_t occupied = occupied_lists_[size_class / 64] >> size_class % 64;
    if (occupied != 0) return free_lists_[size_class + std::countr_zero(occupied)];
  }
  return nullptr;
}

Arena::Block* Arena::MapChunk(std::size_t size) {
  std::size_t bytes = std::clamp(mapped_bytes_ / 4, kSmallestMapping, kLargestMapping);
  bytes = std::max(bytes, size + kTagBytes);
  const bool huge = bytes >= kHugePageBytes / 4;
  bytes = RoundUp(bytes, huge ? kHugePageBytes : kSmallestMapping);
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  if (huge) madvise(start, bytes, gives_back_ ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
  chunks_.emplace(start, bytes);
  mapped_bytes_ += bytes;
  auto* block = static_cast<Block*>(start);
  block->tag = (bytes - kTagBytes) | Block::kFirst;
  Link(block);
  return block;
}

void Arena::Link(Block* block) {
  const std::size_t size_class = SizeClass(block->size());
  block->tag |= Block::kFree;
  if (block->IsClosableGap()) closable_gap_bytes_ += block->size();
  block->Next()->tag |= Block::kAfterFree;
  block->Next()->SizeBefore() = block->size();
  block->previous_free = nullptr;
  block->next_free = free_lists_[size_class];
  if (block->next_free != nullptr) block->next_free->previous_free = block;
  free_lists_[size_class] = block;
  occupied_lists_[size_class / 64] |= uint64_t{1} << size_class % 64;
}

void Arena::Unlink(Block* block) {
  const std::size_t size_class = SizeClass(block->size());
  if (block->IsClosableGap()) closable_gap_bytes_ -= block->size();
  block->tag &= ~Block::kFree;
  block->Next()->tag &= ~Block::kAfterFree;
  if (block->next_free != nullptr) block->next_free->previous_free = block->previous_free;
  if (block->previous_free != nullptr) {
    block->previous_free->next_free = block->next_free;
    return;
  }
  free_lists_[size_class] = block->next_free;
  if (block->next_free == nullptr) {
    occupied_lists_[size_class / 64] &= ~(uint64_t{1} << size_class % 64);
  }
}

}  // namespace ladder::detail
