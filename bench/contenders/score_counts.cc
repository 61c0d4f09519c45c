// Designs 2 and 4, which count members by score. They know a rank, but not who holds it: they have
// no positions and no pages. Their range of scores doubles when needed, which spares them the
// choice of one in advance.
#include <bit>
#include <numeric>
#include <vector>

#include "contenders/in_memory.h"

namespace ladder::bench {
namespace {

// Design 2: for each score, the members above it. A read is one look-up, and an update touches
// every score between the old and the new.
class RankArray {
 public:
  explicit RankArray(const std::vector<uint32_t>& counts) : above_(counts.size()) {
    std::exclusive_scan(counts.rbegin(), counts.rend(), above_.rbegin(), uint32_t{0});
  }

  uint32_t Above(std::size_t score) const { return above_[score]; }

  void Move(std::size_t from, std::size_t to) {
    if (to >= above_.size()) above_.resize(std::bit_ceil(to + 1));
    for (std::size_t score = from; score < to; ++score) ++above_[score];
    for (std::size_t score = to; score < from; ++score) --above_[score];
  }

 private:
  std::vector<uint32_t> above_;
};

// Design 4: a binary tree of counts over the scores, in Fenwick's layout. Slot i counts the
// lowbit(i) scores that end at i - 1. The number of scores is a power of two, so the last slot
// counts everyone.
class CountTree {
 public:
  explicit CountTree(const std::vector<uint32_t>& counts) : slots_(counts.size() + 1) {
    for (std::size_t slot = 1; slot < slots_.size(); ++slot) {
      slots_[slot] += counts[slot - 1];
      if (Parent(slot) < slots_.size()) slots_[Parent(slot)] += slots_[slot];
    }
  }

  uint32_t Above(std::size_t score) const {
    uint32_t above = slots_.back();
    for (std::size_t slot = score + 1; slot > 0; slot &= slot - 1) above -= slots_[slot];
    return above;
  }

  void Move(std::size_t from, std::size_t to) {
    while (to + 1 >= slots_.size()) {
      const uint32_t everyone = slots_.back();
      slots_.resize(2 * slots_.size() - 1);
      slots_.back() = everyone;
    }
    // Nothing changes above the slot where the two paths meet.
    for (++from, ++to; from != to;) {
      if (from < to) {
        --slots_[from];
        from = Parent(from);
      } else {
        ++slots_[to];
        to = Parent(to);
      }
    }
  }

 private:
  static std::size_t Parent(std::size_t slot) { return slot + (slot & -slot); }

  std::vector<uint32_t> slots_;
};

template <typename Counts>
class CountingBoard final : public Client {
 public:
  CountingBoard(uint64_t members, const Population& population)
      : counts_(LoadScores(members, population)) {}

  uint64_t Rank(std::string_view member) override {
    return 1 + counts_.Above(scores_.find(member)->second);
  }

  void Write(const Update& update) override {
    uint32_t& score = scores_.find(update.member.view())->second;
    const uint32_t before = std::exchange(score, InRange(ScoreAfter(update, score)));
    counts_.Move(before, score);
  }

 private:
  static uint32_t InRange(int64_t score) {
    if (score < 0 || score >= int64_t{1} << 26) throw Skipped("scores leave its range");
    return static_cast<uint32_t>(score);
  }

  // Returns how many members have each score.
  std::vector<uint32_t> LoadScores(uint64_t members, const Population& population) {
    scores_.reserve(members);
    std::vector<uint32_t> counts;
    population([&](std::span<const Update> chunk) {
      for (const Update& row : chunk) {
        const uint32_t score = InRange(row.value);
        scores_.emplace(row.member.view(), score);
        if (score >= counts.size()) counts.resize(std::bit_ceil(score + 1));
        ++counts[score];
      }
    });
    return counts;
  }

  MemberMap<uint32_t> scores_;
  Counts counts_;
};

}  // namespace

std::unique_ptr<Contender> StartRankArray(const Setting& /*setting*/) {
  return std::make_unique<InMemory<CountingBoard<RankArray>>>(
      "array from score to rank, with std::unordered_map");
}

std::unique_ptr<Contender> StartCountTree(const Setting& /*setting*/) {
  return std::make_unique<InMemory<CountingBoard<CountTree>>>(
      "Fenwick tree over the scores, with std::unordered_map");
}

}  // namespace ladder::bench
