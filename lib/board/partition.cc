#include "board/partition.h"

#include <algorithm>
#include <bit>

#include "board/catalog.h"

namespace ladder::detail {
namespace {

// It never reverses the order of two words, and keeps apart all int64 scores below 2^25.
uint64_t RoundedWord(uint64_t word) {
  constexpr uint64_t kMiddle = uint64_t{1} << 31;
  constexpr int kFractionBits = 24;
  const bool is_low = word < kMiddleWord;
  const uint64_t distance = is_low ? kMiddleWord - 1 - word : word - kMiddleWord;
  const int lost = std::max(static_cast<int>(std::bit_width(distance)) - kFractionBits - 1, 0);
  const uint64_t rounded = (static_cast<uint64_t>(lost) << kFractionBits) + (distance >> lost);
  return is_low ? kMiddle - 1 - rounded : kMiddle + rounded;
}

uint64_t LeadingWord(Partition partition, uint64_t first_score) {
  return uint64_t{partition} << 32 | RoundedWord(first_score);
}

}  // namespace

EntryValue InPartition(Partition partition, EntryValue value) {
  std::shift_right(value.score.begin(), value.score.end(), 1);
  value.score[0] = LeadingWord(partition, value.score[1]);
  return value;
}

EntryValue WithoutPartition(EntryValue value) {
  std::shift_left(value.score.begin(), value.score.end(), 1);
  value.score.back() = 0;
  return value;
}

void AddPartitionedSide(StoreTxn& txn, BoardRecord& board, Side side) {
  const TreeId entries = board.trees.entries;
  RenewSide(txn, board, side, entries.columns() + 1, entries.has_tie_word());
}

std::vector<Mutator::Row> ReadPartition(StoreTxn& txn, TreeId tree, Partition partition,
                                        std::size_t count) {
  return txn.Read([&](View& view) {
    PartitionView part(view, tree, partition);
    return CopyRows(part, tree, 0, count);
  });
}

uint64_t PartitionView::Below(uint64_t partition) {
  if (partition > UINT32_MAX) return whole_.Size(tree_);
  return whole_.CountBefore(tree_, SortKey(tree_, ScoreWords{partition << 32}));
}

uint64_t PartitionView::Size(TreeId /*as*/) {
  if (!size_) size_ = std::max(Below(uint64_t{partition_} + 1), Begin()) - Begin();
  return *size_;
}

std::optional<EntryValue> PartitionView::Find(TreeId /*as*/, std::string_view id) {
  const std::optional<EntryValue> value = whole_.Find(tree_, id);
  if (!value || PartitionOf(*value) != partition_) return std::nullopt;
  return WithoutPartition(*value);
}

uint64_t PartitionView::CountBefore(TreeId /*as*/, std::string_view key) {
  std::string whole_key;
  PutWord(whole_key, LeadingWord(partition_, LoadWord(key.data())));
  return std::max(whole_.CountBefore(tree_, whole_key.append(key)), Begin()) - Begin();
}

std::optional<uint64_t> PartitionView::Rows(TreeId as, uint64_t offset, std::size_t count,
                                            EntryList& rows) {
  const uint64_t size = Size(as);
  if (offset >= size || missed()) return std::nullopt;
  const std::size_t first = rows.size();
  const std::optional<uint64_t> better =
      whole_.Rows(tree_, Begin() + offset, std::min<uint64_t>(count, size - offset), rows);
  for (std::size_t i = first; i < rows.size(); ++i) rows[i].value = WithoutPartition(rows[i].value);
  if (offset == 0) return 0;
  return better ? std::optional(*better - Begin()) : std::nullopt;
}

}  // namespace ladder::detail
