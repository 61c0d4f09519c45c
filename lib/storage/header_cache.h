// The page headers that are in memory. With its header here, a segment takes one read of the disk.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "base/mutex.h"
#include "base/shared_arena.h"
#include "format/page.h"
#include "storage/database.h"

namespace ladder::detail {

// The headers of consecutive segments of one tree, packed together.
class HeaderRun {
 public:
  HeaderRun() = default;
  // A copy with no room to spare.
  HeaderRun(const HeaderRun& other, std::pmr::memory_resource& memory)
      : bytes_(other.bytes_, &memory), starts_(other.starts_, &memory) {}

  void Add(std::string_view key, std::string_view value);

  std::size_t size() const { return starts_.size(); }
  bool is_full() const { return bytes_.size() >= kFullBytes; }
  std::size_t memory_bytes() const;
  std::string_view Key(std::size_t i) const { return Pair(i).first; }
  std::string_view Value(std::size_t i) const { return Pair(i).second; }
  PageHeader Header(std::size_t i) const { return DecodePageHeader(Key(i), Value(i)); }
  // The first header whose key is not less than `key`, or size().
  std::size_t LowerBound(std::string_view key) const;

 private:
  static constexpr std::size_t kFullBytes = 8 << 10;

  std::pair<std::string_view, std::string_view> Pair(std::size_t i) const;

  std::pmr::string bytes_;
  std::pmr::vector<uint32_t> starts_;
};

// A header here is as the disk has it, or as the checkpoint under way will leave it.
class HeaderCache {
 public:
  using Run = std::shared_ptr<const HeaderRun>;

  // Held by whoever changes stored headers, until the change is on the disk. One at a time.
  class Update {
   public:
    explicit Update(HeaderCache& cache);
    // Without Landed, it empties the cache.
    ~Update();
    Update(const Update&) = delete;
    Update& operator=(const Update&) = delete;

    // Takes the place of all that it overlaps.
    void Replace(TreeId tree, const HeaderRun& run);
    void Forget(TreeId tree);
    void Landed() { landed_ = true; }

   private:
    HeaderCache& cache_;
    bool landed_ = false;
  };

  HeaderCache(Database& database, std::size_t most_bytes)
      : database_(database), most_bytes_(most_bytes) {}

  // A run with the tree's first header whose key is not less than `key`. Null if it has none.
  // `likely` is the key that this header probably has. A full cache then mostly looks it up alone.
  Run Find(TreeId tree, const std::string& key, std::string_view likely = {});
  // The same from the disk, and only that header.
  Run ReadOne(TreeId tree, const std::string& key) const;

  const std::atomic<std::size_t>& bytes() const { return bytes_; }

 private:
  using Runs = std::map<std::string, Run, std::less<>>;  // By the key of the last header.

  Run Keep(const HeaderRun& run) {
    return std::allocate_shared<HeaderRun>(std::pmr::polymorphic_allocator<>(&memory_), run,
                                           memory_);
  }
  // The header under `stored_key`, if it is the one that Find seeks for `key`.
  Run LookUp(TreeId tree, const std::string& key, std::string_view stored_key) const;
  HeaderRun Read(const KeyRange& keys, std::size_t most_headers) const;
  bool EraseOverlapping(TreeId tree, const HeaderRun& run) LADDER_REQUIRES(mutex_);
  void Insert(const Run& run) LADDER_REQUIRES(mutex_);
  Runs::iterator Erase(Runs::iterator run) LADDER_REQUIRES(mutex_);

  Database& database_;
  const std::size_t most_bytes_;
  std::atomic<std::size_t> bytes_ = 0;
  std::atomic<uint64_t> misses_when_full_ = 0;
  SharedArena memory_;

  Mutex mutex_{LockRank::kLeaf};
  Runs runs_ LADDER_GUARDED_BY(mutex_);
  std::string evicted_last_ LADDER_GUARDED_BY(mutex_);
  // Odd during an Update. A run that was read from the disk is kept only if this has stood still.
  uint64_t version_ LADDER_GUARDED_BY(mutex_) = 0;
};

}  // namespace ladder::detail
