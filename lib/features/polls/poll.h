// The votes of one poll within one commit.
//
// Until a poll is sealed, each tally is the sum of the counted votes for that member's alias. A
// vote whose alias has been forgotten is void.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "board/mutator.h"
#include "features/polls/vote_records.h"
#include "ladder/store.h"

namespace ladder::detail {

// Fails with kInvalidArgument.
void RequirePoll(const BoardCell& board);

class Poll {
 public:
  // Fails with kInvalidArgument for a board that is no poll.
  Poll(StoreTxn& txn, const BoardCell& board);

  Change Cast(std::string_view voter, std::string_view member, int32_t weight);
  Change Retract(std::string_view voter, std::string_view member);
  Change Nominate(std::string_view member);

  // Counts, stops counting or deletes some of a voter's votes, and says whether those were the
  // last. Deleting votes of a frozen poll keeps the tallies.
  bool ApplyToVoter(IdWork& work);
  // Voids the votes for a member whose entry is going.
  void Forget(std::string_view member);
  void DescribeVotes(std::string_view voter, std::vector<MemberReport::Vote>& votes);

 private:
  void BeginVote(std::string_view voter, std::string_view member);
  std::vector<std::pair<std::string, StoredVote>> VotesOf(std::string_view voter,
                                                          const std::string& from = {},
                                                          std::size_t most = SIZE_MAX);
  std::optional<StoredVote> VoteAt(const std::string& key);
  uint64_t NewAlias(std::string_view member);
  // With no `delta` it only reads, and does not put the member on the board.
  Change AddToTally(std::string_view member, std::optional<int64_t> delta);
  void Count(const StoredVote& vote, int64_t sign);
  // Keeps the MemberBoardIndex up with aliases or votes that have just come or gone.
  void NoteRecords(IdRole role, std::string_view id, int64_t added);

  StoreTxn& txn_;
  const BoardCell& board_;
  Mutator entries_;
};

}  // namespace ladder::detail
