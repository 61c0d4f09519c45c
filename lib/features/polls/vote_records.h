// The records that a poll owns. docs/format.md describes each.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "format/keys.h"
#include "ladder/score.h"

namespace ladder::detail {

inline constexpr Owned kAliasOfMember{'a'};
inline constexpr Owned kMemberOfAlias{'b'};
inline constexpr Owned kListedRecords{'n'};  // How many aliases and votes a listed poll has.
inline constexpr Owned kVoteRecord{'v'};

std::string MemberOfAliasKey(uint64_t board_id, uint64_t alias);
// Begins the keys of all of a voter's votes.
std::string VoterPrefix(uint64_t board_id, std::string_view voter);
std::string VoteKey(uint64_t board_id, Votes votes, std::string_view voter, uint64_t alias);
// Of what follows OwnedKey(board, kVoteRecord).
std::string_view VoterOf(std::string_view rest);

// It names its member by an alias, so that erasing the member need not find the votes for it.
struct StoredVote {
  uint64_t alias = 0;
  int32_t weight = 0;
  bool counted = false;

  friend bool operator==(const StoredVote&, const StoredVote&) = default;
};
std::string EncodeVote(const StoredVote& vote);
StoredVote DecodeVote(std::string_view value);

}  // namespace ladder::detail
