// Between what users see (scores, members) and what trees hold (words and ids that sort ascending).
#pragma once

#include <array>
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
//
// An id that breaks ties is no prefix of another and does not begin with kBeforeEveryId. So there
// is room for anonymous ids right after each one, and before them all.
class StoredId {
 public:
  static constexpr char kBeforeEveryId = 0;

  // Fails with kInvalidArgument past kMaxMemberBytes.
  StoredId(Ties ties, std::string_view member) : id_(member) {
    ValidateMember(member);
    if (!TiesByArrival(ties)) Escape(ties);
  }
  StoredId(const StoredId&) = delete;
  StoredId& operator=(const StoredId&) = delete;
  ~StoredId() = default;

  operator std::string_view() const { return id_; }

 private:
  void Escape(Ties ties);

  std::string_view id_;
  std::array<char, kMaxIdBytes> escaped_;
};

// Not for an anonymous entry.
std::string MemberOfId(Ties ties, std::string_view id);
// Empty for one.
inline std::string MemberOf(Ties ties, const Entry& entry) {
  return entry.value.anonymous() ? std::string() : MemberOfId(ties, entry.id);
}

}  // namespace ladder::detail
