// The one component that knows how the order is stored.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/entry.h"
#include "format/tree_shape.h"
#include "storage/external_sorter.h"
#include "storage/snapshot.h"
#include "storage/table_writer.h"
#include "storage/tree_builder.h"

namespace ladder::detail {

// The order of each tree on the disk: one key for each entry, made of the tree's id and the entry's
// sort key. Everything else reads and writes the order through this file.
class SegmentStore {
 public:
  // The entries of one tree whose sort keys are in a range, best first.
  class Scan {
   public:
    // Of the latest state.
    Scan(Database& database, TreeId tree, const KeyRange& sort_keys);
    // A short scan keeps what it reads in the block cache.
    Scan(const Snapshot& snapshot, TreeId tree, const KeyRange& sort_keys = {},
         bool is_short = false);

    bool Valid() const { return scan_.Valid(); }
    void Next() { scan_.Next(); }
    // Both last until Next. The second fails with kDamaged for an entry that is malformed.
    std::string_view sort_key() const { return scan_.key().substr(prefix_bytes_); }
    Entry entry() const { return DecodeOrderEntry(tree_, sort_key(), scan_.value()); }
    std::size_t stored_bytes() const { return scan_.key().size() + scan_.value().size(); }

   private:
    const TreeId tree_;
    const std::size_t prefix_bytes_;
    Scanner scan_;
  };

  // Gathers a checkpoint's changes to the order, each entry at most once.
  class Changes {
   public:
    Changes(Image& image, std::size_t most_entries);
    void Add(TreeId tree, std::string_view id, const std::optional<EntryValue>& before,
             const std::optional<EntryValue>& after);
    void Finish();

   private:
    SortBuffer& keys_;
    bool any_anonymous_ = false;
    std::string old_key_;
    std::string new_key_;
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
    void EndTree();

    Database& database_;
    const TreeShape shape_;
    TableWriter order_;
    TableWriter nodes_;
    Image roots_;  // Apart, because a root's key is its tree's first and its value comes last.
    TreeId tree_;
    std::optional<TreeBuilder> builder_;
    std::string previous_key_;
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

  // The rest is for work that copies, measures or deletes keys without reading them.

  // All of this family follows from the members, so repair may discard it.
  static Family family() { return Family::kOrder; }
  static FamilyRange KeysOf(TreeId tree, const KeyRange& sort_keys = {});
  struct Census {
    uint64_t entries = 0;
    uint64_t with_metadata = 0;
  };
  // Adds what one stored value holds.
  static void Count(std::string_view value, Census& census);
};

// Every key that belongs to a tree.
std::vector<FamilyRange> RangesOfTree(TreeId tree);
// The entries that a tree's root counts.
uint64_t StoredSize(const Snapshot& snapshot, TreeId tree);

}  // namespace ladder::detail
