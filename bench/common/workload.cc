#include "common/workload.h"

#include <bit>
#include <cmath>

namespace ladder::bench {
namespace {

constexpr int64_t kScoreRange = 1'000'000;

// A permutation of [0, count) that takes neighbours far apart. The factor is a prime above `count`.
uint64_t Scatter(uint64_t index, uint64_t count) { return index * 2'654'435'761 % count; }

}  // namespace

// SplitMix64's output function, by Steele, Lea and Flood.
uint64_t Mix(uint64_t value) {
  value = (value + 1) * 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

int64_t Workload::UniformScore(uint64_t random) const {
  const bool wide = pattern_ == Pattern::kWide || pattern_ == Pattern::kRandomIds;
  return static_cast<int64_t>(wide ? random % (1000 * kScoreRange) : random % kScoreRange);
}

MemberId Workload::Id(uint64_t index) const {
  if (pattern_ == Pattern::kRandomIds) {
    return std::bit_cast<MemberId>(std::array{Mix(index), Mix(~index)});
  }
  MemberId id;
  const std::size_t prefix = std::string_view("player:").copy(id.bytes.data(), id.bytes.size());
  uint64_t number = index + 1;
  for (std::size_t place = id.bytes.size(); place > prefix; --place, number /= 10) {
    id.bytes[place - 1] = static_cast<char>('0' + number % 10);
  }
  return id;
}

int64_t Workload::InitialScore(uint64_t index) const {
  const int64_t uniform = UniformScore(Mix(Mix(index)));
  switch (pattern_) {
    case Pattern::kVotes:
      return 1000 / (1 + uniform % 1000);
    case Pattern::kTied:
      return index % 10 == 0 ? 1 + uniform : 0;
    case Pattern::kDrain:  // Distinct, so that tie rules cannot disagree on who is on top.
      return uniform * static_cast<int64_t>(members_) + static_cast<int64_t>(index);
    case Pattern::kEqual:
      return 0;
    default:
      return uniform;
  }
}

Update Workload::UpdateAt(uint64_t step) const {
  if (pattern_ == Pattern::kTied) return TiedUpdateAt(step);
  const uint64_t random = RandomOf(step);
  const MemberId member = Id(PickMember(random));
  const int64_t uniform = UniformScore(Mix(random));
  switch (pattern_) {
    case Pattern::kVotes:
      return {.member = member, .value = 1 + uniform % 5, .add = true};
    case Pattern::kRising:
      return {.member = member, .value = kScoreRange + static_cast<int64_t>(step)};
    case Pattern::kDrain:
      return {.value = -1 - static_cast<int64_t>(step)};
    case Pattern::kEqual:
      return {.member = member, .value = 0};
    default:
      return {.member = member, .value = uniform};
  }
}

// One member in each group of ten is outside the tie. A pair of steps sends it back and lets the
// next one out, so that no update is a no-op.
Update Workload::TiedUpdateAt(uint64_t step) const {
  const uint64_t groups = members_ / 10;
  const uint64_t first = 10 * Scatter(step / 2 % groups, groups);
  const uint64_t round = step / 2 / groups;
  if (step % 2 == 0) return {.member = Id(first + round % 10), .value = 0};
  return {.member = Id(first + (round + 1) % 10), .value = 1 + UniformScore(Mix(step))};
}

MemberId Workload::ReadAt(uint64_t step) const { return Id(PickMember(Mix(step))); }

uint64_t Workload::PickMember(uint64_t random) const {
  if (pattern_ != Pattern::kVotes) return random % members_;
  const double fraction = static_cast<double>(random >> 11) * 0x1p-53;
  const auto popularity = static_cast<uint64_t>(std::pow(static_cast<double>(members_), fraction));
  return Scatter(popularity, members_);
}

}  // namespace ladder::bench
