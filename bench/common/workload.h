// The members, scores and updates that every contender is given. All are pure functions of an index
// or a step, so that processes agree on them without holding them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ladder::bench {

struct MemberId {
  std::array<char, 16> bytes{};

  std::string_view view() const { return {bytes.data(), bytes.size()}; }
};

struct Update {
  MemberId member;
  int64_t value = 0;
  bool add = false;  // Otherwise the value replaces the score.
};

enum class Pattern {
  kUniform,    // Random members get random scores below a million.
  kVotes,      // Members drawn by Zipf's law gain 1 to 5 points.
  kTied,       // 90% of members have score 0. Updates move members into and out of the tie.
  kRising,     // Each update gives a random member a new best score.
  kDrain,      // Each update removes the top member, which comes back at the bottom.
  kEqual,      // Every score is 0.
  kWide,       // As kUniform, with scores below a billion, so that there are few ties.
  kRandomIds,  // As kWide, with ids of 16 random bytes.
};

inline constexpr std::array<std::string_view, 8> kPatternNames = {
    "uniform", "votes", "tied", "rising", "drain", "equal", "wide", "random-ids"};

inline std::string_view PatternName(Pattern pattern) {
  return kPatternNames.at(static_cast<std::size_t>(pattern));
}

// A well-mixed function of `value`, one to one.
uint64_t Mix(uint64_t value);

class Workload {
 public:
  Workload(Pattern pattern, uint64_t members) : pattern_(pattern), members_(members) {}

  Pattern pattern() const { return pattern_; }
  uint64_t members() const { return members_; }

  // Such as "player:000000001".
  MemberId Id(uint64_t index) const;
  int64_t InitialScore(uint64_t index) const;
  // For kDrain only the value counts: the member is whoever was on top.
  Update UpdateAt(uint64_t step) const;
  // Which member that update is for, where members are drawn at random.
  uint64_t IndexUpdatedAt(uint64_t step) const { return PickMember(RandomOf(step)); }
  // Whom the read numbered `step` asks about.
  MemberId ReadAt(uint64_t step) const;

 private:
  static uint64_t RandomOf(uint64_t step) { return Mix(step + (uint64_t{1} << 40)); }
  int64_t UniformScore(uint64_t random) const;
  uint64_t PickMember(uint64_t random) const;
  Update TiedUpdateAt(uint64_t step) const;

  Pattern pattern_;
  uint64_t members_;
};

}  // namespace ladder::bench
