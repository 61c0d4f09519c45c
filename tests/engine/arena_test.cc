// Which gaps make the cache's arena ask for packing.
#include "tree/arena.h"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace ladder::test
