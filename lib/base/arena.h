// The allocator behind the cache. The system's would do, except that it keeps what one thread
// frees away from the others, which breaks a budget, and does not ask for huge pages, without which
// a random read also misses the TLB.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory_resource>

namespace ladder::detail {

// Free blocks sit in lists by size and merge with free neighbours, in constant time. One thread at
// a time. Blocks are 8-byte aligned, and all are released with the arena.
class Arena final : public std::pmr::memory_resource {
 public:
  Arena() = default;
  ~Arena() override;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  void* Allocate(std::size_t bytes);
  void Free(void* memory);

  // Small gaps add up when small blocks give way to large ones. They are closed by sliding blocks
  // over them, which the blocks' owner does, since it knows what points to them.
  void* AllocateMovable(std::size_t bytes);
  // Counts only the gaps that have a movable block after them, so that packing comes to an end.
  bool IsFragmented() const { return closable_gap_bytes_ > mapped_bytes_ / 24 + 2 * kLargestGap; }
  // Moves a movable block over the gap before it, and returns where it is now. Null without a gap.
  void* SlideDown(void* memory);
  // The movable block past the gap that follows this one. Null if there is no such pair.
  static void* MovableAfterGap(void* memory);

  // From now on, the pages of large free blocks go back to the system, at the price of huge pages.
  // For when something else has taken a part of the budget that the arena had filled.
  void StartGivingBack();

  std::size_t used_bytes() const { return used_bytes_; }
  std::size_t most_used_bytes() const { return most_used_bytes_; }
  std::size_t mapped_bytes() const { return mapped_bytes_; }

 private:
  struct Block;
  static constexpr std::size_t kSizeClasses = 512;
  // A larger free block is no gap: it has room for nearly anything.
  static constexpr std::size_t kLargestGap = 64 << 10;

  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    return Allocate(bytes);
  }
  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    Free(memory);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Block* FindFree(std::size_t size) const;
  Block* MapChunk(std::size_t size);
  static void GiveBack(Block* block);
  void Link(Block* block);
  void Unlink(Block* block);

  std::array<Block*, kSizeClasses> free_lists_{};
  std::array<uint64_t, kSizeClasses / 64> occupied_lists_{};
  std::map<void*, std::size_t> chunks_;
  std::size_t used_bytes_ = 0;
  std::size_t most_used_bytes_ = 0;
  std::size_t mapped_bytes_ = 0;
  std::size_t closable_gap_bytes_ = 0;
  bool gives_back_ = false;
};

}  // namespace ladder::detail
