// The one component that knows how the order is stored.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/entry.h"
#include "format/journal_batch.h"
#include "format/page.h"
#include "format/tree_shape.h"
#include "storage/external_sorter.h"
#include "storage/header_cache.h"
#include "storage/page_writer.h"
#include "storage/snapshot.h"
#include "storage/table_writer.h"
#include "storage/tree_builder.h"

namespace ladder::detail {

// The order of each tree on the disk. Everything outside this folder reads and writes it through
// this file, and format/page.h has its bytes.
//
// Invariants, of the state that the last checkpoint left:
//  1. A tree's headers divide its sort keys among them, from the least upwards, and each boundary
//     of the count tree is the boundary of a header.
//  2. They reach the greatest sort key, unless the tree has never had an entry or the store is
//     still being converted. Past the last header, each entry is a key of its own, as in version 1.
class SegmentStore {
 public:
  // The entries of one tree whose sort keys are in a range, best first.
  class Scan {
   public:
    // A short scan keeps what it reads in the block cache. It must not outlive the snapshot.
    Scan(const Snapshot& snapshot, TreeId tree, KeyRange sort_keys = {}, bool is_short = false);

    bool Valid() const { return !rest_.empty(); }
    void Next() {
      rest_ = rest_.subspan(1);
      Refill();
    }
    // Both last until Next.
    const Entry& entry() const { return rest_.front(); }
    std::string_view sort_key() const;
    // Of all that it has read so far.
    uint64_t stored_bytes() const { return stored_bytes_; }

   private:
    void Refill();
    Rows ReadSegment();
    std::string_view ReadPage(const PageHeader& header);

    const Snapshot& snapshot_;
    const TreeId tree_;
    const bool bulk_;
    KeyRange unread_;
    bool done_ = false;
    Scanner headers_;
    std::unique_ptr<Scanner> pages_;
    std::unique_ptr<Scanner> version_1_;
    std::pmr::monotonic_buffer_resource memory_;
    Rows rows_{&memory_};
    std::span<const Entry> rest_;
    mutable std::string sort_key_;
    uint64_t stored_bytes_ = 0;
  };

  // Gathers the net effect on the order of a checkpoint's journal records, in an image.
  class Changes {
   public:
    Changes(Image& image, std::size_t entry_changes);
    // Those of one record.
    void Add(std::span<const EntryChange> changes);
    void Finish();

   private:
    SortBuffer& keys_;
    std::string key_;
    std::string value_;
  };

  // Writes the order and the count nodes of new trees as sorted files, past the journal and cache.
  class Writer {
   public:
    Writer(Database& database, TreeShape shape);

    // In ascending order of trees and sort keys. Fails with kDamaged if two share a sort key.
    void Add(TreeId tree, const Entry& entry);
    void Finish();

   private:
    friend class SegmentStore;
    void AddStored(std::string_view key, std::string_view value);
    void EndSegment(uint64_t count, std::string_view upper);
    void EndTree();

    Database& database_;
    const TreeShape shape_;
    PageWriter pages_;
    TableWriter nodes_;
    Image roots_;  // Apart, because a root's key is its tree's first and its value comes last.
    TreeId tree_;
    std::optional<TreeBuilder> builder_;
    std::string previous_key_;
    std::string lower_;
    std::string unwritten_;  // The sort key and value of each entry from `lower_` on.
  };

  // Takes entries in any order, within a bound on memory, for a Writer.
  class Sorter {
   public:
    Sorter(Folder& folder, std::size_t memory_bytes) : sorter_(folder, memory_bytes) {}

    void Add(TreeId tree, const Entry& entry);
    uint64_t size() const { return sorter_.size(); }
    std::size_t peak_bytes() const { return sorter_.peak_bytes(); }
    // Once. It shows each sort key to `written`.
    void WriteTo(Writer& writer, const std::function<void(std::string_view)>& written);

   private:
    ExternalSorter sorter_;
    std::string key_;
    std::string value_;
  };

  // Rewrites segments as pages without deltas, a step at a time, in the order of their trees.
  class Repager {
   public:
    enum class Scope : uint8_t { kVersion1, kEverything };
    Repager(SegmentStore& store, Scope scope, uint64_t step_entries)
        : store_(store), scope_(scope), step_entries_(step_entries) {}

    // Not during a checkpoint. Returns false after the last step.
    bool Step();
    // Ok, or why it passed over the first tree that it could not read.
    const Status& damage() const { return damage_; }

   private:
    struct Segment;

    static std::vector<Segment> SegmentsFrom(const Snapshot& snapshot, TreeId tree,
                                             std::string_view key);
    bool FindTree(const Snapshot& snapshot);
    bool RewriteNode(const Snapshot& snapshot, PageWriter& writer);
    void Rewrite(const Snapshot& snapshot, const Segment& segment, PageWriter& writer);

    SegmentStore& store_;
    const Scope scope_;
    const uint64_t step_entries_;
    std::string next_root_ = RecordKey(RecordKind::kCountNode);
    TreeId tree_;
    std::string from_;
    uint64_t work_ = 0;  // In this step, in entries or their equal.
    bool has_written_ = false;
    Status damage_;
  };

  SegmentStore(Database& database, TreeShape shape, std::size_t most_cached_bytes)
      : database_(database), shape_(shape), headers_(database, most_cached_bytes) {}

  // The entries of a short range. While a checkpoint is written, each of its changes may or may not
  // show.
  Rows Read(TreeId tree, const KeyRange& sort_keys, std::pmr::memory_resource& memory);
  // Database::WriteImage, for an image that has Changes. `boundaries` holds those that the count
  // trees have gained, and without a value those that they have lost, under TreeKey and sorted.
  void WriteCheckpoint(const Image& image, const SortBuffer& boundaries);
  const std::atomic<std::size_t>& cached_bytes() const { return headers_.bytes(); }

  // All of this family follows from the members, so repair may discard it.
  static Family family() { return Family::kOrder; }
  // The length of what comes before the tree's id in one of its keys.
  static std::size_t BytesBeforeTree(std::string_view key);

 private:
  static KeyRange Version1Keys(TreeId tree, const KeyRange& sort_keys);
  static Rows ReadVersion1Rows(TreeId tree, Scanner& scan, std::size_t most,
                               std::pmr::memory_resource& memory);
  // Keeps the rows that are in `unread`, and moves its start to `upper`. False if that ends it.
  static bool Consume(TreeId tree, Rows& rows, std::string_view upper, KeyRange& unread);
  std::optional<Rows> ReadPaged(TreeId tree, const KeyRange& unread, std::string& upper,
                                std::pmr::memory_resource& memory);

  Database& database_;
  const TreeShape shape_;
  HeaderCache headers_;
};

// Every key that belongs to a tree.
std::vector<FamilyRange> RangesOfTree(TreeId tree);
// The entries that a tree's root counts.
uint64_t StoredSize(const Snapshot& snapshot, TreeId tree);

}  // namespace ladder::detail
