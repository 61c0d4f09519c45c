#include "tree/leaf.h"

#include <algorithm>
#include <bit>

#include "format/stored_node.h"

namespace ladder::detail {
namespace {

// Slots are compared four at a time, so a leaf has room for a multiple of four.
using SlotGroup = uint32_t __attribute__((vector_size(16)));
constexpr std::size_t kSlotsPerGroup = sizeof(SlotGroup) / sizeof(uint32_t);

// One bit for each lane of a comparison.
uint32_t TrueLanes(SlotGroup lanes) {
#ifdef __SSE2__
  return __builtin_ia32_movmskps(std::bit_cast<float __attribute__((vector_size(16)))>(lanes));
#else
  return (lanes[0] & 1) | (lanes[1] & 2) | (lanes[2] & 4) | (lanes[3] & 8);
#endif
}

std::size_t SlotCapacity(std::size_t entries) {
  return (entries + kSlotsPerGroup - 1) / kSlotsPerGroup * kSlotsPerGroup;
}

}  // namespace

Leaf::Plan::Plan(TreeId tree, std::span<const LeafEntry> entries)
    : prefix(entries.front().id.substr(0, kLongestPrefix)) {
  for (const LeafEntry& entry : entries) {
    if (!entry.id.starts_with(prefix)) prefix = prefix.substr(0, SharedPrefix(prefix, entry.id));
  }
  for (const LeafEntry& entry : entries) tail_bytes += TailBytes(tree, entry, prefix.size());
  // So that a leaf is built again only once in many writes.
  const std::size_t spare = entries.size() / 16 + 2;
  capacity = SlotCapacity(entries.size() + spare);
  tail_bytes += (tail_bytes + entries.size() - 1) / entries.size() * spare;

  // The scores lie in the middle of what the offsets can reach.
  const uint64_t least = entries.front().value.score[0];
  const uint64_t spread = entries.back().value.score[0] - least;
  score_width = static_cast<uint8_t>(SignificantBytes(spread | 1));
  const uint64_t greatest_offset = (uint64_t{2} << (8 * score_width - 1)) - 1;
  score_base = least - std::min(least, (greatest_offset - spread) / 2);
}

std::size_t Leaf::Plan::bytes() const {
  constexpr std::size_t kLongestTail = 1 + (kMaxColumns + 1) * kMaxVarintBytes + kMaxIdBytes;
  static_assert(kLongestTail <= kFingerprintMask, "a hole's size must fit a slot");
  static_assert((kMaxSegmentEntries + 1) * kLongestTail * 3 / 2 < (1U << (32 - kFingerprintBits)),
                "a slot must reach every tail of a leaf that has room to spare");
  return sizeof(Leaf) + capacity * (sizeof(uint32_t) + score_width) +
         std::max(tail_bytes, kWordBytes);
}

Leaf::Leaf(TreeId tree, uint32_t id, const Plan& plan, std::span<const LeafEntry> entries)
    : capacity_(static_cast<uint16_t>(plan.capacity)),
      tree_(tree),
      score_base_(plan.score_base),
      score_width_(plan.score_width),
      prefix_bytes_(static_cast<uint8_t>(plan.prefix.size())),
      id_(id),
      tails_capacity_(static_cast<uint32_t>(plan.tail_bytes)) {
  std::ranges::copy(plan.prefix, prefix_.begin());
  std::fill(Slots() + entries.size(), Slots() + capacity_, 0);
  for (const LeafEntry& entry : entries) Put(size_, entry, tails_end_);
}

std::size_t Leaf::TailBytes(TreeId tree, const Entry& entry, std::size_t prefix_bytes) {
  const std::size_t suffix_bytes = entry.id.size() - prefix_bytes;
  std::size_t bytes = 1 + VarintBytes(suffix_bytes) + suffix_bytes;
  for (std::size_t column = 1; column < kMaxColumns && column < tree.columns(); ++column) {
    bytes += VarintBytes(ZigZag(entry.value.score[column] ^ kMiddleWord));
  }
  return bytes + (tree.has_tie_word() ? VarintBytes(ZigZag(entry.value.tie)) : 0);
}

bool Leaf::Fits(const Entry& entry) const {
  const uint64_t score = entry.value.score[0];
  if (size_ == capacity_ || score < score_base_ || score - score_base_ > GreatestOffset() ||
      !entry.id.starts_with(Prefix())) {
    return false;
  }
  const std::size_t bytes = TailBytes(tree_, entry, prefix_bytes_);
  return bytes <= (hole_ & kFingerprintMask) || tails_end_ + bytes <= tails_capacity_;
}

std::size_t Leaf::IdBytes(std::size_t first, std::size_t count) const {
  std::size_t bytes = count * prefix_bytes_;
  for (std::size_t i = first; i < first + count; ++i) bytes += Suffix(i).size();
  return bytes;
}

std::size_t Leaf::NextMatch(uint64_t hash, std::size_t begin) const {
  const uint32_t fingerprint = FingerprintOf(hash);
  const uint32_t* slots = Slots();
  for (std::size_t first = begin - begin % kSlotsPerGroup; first < size_; first += kSlotsPerGroup) {
    SlotGroup group;
    std::memcpy(&group, slots + first, sizeof(group));
    uint32_t lanes = TrueLanes((group & kFingerprintMask) == fingerprint);
    if (lanes == 0) continue;
    if (first < begin) lanes &= ~0U << (begin - first);
    if (lanes != 0) return std::min<std::size_t>(first + std::countr_zero(lanes), size_);
  }
  return size_;
}

std::optional<std::size_t> Leaf::Find(uint64_t hash, std::string_view id) const {
  for (std::size_t i = NextMatch(hash, 0); i < size_; i = NextMatch(hash, i + 1)) {
    Prefetch(Scores() + i * score_width_);
    if (HasId(i, id)) return i;
  }
  return std::nullopt;
}

// For a moment, an anonymous entry may have the sort key of the member that it replaces.
std::optional<std::size_t> Leaf::Find(const Entry& entry) const {
  const std::size_t first = CountBefore(SortKey(tree_, entry.id, entry.value));
  for (std::size_t i = first; i < std::min<std::size_t>(size_, first + 2); ++i) {
    if (HasId(i, entry.id) && ValueAt(i) == entry.value) return i;
  }
  return std::nullopt;
}

std::size_t Leaf::CountBefore(std::string_view key) const {
  const uint64_t score = PaddedWord(key);
  if (score < score_base_) return 0;
  const uint64_t offset = score - score_base_;
  const std::size_t better =
      CountLeading(size_, [&](std::size_t i) { return ScoreOffset(i) < offset; });
  if (key.size() == kWordBytes || better == size_ || ScoreOffset(better) != offset) return better;

  const bool by_tie_word = tree_.columns() == 1 && tree_.has_tie_word();
  const uint64_t next_word = PaddedWord(key, kWordBytes);
  if (by_tie_word && next_word < least_tie_) return better;
  const std::size_t level = CountLeading(
      size_ - better, [&](std::size_t step) { return ScoreOffset(better + step) == offset; });
  if (by_tie_word && next_word > greatest_tie_) return better + level;
  IdBuffer buffer;
  return better + CountLeading(level, [&](std::size_t step) {
           const std::size_t i = better + step;
           const std::string_view id = tree_.has_tie_word() ? std::string_view() : Id(i, buffer);
           return std::string_view(SortKey(tree_, id, ValueAt(i))) < key;
         });
}

std::size_t Leaf::RunBegin(std::size_t i) const {
  if (tree_.columns() > 1) return CountBefore(SortKey(tree_, ValueAt(i).score));
  const uint64_t offset = ScoreOffset(i);
  if (i == 0 || ScoreOffset(i - 1) != offset) return i;
  return CountLeading(i, [&](std::size_t other) { return ScoreOffset(other) < offset; });
}

std::size_t Leaf::RunEnd(std::size_t i) const {
  const std::optional<ScoreWords> next = NextScore(tree_, ValueAt(i).score);
  return next ? CountBefore(SortKey(tree_, *next)) : size_;
}

uint32_t Leaf::TakeTail(std::size_t bytes) {
  if (bytes > (hole_ & kFingerprintMask)) return tails_end_;
  const uint32_t tail = hole_ >> kFingerprintBits;
  std::memcpy(&hole_, Tails() + tail, sizeof(hole_));
  return tail;
}

void Leaf::Put(std::size_t i, const LeafEntry& entry, uint32_t tail) {
  const std::size_t width = score_width_;
  const TreeId tree = tree_;
  char* const tails = Tails();
  char* const score = Scores() + i * width;
  const std::string_view suffix = entry.id.substr(prefix_bytes_);
  uint64_t offset = entry.value.score[0] - score_base_;
  Slots()[i] = tail << kFingerprintBits | entry.fingerprint;
  ++size_;
  if (entry.fingerprint != 0) ++indexed_;
  least_tie_ = std::min(least_tie_, entry.value.tie);
  greatest_tie_ = std::max(greatest_tie_, entry.value.tie);

  for (std::size_t byte = 0; byte < width; ++byte, offset >>= 8) {
    score[byte] = static_cast<char>(offset);
  }
  char* at = tails + tail;
  *at++ = static_cast<char>(entry.mark << kFlagBits | entry.value.flags);
  at = CopyShort(suffix, StoreVarint(at, suffix.size()));
  for (std::size_t column = 1; column < kMaxColumns && column < tree.columns(); ++column) {
    at = StoreVarint(at, ZigZag(entry.value.score[column] ^ kMiddleWord));
  }
  if (tree.has_tie_word()) at = StoreVarint(at, ZigZag(entry.value.tie));
  tails_end_ = std::max(tails_end_, static_cast<uint32_t>(at - tails));
}

void Leaf::Insert(std::size_t i, const LeafEntry& entry) {
  std::copy_backward(Slots() + i, Slots() + size_, Slots() + size_ + 1);
  char* score = Scores() + i * score_width_;
  std::memmove(score + score_width_, score, (size_ - i) * score_width_);
  Put(i, entry, TakeTail(TailBytes(tree_, entry, prefix_bytes_)));
}

void Leaf::Erase(std::size_t i) {
  EntryValue value;
  const auto bytes = static_cast<uint32_t>(CopyValue(i, Suffix(i), value) - Tail(i));
  if (bytes >= sizeof(hole_)) {
    std::memcpy(Tail(i), &hole_, sizeof(hole_));
    hole_ = (Slots()[i] & ~kFingerprintMask) | bytes;
  }
  if (Fingerprint(i) != 0) --indexed_;
  --size_;
  std::copy(Slots() + i + 1, Slots() + size_ + 1, Slots() + i);
  char* score = Scores() + i * score_width_;
  std::memmove(score, score + score_width_, (size_ - i) * score_width_);
}

}  // namespace ladder::detail
