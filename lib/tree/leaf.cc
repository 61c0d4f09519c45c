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

std::size_t Leaf::BytesFor(TreeId tree, Room room) {
  static_assert((kMaxSegmentEntries + 1) * (kTailHeaderBytes + kWordBytes + kMaxIdBytes) * 3 / 2 <
                    (1U << (32 - kFingerprintBits)),
                "a slot must reach every tail of a leaf that has room to spare");
  return sizeof(Leaf) + SlotCapacity(room.entries) * (sizeof(uint32_t) + tree.score_bytes()) +
         room.tail_bytes;
}

Leaf::Leaf(TreeId tree, uint32_t id, Room room)
    : capacity_(static_cast<uint16_t>(SlotCapacity(room.entries))),
      tree_(tree),
      id_(id),
      tails_capacity_(static_cast<uint32_t>(room.tail_bytes)) {
  std::fill_n(Slots(), capacity_, 0);
}

std::size_t Leaf::NextMatch(uint64_t hash, std::size_t begin) const {
  const uint32_t fingerprint = hash & kFingerprintMask;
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
    __builtin_prefetch(Score(i));
    if (Id(i) == id) return i;
  }
  return std::nullopt;
}

int Leaf::CompareScore(std::size_t i, const uint64_t* score) const {
  const uint64_t* own = Score(i);
  for (std::size_t column = 0; column < tree_.columns(); ++column) {
    if (own[column] != score[column]) return own[column] < score[column] ? -1 : 1;
  }
  return 0;
}

std::size_t Leaf::CountBefore(std::string_view key) const {
  const ScoreWords score = ScoreOfKey(tree_, key);
  const uint64_t* scores = Score(0);
  const std::size_t better =
      tree_.columns() == 1
          ? CountLeading(size_, [&](std::size_t i) { return scores[i] < score[0]; })
          : CountLeading(size_, [&](std::size_t i) { return CompareScore(i, score.data()) < 0; });
  const std::string_view tie = key.substr(tree_.score_bytes());
  if (tie.empty() || better == size_ || CompareScore(better, score.data()) != 0) return better;
  if (tree_.has_tie_word()) {
    if (PaddedWord(tie) > greatest_tie_) return RunEnd(better);
    if (PaddedWord(tie) < least_tie_) return better;
  }
  const auto tie_is_before = [&](std::size_t i) {
    return (tree_.has_tie_word() ? std::string_view(Tail(i) + kTailHeaderBytes, kWordBytes)
                                 : Id(i)) < tie;
  };
  return better + CountLeading(RunEnd(better) - better,
                               [&](std::size_t i) { return tie_is_before(better + i); });
}

std::size_t Leaf::RunBegin(std::size_t i) const {
  const uint64_t* score = Score(i);
  if (tree_.columns() == 1) {
    while (i > 0 && score[-1] == *score) {
      --i;
      --score;
    }
    return i;
  }
  return CountLeading(i, [&](std::size_t other) { return CompareScore(other, score) < 0; });
}

std::size_t Leaf::RunEnd(std::size_t i) const {
  if (tree_.columns() == 1) {
    const uint64_t* from = Score(i);
    return i + CountLeading(size_ - i, [from](std::size_t step) { return from[step] == *from; });
  }
  return i + CountLeading(size_ - i,
                          [&](std::size_t step) { return CompareScore(i + step, Score(i)) == 0; });
}

char* Leaf::Open(std::size_t i, uint32_t fingerprint, const uint64_t* score,
                 std::size_t tail_bytes) {
  if (i < size_) {
    std::copy_backward(Slots() + i, Slots() + size_, Slots() + size_ + 1);
    std::copy_backward(Score(i), Score(size_), Score(size_ + 1));
  }
  ++size_;
  Slots()[i] = tails_end_ << kFingerprintBits | fingerprint;
  for (std::size_t column = 0; column < kMaxColumns && column < tree_.columns(); ++column) {
    Score(i)[column] = score[column];
  }
  tails_end_ += static_cast<uint32_t>(tail_bytes);
  return Tail(i);
}

void Leaf::Insert(std::size_t i, const Entry& entry, uint64_t hash, uint8_t mark) {
  char* tail =
      Open(i, hash & kFingerprintMask, entry.value.score.data(), TailBytes(tree_, entry.id));
  const auto length = static_cast<uint16_t>(entry.id.size());
  std::memcpy(tail, &length, sizeof(length));
  tail[kFlagsOffset] = static_cast<char>(mark << kFlagBits | entry.value.flags);
  if (tree_.has_tie_word()) StoreWord(tail + kTailHeaderBytes, entry.value.tie);
  std::ranges::copy(entry.id, tail + TailBytes(tree_, {}));
  least_tie_ = std::min(least_tie_, entry.value.tie);
  greatest_tie_ = std::max(greatest_tie_, entry.value.tie);
}

void Leaf::Append(const Leaf& source, std::size_t i) {
  const std::size_t bytes = TailBytes(tree_, source.Id(i));
  std::memcpy(Open(size_, source.Slots()[i] & kFingerprintMask, source.Score(i), bytes),
              source.Tail(i), bytes);
  least_tie_ = std::min(least_tie_, source.least_tie_);
  greatest_tie_ = std::max(greatest_tie_, source.greatest_tie_);
}

void Leaf::Erase(std::size_t i) {
  garbage_bytes_ += static_cast<uint32_t>(TailBytes(tree_, Id(i)));
  std::copy(Slots() + i + 1, Slots() + size_, Slots() + i);
  std::copy(Score(i + 1), Score(size_), Score(i));
  --size_;
}

}  // namespace ladder::detail
