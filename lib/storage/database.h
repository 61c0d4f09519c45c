// RocksDB as the engine needs it. Any thread may call anything. Failures are thrown as Error, and a
// failure to write trips the failure latch.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/mutex.h"
#include "format/keys.h"
#include "storage/failure_latch.h"
#include "storage/folder.h"
#include "storage/journal.h"
#include "storage/sort_buffer.h"

namespace rocksdb {
class Snapshot;
}

namespace ladder::detail {

class TableWriter;
struct RocksHandles;

// What an open overlooks. Only repair asks for more than kNone.
enum class Leniency : uint8_t {
  kNone,
  // These leave a family out. They are read-only, and good only for seeing whether the rest opens.
  kWithoutOrder,
  kWithoutJournal,
  // Any file may be missing and the log may be damaged, so first rule out all but one family.
  kLostFamily,
  kWalPrefix,   // RocksDB's log ends at its first damaged record.
  kWalSkipped,  // Its damaged records are left out.
};

struct DatabaseOptions {
  bool read_only = false;
  bool create_if_missing = true;
  Leniency leniency = Leniency::kNone;
  bool for_repair = false;  // Otherwise a store whose salvage was interrupted is refused.
  std::size_t block_cache_bytes = std::size_t{8} << 20;  // At most.
  std::size_t memtable_bytes = std::size_t{4} << 20;
  std::size_t journal_file_bytes = std::size_t{4} << 20;
  std::size_t table_file_bytes = std::size_t{64} << 20;
  // At most. Each compaction of level 0 rewrites all of it.
  std::size_t first_level_bytes = std::size_t{256} << 20;
  // A larger image goes in as sorted files, which is cheaper than going through RocksDB's log.
  std::size_t largest_batched_image = 1000;
  rocksdb::Env* env = nullptr;  // Replaces the file system. It must outlive the database.
};

// Sorted changes to the data families, with each key at most once.
struct Image {
  std::array<SortBuffer, kDataFamilies> families;

  SortBuffer& operator[](Family family) { return families.at(static_cast<std::size_t>(family)); }
  const SortBuffer& operator[](Family family) const {
    return families.at(static_cast<std::size_t>(family));
  }
};

class Database {
 public:
  // Keeps Close waiting while RocksDB is in use. Fails with kUnavailable once Close has begun.
  class Use {
   public:
    explicit Use(Database& database);
    ~Use();
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    RocksHandles& rocks() const { return *database_.rocks_; }

   private:
    Database& database_;
  };

  // The data families at one moment, never in the middle of an image. Close does not wait for it.
  class View {
   public:
    explicit View(Database& database);
    ~View();
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    const rocksdb::Snapshot* snapshot() const { return snapshot_; }
    // The first and last key of each of the family's files, as the manifest had them. Sorted.
    const std::vector<std::string>& file_edges(Family family) const {
      return file_edges_.at(static_cast<std::size_t>(family));
    }

   private:
    Database& database_;
    std::array<std::vector<std::string>, kDataFamilies> file_edges_;
    const rocksdb::Snapshot* snapshot_;
  };

  // A new store holds only a mark of zeros.
  Database(const std::filesystem::path& path, const DatabaseOptions& options);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  Folder& folder() { return folder_; }
  Journal& journal() { return journal_; }
  FailureLatch& failure() { return failure_; }
  const DatabaseOptions& options() const { return options_; }
  bool read_only() const { return options_.read_only; }
  // Fail with kUnavailable, and say why.
  void RequireOpen() const;
  void RequireWritable() const;

  std::optional<std::string> Get(Family family, std::string_view key, const View* view = nullptr);
  // The same for many keys of the latest state.
  std::vector<std::optional<std::string>> GetAll(Family family, std::span<const std::string> keys);

  // Makes every write to RocksDB durable. It starts a new log without syncing the last, so a write
  // that must not outlive an earlier one in a power cut needs this between them.
  void SyncWal();
  // Copies the journal's synced commit into the head file.
  void UpdateHead();
  // Whether some of the order may still be as version 1 stored it.
  bool is_converting() const { return is_converting_; }
  void FinishConverting();

  // Atomic and durable, and so is the journal up to it. If there are writers in `order`, what they
  // were given takes the place of the image's changes to that family.
  void WriteImage(const Image& image, std::span<TableWriter* const> order = {});
  // Fails with kDamaged if the families are at different images. Each leaves RocksDB's log in its
  // own time, so that is what a lost log can do.
  void RequireWholeImages();
  // Atomic and durable. The keys of one writer must not lie among those of another.
  void Ingest(std::span<TableWriter* const> tables);
  // In the data family that has the most.
  int Level0Files();
  // How far compaction is behind, from 0 (not at all) to 1 (no room for another image).
  double CompactionLag();
  void AwaitCompaction();
  // Makes compaction eager while far more is read from the disk than is changed, and lazy
  // otherwise. Call it about once a second, from one thread, with the entries changed since the
  // last call.
  void PaceCompaction(uint64_t changes);

  // For keys that nothing will read or write again. Neither is atomic. The second returns the disk
  // space before it returns, which takes a compaction.
  void EraseKeys(Family family, const std::vector<std::string>& keys);
  void EraseRange(Family family, const KeyRange& range);
  // Clears the range of tombstones.
  void Compact(Family family, const KeyRange& range);

  // Rewrites every file, so that none holds a key or value that was deleted before the call. Fails
  // with kBusy if a reader keeps old data alive.
  void Purge(const std::function<void()>& between_steps);

  // Writes out the memtables, so that the next open has no WAL to replay.
  void Flush();
  // Waits for every Use to end, and releases the folder.
  void Close();

 private:
  friend class Journal;

  template <typename Action>
  void Mutate(Action action);
  void FlushDataFamilies(RocksHandles& rocks) LADDER_REQUIRES(data_mutex_);

  const DatabaseOptions options_;
  Folder folder_;
  FailureLatch failure_;
  std::unique_ptr<RocksHandles> rocks_;

  std::atomic<bool> closed_ = false;
  std::atomic<uint32_t> users_ = 0;

  Journal journal_;
  std::atomic<bool> is_converting_ = false;
  Mutex head_mutex_{LockRank::kHeadFile};
  uint64_t head_commit_ LADDER_GUARDED_BY(head_mutex_) = 0;

  bool eager_ = false;
  int calm_seconds_ = 0;

  // Held to change a data family or to take a View.
  Mutex data_mutex_{LockRank::kDataFiles};
  bool data_in_memtables_ LADDER_GUARDED_BY(data_mutex_) = false;

  Mutex views_mutex_{LockRank::kLeaf};
  std::set<const rocksdb::Snapshot*> views_ LADDER_GUARDED_BY(views_mutex_);
};

template <typename Action>
void Database::Mutate(Action action) {
  const Use use(*this);
  RequireWritable();
  try {
    action(use.rocks());
  } catch (...) {
    failure_.Trip(CurrentFailure());
    throw;
  }
}

}  // namespace ladder::detail
