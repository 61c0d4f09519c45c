// Polls: boards whose scores are tallies of votes.
#pragma once

#include <utility>

#include "command/command.h"
#include "features/polls/poll.h"

namespace ladder::detail {

class Polls final : public Feature {
 public:
  void Configure(const BoardRecord& board, BoardState& state) const override;
  bool Listens(const BoardState& state, const BoardOptions& options) const override;
  void OnEntryChanged(StoreTxn& txn, const EntryEvent& event) override;
  void OnBoardChanging(StoreTxn& txn, const BoardEvent& event) override;
  void ListIds(StoreTxn& txn, const BoardRecord& board, const IdVisitor& visit) override;
  bool KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) override;
  bool HoldsRecordsOf(StoreTxn& txn, const BoardCell& board, const IdWork& work) override;
  bool ApplyToId(StoreTxn& txn, const BoardCell& board, IdWork& work) override;
  void DescribeId(StoreTxn& txn, const BoardCell& board, std::string_view space,
                  std::string_view id, MemberReport& report) override;
  void VerifyBoard(const BoardAudit& audit) const override;
};

// As Board::VotesOf and Board::Voters.
std::vector<CastVote> VotesOf(StoreCore& core, const BoardCell& poll, std::string_view voter);
std::vector<CastVote> Voters(StoreCore& core, const BoardCell& poll,
                             std::optional<std::string_view> after, std::size_t count);

struct VoteCommand {
  static constexpr CommandInfo kInfo{5, CommandInfo::Subject::kEntries};

  static void Fields(auto& archive, auto& command) {
    archive.Text(command.voter, kMaxMemberBytes);
    archive.Signed(command.weight);
    archive.Require(std::in_range<int32_t>(command.weight));
  }
  Change Apply(CommandContext& context, const Operation& operation) const {
    return Poll(context.txn, context.Target(operation))
        .Cast(voter, operation.member, static_cast<int32_t>(weight));
  }

  std::string voter;
  int64_t weight = 0;
};

struct RetractCommand {
  static constexpr CommandInfo kInfo{6, CommandInfo::Subject::kEntries};

  static void Fields(auto& archive, auto& command) { archive.Text(command.voter, kMaxMemberBytes); }
  Change Apply(CommandContext& context, const Operation& operation) const {
    return Poll(context.txn, context.Target(operation)).Retract(voter, operation.member);
  }

  std::string voter;
};

struct NominateCommand {
  static constexpr CommandInfo kInfo{32, CommandInfo::Subject::kEntry};

  static Change Apply(CommandContext& context, const Operation& operation) {
    return Poll(context.txn, context.Target(operation)).Nominate(operation.member);
  }
};

}  // namespace ladder::detail
