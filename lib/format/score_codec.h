// Between what users see (scores, members) and what trees hold (words and ids that sort ascending).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "format/entry.h"
#include "ladder/score.h"

namespace ladder::detail {

// The value as that type, unless that would lose some of it.
std::optional<int64_t> ExactInt(Value value);
std::optional<double> ExactDouble(Value value);

// Fails with kInvalidArgument for a score that the board cannot hold exactly.
ScoreWords EncodeScore(const BoardOptions& board, const Score& score);
Score DecodeScore(const BoardOptions& board, const ScoreWords& words);
// Fails with kInvalidArgument on overflow.
ScoreWords AddScores(const BoardOptions& board, const ScoreWords& a, const ScoreWords& b);

inline bool TiesByArrival(Ties ties) { return ties == Ties::kFirst || ties == Ties::kLast; }

inline uint64_t TieWord(Ties ties, uint64_t arrival) {
  if (!TiesByArrival(ties)) return 0;
  return ties == Ties::kFirst ? arrival : ~arrival;
}

[[noreturn]] void FailLongMember(std::size_t bytes);

inline void ValidateMember(std::string_view member) {
  if (member.size() > kMaxMemberBytes) FailLongMember(member.size());
}

// A member as its board's tree knows it. It may point into `member`, which must outlive it.
class StoredId {
 public:
  // Fails with kInvalidArgument past kMaxMemberBytes.
  StoredId(Ties ties, std::string_view member) : member_(member) {
    ValidateMember(member);
    if (ties == Ties::kIdDesc) Reverse();
  }

  operator std::string_view() const { return reversed_.empty() ? member_ : reversed_; }

 private:
  void Reverse();

  std::string_view member_;
  std::string reversed_;
};

std::string MemberOfId(Ties ties, std::string_view id);

}  // namespace ladder::detail
