// A rollup whose points stay with the group in which they were earned.
//
// A member's score is divided into shares, one for each group that it has earned points in, and
// each share is a row of that group. A record lists the member's stays. The current one holds the
// shares as they were when it began, and whatever the score has gained since is its group's.
// Earlier stays are kept only as long as a revert could need them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "features/groups/group_tree.h"

namespace ladder::detail {

using Shares = std::map<std::string, ScoreWords>;  // By group. The empty name is for none.

struct Stay {
  Time since;
  std::string group;
  Shares earlier;
};

inline constexpr Owned kStaysRecord{'k'};
std::string StaysKey(uint64_t board_id, const GroupRanking& ranking, std::string_view member);
std::vector<Stay> DecodeStays(const BoardOptions& options, std::optional<std::string_view> value);
Shares SharesOf(const BoardOptions& options, const Stay& stay, const ScoreWords& score);
std::string ShareId(std::string_view group, std::string_view member);

// One member's part, within a commit.
class Stays {
 public:
  Stays(StoreTxn& txn, const BoardCell& board, const GroupRanking& ranking, GroupTree& tree,
        std::string_view member);

  void Follow(const EntryEvent& event);
  void MoveTo(const std::string& group, const MemberSlot& slot);
  // For repair: gives the member the rows that it lacks.
  void Restore(const EntryValue& value);

 private:
  Shares CurrentShares(const std::optional<EntryValue>& value) const;
  std::string CurrentGroup();
  void Begin(std::string group, Shares earlier);
  void MoveRows(const Shares& before, const Shares& after);

  StoreTxn& txn_;
  const BoardCell& board_;
  const GroupRanking& ranking_;
  GroupTree& tree_;
  const std::string_view member_;
  const std::string key_;
  std::vector<Stay> stays_;
};

}  // namespace ladder::detail
