// The parts whose faults the API's tests would find only by luck.
#include <algorithm>
#include <cstring>
#include <random>

#include "engine/fixture.h"
#include "storage/external_sorter.h"
#include "tree/arena.h"
#include "tree/forest.h"

namespace ladder::test {
namespace {

TEST(ArenaTest, BlocksNeverOverlapAndMemoryComesBack) {
  detail::Arena arena;
  std::mt19937 random(1);
  std::vector<std::span<char>> blocks(2000);
  const auto release = [&](std::size_t i) {
    if (blocks[i].empty()) return;
    const std::string expected(blocks[i].size(), static_cast<char>(i));
    ASSERT_EQ(std::memcmp(blocks[i].data(), expected.data(), expected.size()), 0);
    arena.Free(blocks[i].data());
  };
  for (int step = 0; step < 40'000; ++step) {
    const std::size_t i = random() % blocks.size();
    release(i);
    const std::size_t size = 1 + random() % (step % 100 == 0 ? 300'000 : 9000);
    blocks[i] = {static_cast<char*>(arena.Allocate(size)), size};
    std::memset(blocks[i].data(), static_cast<char>(i), size);
  }
  const std::size_t busy = arena.mapped_bytes();
  EXPECT_LT(busy, arena.used_bytes() * 3 / 2);
  for (std::size_t i = 0; i < blocks.size(); ++i) release(i);
  EXPECT_EQ(arena.used_bytes(), 0U);
  EXPECT_LT(arena.mapped_bytes(), busy / 3);
}

TEST(ExternalSorterTest, IsStableThroughSpillsAndLongSharedPrefixes) {
  const ScratchFolder scratch;
  detail::Folder folder(scratch.path(), detail::Folder::Access::kCreate, nullptr);
  for (const std::size_t memory : {std::size_t{8} << 10, std::size_t{8} << 20}) {
    std::mt19937 random(2);
    std::vector<std::pair<std::string, std::string>> pairs;
    detail::ExternalSorter sorter(folder, memory);
    for (int i = 0; i < 6000; ++i) {
      std::string key(random() % 4 * 15, 'p');
      for (std::size_t left = random() % 5; left > 0; --left) key += "\0\x01\xff"[random() % 3];
      sorter.Add(key, std::to_string(i));
      pairs.emplace_back(key, std::to_string(i));
    }
    std::ranges::stable_sort(pairs, {}, [](const auto& pair) { return pair.first; });
    std::vector<std::pair<std::string, std::string>> sorted;
    while (const auto pair = sorter.Next()) sorted.emplace_back(pair->key, pair->value);
    EXPECT_EQ(sorted, pairs);
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(ForestTest, ASlidingWindowKeepsItsTreeSmallAndAnEmptyTreeIsOneNode) {
  const detail::CacheClock clock;
  detail::Forest forest(clock, {.max_entries = 8, .max_children = 8});
  const detail::TreeId id(1, 1, false);
  forest.nodes().InstallRoot(id, std::nullopt);
  detail::Tree& tree = *forest.nodes().Find(id);
  const std::size_t empty_bytes = forest.nodes().bytes();
  const auto change = [&](uint64_t score, bool insert) {
    const std::string member = std::to_string(score);
    detail::EntryChange entry{id, member, {}, {}};
    (insert ? entry.after : entry.before) = detail::Place{{score}};
    forest.Apply({entry}, {forest.RouteOf(tree, entry)});
  };
  constexpr uint64_t kWindow = 500;
  std::size_t window_bytes = 0;
  for (uint64_t score = 0; score < 20 * kWindow; ++score) {
    change(score, true);
    if (score == kWindow) window_bytes = forest.nodes().bytes();
    if (score >= kWindow) change(score - kWindow, false);
  }
  EXPECT_EQ(tree.size(), kWindow);
  EXPECT_LT(forest.nodes().bytes(), window_bytes * 3 / 2);
  for (uint64_t score = 19 * kWindow; score < 20 * kWindow; ++score) change(score, false);
  EXPECT_EQ(tree.root->level, 0);
  EXPECT_EQ(forest.nodes().bytes(), empty_bytes);
}

}  // namespace
}  // namespace ladder::test
