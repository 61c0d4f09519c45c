#include "features/polls/poll.h"

#include "board/board_writer.h"
#include "board/member_board_index.h"

namespace ladder::detail {

Poll::Poll(WriteTxn& txn, const BoardCell& board) : txn_(txn), board_(board), entries_(txn, board) {
  if (board.options.votes == Votes::kNone) {
    Fail(Code::kInvalidArgument, "board " + Quote(board.name) + " is not a poll");
  }
}

void Poll::BeginVote(std::string_view voter, std::string_view member) {
  txn_.RequireNotRebuilding(board_.name);
  entries_.RequireNotPast(SeasonState::kGrace);
  ValidateMember(voter);
  ValidateMember(member);
  txn_.Charge(OperationBytes(board_.options, member, voter.size()));
}

Change Poll::Cast(std::string_view voter, std::string_view member, int32_t weight) {
  BeginVote(voter, member);
  uint64_t alias = DecodeNumber(txn_.Record(OwnedKey(board_.id, Owned::kAliasOfMember, member)));
  if (alias == 0) alias = NewAlias(member);
  const std::string key = VoteKey(board_.id, board_.options.votes, voter, alias);
  const std::optional<StoredVote> old = VoteAt(key);
  const StoredVote vote{alias, weight, !txn_.IsBanned(board_.options.voter_space, voter)};

  const bool moves = old && old->alias != alias;
  if (moves && old->counted) Count(*old, -1);
  // In one step, so that a vote that stays the same keeps the member's place among ties.
  const int64_t delta = int64_t{weight} - (old && !moves ? old->weight : 0);
  Change change = AddToTally(member, vote.counted ? std::optional(delta) : std::nullopt);
  change.outcome = old ? Outcome::kUpdated : Outcome::kInserted;
  if (old == vote) {
    change.outcome = Outcome::kUnchanged;
    return change;
  }
  txn_.SetRecord(key, EncodeVote(vote));
  if (!old) NoteRecords(IdRole::kVoter, voter, 1);
  return change;
}

Change Poll::Retract(std::string_view voter, std::string_view member) {
  BeginVote(voter, member);
  const uint64_t alias =
      DecodeNumber(txn_.Record(OwnedKey(board_.id, Owned::kAliasOfMember, member)));
  const std::string key = VoteKey(board_.id, board_.options.votes, voter, alias);
  const std::optional<StoredVote> vote = VoteAt(key);
  const bool found = vote && vote->alias == alias;
  Change change = AddToTally(
      member, found && vote->counted ? std::optional(-int64_t{vote->weight}) : std::nullopt);
  change.outcome = found ? Outcome::kRemoved : Outcome::kSkipped;
  if (found) {
    txn_.SetRecord(key, std::nullopt);
    NoteRecords(IdRole::kVoter, voter, -1);
  }
  return change;
}

uint64_t Poll::SetCounted(std::string_view voter, bool counted) {
  uint64_t changed = 0;
  for (auto& [key, vote] : VotesOf(voter)) {
    if (std::exchange(vote.counted, counted) == counted) continue;
    Count(vote, counted ? 1 : -1);
    txn_.SetRecord(key, EncodeVote(vote));
    ++changed;
  }
  return changed;
}

uint64_t Poll::Purge(std::string_view voter) {
  const std::vector<std::pair<std::string, StoredVote>> votes = VotesOf(voter);
  for (const auto& [key, vote] : votes) {
    if (vote.counted && !entries_.is_sealed()) Count(vote, -1);
    txn_.SetRecord(key, std::nullopt);
  }
  if (!votes.empty()) NoteRecords(IdRole::kVoter, voter, -static_cast<int64_t>(votes.size()));
  return votes.size();
}

bool Poll::Forget(std::string_view member) {
  const std::string key = OwnedKey(board_.id, Owned::kAliasOfMember, member);
  const uint64_t alias = DecodeNumber(txn_.Record(key));
  if (alias == 0) return false;
  txn_.SetRecord(key, std::nullopt);
  txn_.SetRecord(MemberOfAliasKey(board_.id, alias), std::nullopt);
  NoteRecords(IdRole::kMember, member, -1);
  return true;
}

void Poll::DescribeVotes(std::string_view voter, std::vector<MemberReport::Vote>& votes) {
  for (const auto& [key, vote] : VotesOf(voter)) {
    const std::optional<std::string> member = txn_.Record(MemberOfAliasKey(board_.id, vote.alias));
    votes.push_back({board_.name, member.value_or(""), vote.weight, vote.counted && member});
  }
}

std::vector<std::pair<std::string, StoredVote>> Poll::VotesOf(std::string_view voter) {
  std::vector<std::pair<std::string, StoredVote>> votes;
  txn_.ScanRecords(PrefixRange(VoterPrefix(board_.id, voter)),
                   [&](std::string_view key, std::string_view value) {
                     votes.emplace_back(key, DecodeVote(value));
                     return true;
                   });
  return votes;
}

std::optional<StoredVote> Poll::VoteAt(const std::string& key) {
  const std::optional<std::string> value = txn_.Record(key);
  return value ? std::optional(DecodeVote(*value)) : std::nullopt;
}

uint64_t Poll::NewAlias(std::string_view member) {
  const uint64_t alias = txn_.TakeArrivals(1);
  txn_.SetRecord(OwnedKey(board_.id, Owned::kAliasOfMember, member), EncodeNumber(alias));
  txn_.SetRecord(MemberOfAliasKey(board_.id, alias), member);
  NoteRecords(IdRole::kMember, member, 1);
  return alias;
}

Change Poll::AddToTally(std::string_view member, std::optional<int64_t> delta) {
  MemberSlot slot(board_.options.ties, member);
  entries_.Locate(slot);
  if (!delta) return entries_.Replace(slot, slot.value, std::nullopt);
  ScoreWords tally = EncodeScore(board_.options, *delta);
  if (slot.value) tally = AddScores(board_.options, slot.value->score, tally);
  return entries_.Replace(slot, entries_.Reaching(slot, tally), std::nullopt);
}

void Poll::Count(const StoredVote& vote, int64_t sign) {
  const std::optional<std::string> member = txn_.Record(MemberOfAliasKey(board_.id, vote.alias));
  if (member) AddToTally(*member, sign * vote.weight);
}

void Poll::NoteRecords(IdRole role, std::string_view id, int64_t added) {
  if (!txn_.StateOf(board_).listed) return;
  const bool stays = added > 0 || (role == IdRole::kVoter &&
                                   txn_.HasRecordIn(PrefixRange(VoterPrefix(board_.id, id))));
  SetListed(txn_, board_, role, id, stays);
  const std::string key = OwnedKey(board_.id, Owned::kRosterWeight);
  const uint64_t weight = DecodeNumber(txn_.Record(key)) + added;
  txn_.SetCount(key, weight);
  UnlistIfLarge(txn_, board_, weight);
}

Change RemoveMember(WriteTxn& txn, const BoardCell& board, std::string_view member,
                    const RemoveOptions& options) {
  const Change change = BoardWriter(txn, board).Remove(member, options);
  if (board.options.votes != Votes::kNone) Poll(txn, board).Forget(member);
  return change;
}

}  // namespace ladder::detail
