// Many small rankings of a board's members in one side tree: its groups, or its cohorts.
//
// The tree has one more column than the board, in front. The top half of that word numbers the
// partition. The bottom half is a rounded copy of the first score, so that most comparisons still
// end at the first word. A partition is thus a run of the tree, in the board's own order.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "board/mutator.h"
#include "engine/view.h"

namespace ladder::detail {

// Numbered from 1.
using Partition = uint32_t;

EntryValue InPartition(Partition partition, EntryValue value);
EntryValue WithoutPartition(EntryValue value);
inline Partition PartitionOf(const EntryValue& value) {
  return static_cast<Partition>(value.score[0] >> 32);
}

// Gives the board a partitioned tree whose ids and ties are those of its entries.
void AddPartitionedSide(StoreTxn& txn, BoardRecord& board, Side side);

// Its first rows, without their partition.
std::vector<Mutator::Row> ReadPartition(StoreTxn& txn, TreeId tree, Partition partition,
                                        std::size_t count);

// One partition as if it were the whole of any tree that is asked about.
class PartitionView final : public View {
 public:
  PartitionView(View& whole, TreeId tree, Partition partition)
      : whole_(whole), tree_(tree), partition_(partition) {}

  bool missed() const override { return whole_.missed(); }
  bool MayDiffer(RecordKind kind, std::string_view rest) const override {
    return whole_.MayDiffer(kind, rest);
  }
  std::optional<std::string_view> Record(std::string_view key) override {
    return whole_.Record(key);
  }
  bool CopyRecord(std::string_view key, std::string& value) override {
    return whole_.CopyRecord(key, value);
  }
  uint64_t Size(TreeId as) override;
  std::optional<EntryValue> Find(TreeId as, std::string_view id) override;
  uint64_t CountBefore(TreeId as, std::string_view key) override;
  std::optional<uint64_t> Rows(TreeId as, uint64_t offset, std::size_t count,
                               EntryList& rows) override;

 private:
  // The entries of all lower partitions.
  uint64_t Below(uint64_t partition);
  uint64_t Begin() { return begin_ ? *begin_ : begin_.emplace(Below(partition_)); }

  View& whole_;
  const TreeId tree_;
  const Partition partition_;
  std::optional<uint64_t> begin_;
  std::optional<uint64_t> size_;
};

}  // namespace ladder::detail
