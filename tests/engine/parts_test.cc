// The parts whose faults the API's tests would find only by luck.
#include <rocksdb/iostats_context.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <random>
#include <thread>
#include <utility>

#include "base/arena.h"
#include "engine/fixture.h"
#include "engine/record_cache.h"
#include "storage/external_sorter.h"
#include "storage/table_writer.h"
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

TEST(ArenaTest, SlidingTurnsSmallGapsIntoRoomForLargeBlocks) {
  constexpr std::size_t kSmall = 200;
  detail::Arena arena;
  std::mt19937 random(1);
  std::vector<void*> blocks(40'000);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    blocks[i] = std::memset(arena.AllocateMovable(kSmall), static_cast<char>(i), kSmall);
  }
  for (void*& block : blocks) {
    if (random() % 2 == 0) arena.Free(std::exchange(block, nullptr));
  }
  ASSERT_TRUE(arena.IsFragmented());
  const std::size_t used = arena.used_bytes();
  for (void*& block : blocks) {
    if (void* moved = block != nullptr ? arena.SlideDown(block) : nullptr) block = moved;
  }
  EXPECT_FALSE(arena.IsFragmented());
  EXPECT_EQ(arena.used_bytes(), used);

  const std::size_t mapped = arena.mapped_bytes();
  for (int i = 0; i < 400; ++i) std::memset(arena.Allocate(8000), 0, 8000);
  EXPECT_EQ(arena.mapped_bytes(), mapped);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (blocks[i] == nullptr) continue;
    ASSERT_EQ(std::string_view(static_cast<char*>(blocks[i]), kSmall),
              std::string(kSmall, static_cast<char>(i)));
  }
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

TEST(DatabaseTest, CompactionWaitsForManyFilesUnlessTheDiskIsMostlyRead) {
  const ScratchFolder scratch;
  detail::Database database(scratch.path(), {.largest_batched_image = 0});
  const auto add_files = [&](int files) {
    detail::Image image;
    image[detail::Family::kMembers].Add("member", "place");
    for (int i = 0; i < files; ++i) database.WriteImage(image);
    database.PaceCompaction(0);
  };
  add_files(20);
  const int gathered = database.Level0Files();
  EXPECT_GE(gathered, 10);

  const auto look_up_beside = [&](uint64_t changes) {
    for (int i = 0; i < 1000; ++i) {
      EXPECT_EQ(database.Get(detail::Family::kMembers, "member"), "place");
    }
    database.PaceCompaction(changes);
  };
  look_up_beside(1000);
  add_files(1);
  EXPECT_EQ(database.Level0Files(), gathered + 1);

  look_up_beside(10);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (database.Level0Files() > 1 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_EQ(database.Level0Files(), 1);  // The records have one, which holds the mark.

  for (int second = 0; second < 10; ++second) database.PaceCompaction(0);
  add_files(5);
  add_files(gathered - 5);
  EXPECT_EQ(database.Level0Files(), gathered);
}

TEST(DatabaseTest, TheFiltersOfCheckpointsStayCached) {
  const ScratchFolder scratch;
  detail::Database database(scratch.path(), {.block_cache_bytes = 128 << 20});
  detail::Image image;
  for (int i = 100'000; i < 200'000; ++i) {
    image[detail::Family::kMembers].Add(std::to_string(i), "place");
  }
  for (int file = 0; file < 3; ++file) database.WriteImage(image);
  const auto bytes_to_look_up = [&] {
    const uint64_t before = rocksdb::get_iostats_context()->bytes_read;
    EXPECT_EQ(database.Get(detail::Family::kMembers, "150000 is absent"), std::nullopt);
    return rocksdb::get_iostats_context()->bytes_read - before;
  };
  EXPECT_GT(bytes_to_look_up(), 0U);
  EXPECT_EQ(bytes_to_look_up(), 0U);
}

TEST(TableWriterTest, AFailureOnTheBuildersThreadReachesTheCaller) {
  const ScratchFolder scratch;
  detail::Database database(scratch.path(), {});
  const Status status = detail::Guard([&] {
    detail::TableWriter table(database, detail::Family::kMembers);
    table.Add({"z", "out of order"});
    for (int i = 100'000; i < 200'000; ++i) table.Add({std::to_string(i), "place"});
    database.Ingest(std::array{&table});
  });
  EXPECT_TRUE(Fails(status, Code::kIoError, "could not write a sorted file"));
  EXPECT_EQ(database.Get(detail::Family::kMembers, "z"), std::nullopt);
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
    (insert ? entry.after : entry.before) = detail::EntryValue{{score}};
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

TEST(RecordCacheShortcuts, NeverOutliveTheirRecordAsTheTableGrowsAndShrinks) {
  // It reuses no memory, so a stale shortcut would still find its key.
  std::pmr::monotonic_buffer_resource memory;
  const detail::CacheClock clock;
  detail::RecordCache cache(clock, memory);
  std::mt19937 random(1);
  std::vector<bool> is_known(300);
  for (int step = 0; step < 100'000; ++step) {
    const bool is_growing = step / 2000 % 2 == 0;
    const std::size_t changed = random() % is_known.size();
    is_known[changed] = (random() % 20 != 0) == is_growing;
    if (is_known[changed]) {
      cache.Write(std::to_string(changed), "value");
    } else {
      cache.Forget(std::to_string(changed));
    }
    const std::size_t read = random() % is_known.size();
    ASSERT_EQ(cache.Find(std::to_string(read)) != nullptr, is_known[read]) << step;
  }
}

}  // namespace
}  // namespace ladder::test
