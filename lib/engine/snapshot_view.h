#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>

#include "engine/view.h"
#include "format/stored_node.h"
#include "storage/snapshot.h"

namespace ladder::detail {

// A snapshot as a query sees it. It reads the disk at once, so it never misses. For one thread.
class SnapshotView final : public View {
 public:
  explicit SnapshotView(const Snapshot& snapshot) : snapshot_(snapshot) {}

  bool missed() const override { return false; }
  bool MayDiffer(RecordKind /*kind*/, std::string_view /*rest*/) const override { return true; }
  std::optional<std::string_view> Record(std::string_view key) override;
  bool CopyRecord(std::string_view key, std::string& value) override;
  uint64_t Size(TreeId tree) override;
  std::optional<EntryValue> Find(TreeId tree, std::string_view id) override;

  uint64_t CountBefore(TreeId tree, std::string_view key) override;
  std::optional<uint64_t> Rows(TreeId tree, uint64_t offset, std::size_t count,
                               EntryList& rows) override;

 private:
  struct Segment {
    std::string_view lower_bound;
    uint64_t entries_before = 0;
  };

  const StoredNode& NodeOf(TreeId tree, uint64_t id);
  // Descends past every child for which `is_passed(entries up to its end, the next's boundary)`.
  template <typename IsPassed>
  Segment Descend(TreeId tree, const IsPassed& is_passed);

  const Snapshot& snapshot_;
  std::map<std::pair<TreeId, uint64_t>, StoredNode> nodes_;
  std::deque<std::string> lent_;  // What the string views that it has given point to.
};

}  // namespace ladder::detail
