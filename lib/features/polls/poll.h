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
#include "ladder/store.h"

namespace ladder::detail {

class Poll {
 public:
  // Fails with kInvalidArgument for a board that is no poll.
  Poll(WriteTxn& txn, const BoardCell& board);

  Change Cast(std::string_view voter, std::string_view member, int32_t weight);
  Change Retract(std::string_view voter, std::string_view member);

  // Both give the number of votes that they changed. In a sealed poll, Purge keeps the tallies.
  uint64_t SetCounted(std::string_view voter, bool counted);
  uint64_t Purge(std::string_view voter);
  // Voids the votes for a member whose entry is going. Says whether the poll knew it.
  bool Forget(std::string_view member);

  void DescribeVotes(std::string_view voter, std::vector<MemberReport::Vote>& votes);

 private:
  void BeginVote(std::string_view voter, std::string_view member);
  std::vector<std::pair<std::string, StoredVote>> VotesOf(std::string_view voter);
  std::optional<StoredVote> VoteAt(const std::string& key);
  uint64_t NewAlias(std::string_view member);
  // With no `delta` it only reads, and does not put the member on the board.
  Change AddToTally(std::string_view member, std::optional<int64_t> delta);
  void Count(const StoredVote& vote, int64_t sign);
  // Keeps the roster up with aliases or votes that have just come or gone.
  void NoteRecords(IdRole role, std::string_view id, int64_t added);

  WriteTxn& txn_;
  const BoardCell& board_;
  Mutator entries_;
};

// BoardWriter::Remove, for a board that may be a poll.
Change RemoveMember(WriteTxn& txn, const BoardCell& board, std::string_view member,
                    const RemoveOptions& options);

}  // namespace ladder::detail
