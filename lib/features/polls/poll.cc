#include "features/polls/poll.h"

#include "board/board_writer.h"
#include "board/member_board_index.h"

namespace ladder::detail {

void RequirePoll(const BoardCell& board) {
  if (board.options.votes != Votes::kNone) return;
  Fail(Code::kInvalidArgument, "board " + Quote(board.name) + " is not a poll");
}

Poll::Poll(StoreTxn& txn, const BoardCell& board) : txn_(txn), board_(board), entries_(txn, board) {
  RequirePoll(board);
}

void Poll::BeginVote(std::string_view voter, std::string_view member) {
  txn_.RequireUnlocked(RecordKind::kBoard, board_.name);
  entries_.Require(BoardState::Writable::kFully);
  ValidateMember(voter);
  ValidateMember(member);
  txn_.Charge(OperationBytes(board_.options, member, voter.size()));
}

Change Poll::Cast(std::string_view voter, std::string_view member, int32_t weight) {
  BeginVote(voter, member);
  uint64_t alias = DecodeNumber(txn_.Record(OwnedKey(board_.id, kAliasOfMember, member)));
  if (alias == 0 && board_.options.fixed_ballot) {
    Fail(Code::kInvalidArgument, Quote(member) + " is not on the ballot of " + Quote(board_.name));
  }
  if (alias == 0) alias = NewAlias(member);
  const std::string key = VoteKey(board_.id, board_.options.votes, voter, alias);
  const std::optional<StoredVote> old = VoteAt(key);
  const StoredVote vote{alias, weight, !txn_.Hides(board_.options.voter_space, voter)};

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
  const uint64_t alias = DecodeNumber(txn_.Record(OwnedKey(board_.id, kAliasOfMember, member)));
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

Change Poll::Nominate(std::string_view member) {
  BeginVote({}, member);
  if (!txn_.HasRecord(OwnedKey(board_.id, kAliasOfMember, member))) NewAlias(member);
  return AddToTally(member, 0);
}

bool Poll::ApplyToVoter(IdWork& work) {
  std::vector<std::pair<std::string, StoredVote>> votes = VotesOf(work.id, work.cursor, work.units);
  const bool finished = votes.size() < work.units;
  work.units -= votes.size();
  if (votes.empty()) return finished;
  work.cursor = votes.back().first + '\0';
  if (work.action == IdWork::Action::kPurge || work.action == IdWork::Action::kErase) {
    for (const auto& [key, vote] : votes) {
      if (vote.counted && !entries_.is_frozen()) Count(vote, -1);
      txn_.SetRecord(key, std::nullopt);
    }
    NoteRecords(IdRole::kVoter, work.id, -static_cast<int64_t>(votes.size()));
    work.changed += votes.size();
    return finished;
  }
  const bool counted = work.action == IdWork::Action::kUnhide;
  for (auto& [key, vote] : votes) {
    if (std::exchange(vote.counted, counted) == counted) continue;
    Count(vote, counted ? 1 : -1);
    txn_.SetRecord(key, EncodeVote(vote));
    ++work.changed;
  }
  return finished;
}

void Poll::Forget(std::string_view member) {
  const std::string key = OwnedKey(board_.id, kAliasOfMember, member);
  const uint64_t alias = DecodeNumber(txn_.Record(key));
  if (alias == 0) return;
  txn_.SetRecord(key, std::nullopt);
  txn_.SetRecord(MemberOfAliasKey(board_.id, alias), std::nullopt);
  NoteRecords(IdRole::kMember, member, -1);
}

void Poll::DescribeVotes(std::string_view voter, std::vector<MemberReport::Vote>& votes) {
  for (const auto& [key, vote] : VotesOf(voter)) {
    const std::optional<std::string> member = txn_.Record(MemberOfAliasKey(board_.id, vote.alias));
    votes.push_back({board_.name, member.value_or(""), vote.weight, vote.counted && member});
  }
}

std::vector<std::pair<std::string, StoredVote>> Poll::VotesOf(std::string_view voter,
                                                              const std::string& from,
                                                              std::size_t most) {
  std::vector<std::pair<std::string, StoredVote>> votes;
  if (most == 0) return votes;
  KeyRange range = PrefixRange(VoterPrefix(board_.id, voter));
  range.begin = std::max(range.begin, from);
  txn_.ScanRecords(range, [&](std::string_view key, std::string_view value) {
    votes.emplace_back(key, DecodeVote(value));
    return votes.size() < most;
  });
  return votes;
}

std::optional<StoredVote> Poll::VoteAt(const std::string& key) {
  const std::optional<std::string> value = txn_.Record(key);
  return value ? std::optional(DecodeVote(*value)) : std::nullopt;
}

uint64_t Poll::NewAlias(std::string_view member) {
  const uint64_t alias = txn_.TakeArrivals(1);
  txn_.SetRecord(OwnedKey(board_.id, kAliasOfMember, member), EncodeNumber(alias));
  txn_.SetRecord(MemberOfAliasKey(board_.id, alias), member);
  NoteRecords(IdRole::kMember, member, 1);
  return alias;
}

Change Poll::AddToTally(std::string_view member, std::optional<int64_t> delta) {
  MemberSlot slot(board_.options.ties, member);
  entries_.Locate(slot);
  if (!delta) return entries_.Replace(slot, slot.value, std::nullopt, Cause::kVote);
  ScoreWords tally = EncodeScore(board_.options, *delta);
  if (slot.value) tally = AddScores(board_.options, slot.value->score, tally);
  return entries_.Replace(slot, entries_.Reaching(slot, tally), std::nullopt, Cause::kVote);
}

void Poll::Count(const StoredVote& vote, int64_t sign) {
  const std::optional<std::string> member = txn_.Record(MemberOfAliasKey(board_.id, vote.alias));
  if (member) AddToTally(*member, sign * vote.weight);
}

void Poll::NoteRecords(IdRole role, std::string_view id, int64_t added) {
  if (!txn_.PeekState(board_).listed) return;
  const bool stays = added > 0 || (role == IdRole::kVoter &&
                                   txn_.HasRecordIn(PrefixRange(VoterPrefix(board_.id, id))));
  SetListed(txn_, board_, role, id, stays);
  const std::string key = OwnedKey(board_.id, kListedRecords);
  const uint64_t weight = DecodeNumber(txn_.Record(key)) + added;
  txn_.SetCount(key, weight);
  if (UnlistIfLarge(txn_, board_, weight)) txn_.SetCount(key, 0);
}

}  // namespace ladder::detail
