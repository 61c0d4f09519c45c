// Which gaps make the cache's arena ask for packing, and when it returns memory.
#include "base/arena.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>
#include <vector>

namespace ladder::test {
namespace {

TEST(ArenaTest, GapsBeforeBlocksThatCannotMoveAskForNoPacking) {
  detail::Arena arena;
  std::vector<void*> blocks(40'000);
  for (void*& block : blocks) block = arena.Allocate(200);
  for (std::size_t i = 0; i < blocks.size(); i += 2) arena.Free(blocks[i]);
  EXPECT_FALSE(arena.IsFragmented());
}

TEST(ArenaTest, PackingComesToAnEndAmongBlocksThatCannotMove) {
  detail::Arena arena;
  std::mt19937 random(1);
  std::vector<void*> movable;
  std::vector<void*> fixed;
  for (int round = 0; round < 4; ++round) {
    for (int i = 0; i < 40'000; ++i) {
      movable.push_back(arena.AllocateMovable(1 + random() % 400));
      if (random() % 4 == 0) fixed.push_back(arena.Allocate(1 + random() % 400));
    }
    for (std::vector<void*>* blocks : {&movable, &fixed}) {
      for (void*& block : *blocks) {
        if (random() % 2 == 0) arena.Free(std::exchange(block, nullptr));
      }
      std::erase(*blocks, nullptr);
    }
    ASSERT_TRUE(arena.IsFragmented());
    for (bool any_moved = true; std::exchange(any_moved, false);) {
      for (void*& block : movable) {
        void* moved = arena.SlideDown(block);
        if (moved != nullptr) block = moved;
        any_moved = any_moved || moved != nullptr;
      }
    }
    ASSERT_FALSE(arena.IsFragmented());
  }
}

TEST(ArenaTest, GivesBackThePagesOfALargeFreeBlockAndNoOthers) {
  constexpr std::size_t kBytes = 8 << 10;
  const auto is_resident = [](void* block) {
    char* middle = static_cast<char*>(block) + kBytes / 2;
    unsigned char state = 0;
    char* page = middle - reinterpret_cast<uintptr_t>(middle) % getpagesize();
    return mincore(page, 1, &state) == 0 && (state & 1) != 0;
  };
  detail::Arena arena;
  arena.StartGivingBack();
  std::vector<void*> blocks(4000);
  for (void*& block : blocks) block = std::memset(arena.Allocate(kBytes), 7, kBytes);
  std::vector<void*> freed;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (i % 64 != 0) arena.Free(freed.emplace_back(std::exchange(blocks[i], nullptr)));
  }
  std::erase(blocks, nullptr);
  for (void* block : blocks)
    EXPECT_EQ(std::count(static_cast<char*>(block), static_cast<char*>(block) + kBytes, 7), kBytes);
  EXPECT_LT(std::ranges::count_if(freed, is_resident), std::ssize(freed) / 3);
}

}  // namespace
}  // namespace ladder::test
