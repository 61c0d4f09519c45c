#include "features/polls/polls.h"

#include "board/catalog.h"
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

// Of up to `voters` voters. While a job changes the poll, it reads the poll as it was before.
std::vector<CastVote> CountedVotes(StoreCore& core, const BoardCell& poll, const KeyRange& keys,
                                   std::size_t voters) {
  RequirePoll(poll);
  core.Read(poll, [&](View& view) { return RequireExists(poll, poll.TreesIn(view)).entries; });
  const std::size_t prefix_bytes = OwnedKey(poll.id, kVoteRecord).size();
  while (true) {
    std::vector<CastVote> votes;
    std::size_t left = voters;
    const auto add = [&](std::string_view key, std::string_view value) {
      const std::string_view voter = VoterOf(key.substr(prefix_bytes));
      const StoredVote vote = DecodeVote(value);
      const std::optional<std::string> member = core.Read(poll, [&](View& view) {
        return std::optional<std::string>(view.Record(MemberOfAliasKey(poll.id, vote.alias)));
      });
      const auto is_hidden = [&](View& view) {
        return core.features().HidesIn(view, poll.options.id_space, *member);
      };
      if (!vote.counted || !member || core.Read(poll, is_hidden)) return true;
      if ((votes.empty() || votes.back().voter != voter) && left-- == 0) return false;
      if (votes.size() == kMaxRows)
        Fail(Code::kInvalidArgument,
             "one read covers at most " + std::to_string(kMaxRows) + " votes");
      votes.push_back({std::string(voter), *member, vote.weight});
      return true;
    };
    const uint64_t jobs = core.fence().times_lowered();
    if (const auto before = core.fence().Around(poll.id)) {
      for (Scanner scan = before->snapshot.Scan(Family::kRecords, keys);
           scan.Valid() && add(scan.key(), scan.value());)
        scan.Next();
      return votes;
    }
    core.reader().ScanRecords(keys, add);
    if (!core.fence().Around(poll.id) && core.fence().times_lowered() == jobs) return votes;
  }
}

}  // namespace

std::vector<CastVote> VotesOf(StoreCore& core, const BoardCell& poll, std::string_view voter) {
  ValidateMember(voter);
  return CountedVotes(core, poll, PrefixRange(VoterPrefix(poll.id, voter)), 1);
}

std::vector<CastVote> Voters(StoreCore& core, const BoardCell& poll,
                             std::optional<std::string_view> after, std::size_t count) {
  KeyRange keys = PrefixRange(OwnedKey(poll.id, kVoteRecord));
  if (after) keys.begin = PrefixRange(VoterPrefix(poll.id, *after)).end;
  return CountedVotes(core, poll, keys, count);
}

void Polls::Configure(const BoardRecord& board, BoardState& state) const {
  if (IsPoll(board.options)) state.computed_scores = "is a poll: only votes change its tallies";
}

bool Polls::Listens(const BoardState& /*state*/, const BoardOptions& options) const {
  return IsPoll(options);
}

void Polls::OnEntryChanged(StoreTxn& txn, const EntryEvent& event) {
  if (!event.after) Poll(txn, event.board).Forget(event.member);
}

void Polls::OnBoardChanging(StoreTxn& txn, const BoardEvent& event) {
  if (event.kind != BoardEvent::Kind::kUnlist || !IsPoll(event.board.options)) return;
  txn.SetCount(OwnedKey(event.board.id, kListedRecords), 0);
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
