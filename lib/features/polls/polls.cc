#include "features/polls/polls.h"

#include "features/polls/recount.h"

namespace ladder::detail {

namespace {

bool IsPoll(const BoardOptions& options) { return options.votes != Votes::kNone; }

// Only erasure reaches the votes of a frozen poll.
bool Reaches(const IdWork& work, StoreTxn& txn, const BoardCell& board) {
  return IsPoll(board.options) && board.options.voter_space == work.space &&
         (work.action == IdWork::Action::kErase ||
          txn.PeekState(board).writable != BoardState::Writable::kNot);
}

}  // namespace

void Polls::Configure(const BoardRecord& board, BoardState& state) const {
  if (IsPoll(board.options)) state.computed_scores = "is a poll: only votes change its tallies";
}

bool Polls::Listens(const BoardState& /*state*/, const BoardOptions& options) const {
  return IsPoll(options);
}

void Polls::OnEntryChanged(StoreTxn& txn, const EntryEvent& event) {
  if (!event.after) Poll(txn, event.board).Forget(event.member);
}

// A poll knows a member by its alias, which can be there before any vote for it counts.
void Polls::ListIds(StoreTxn& txn, const BoardRecord& board, const IdVisitor& visit) {
  if (!IsPoll(board.options)) return;
  for (const IdRole role : {IdRole::kMember, IdRole::kVoter}) {
    const std::string prefix =
        OwnedKey(board.id, role == IdRole::kVoter ? kVoteRecord : kAliasOfMember);
    txn.ScanRecords(PrefixRange(prefix), [&](std::string_view key, std::string_view /*value*/) {
      key.remove_prefix(prefix.size());
      visit(role, role == IdRole::kVoter ? VoterOf(key) : key);
      return true;
    });
  }
}

bool Polls::KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) {
  return IsPoll(board.options) && txn.HasRecord(OwnedKey(board.id, kAliasOfMember, member));
}

bool Polls::HoldsRecordsOf(StoreTxn& txn, const BoardCell& board, const IdWork& work) {
  return Reaches(work, txn, board) && txn.HasRecordIn(PrefixRange(VoterPrefix(board.id, work.id)));
}

bool Polls::ApplyToId(StoreTxn& txn, const BoardCell& board, IdWork& work) {
  return !Reaches(work, txn, board) || Poll(txn, board).ApplyToVoter(work);
}

void Polls::DescribeId(StoreTxn& txn, const BoardCell& board, std::string_view space,
                       std::string_view id, MemberReport& report) {
  if (IsPoll(board.options) && board.options.voter_space == space)
    Poll(txn, board).DescribeVotes(id, report.votes);
}

void Polls::VerifyBoard(const BoardAudit& audit) const {
  if (IsPoll(audit.board.options)) Recount(audit);
}

}  // namespace ladder::detail
