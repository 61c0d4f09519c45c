// vote cast, retract, nominate, voters and purge.
#include <algorithm>

#include "service/requests/groups.h"

namespace ladder::service {
namespace {

std::string VoteWord(Outcome outcome) {
  if (outcome == Outcome::kInserted) return "cast";
  if (outcome == Outcome::kUpdated) return "changed";
  return outcome == Outcome::kRemoved ? "retracted" : "unchanged";
}

Reply WriteVote(const Batch& batch, const Arguments& arguments, Context& context) {
  const Change change = WriteOne(batch, arguments, context);
  const std::string member = arguments.Text("MEMBER");
  if (change.outcome == Outcome::kSkipped) {
    return NoteDuplicate(change,
                         No(Quote(arguments.Text("VOTER")) + " has no vote for " + Quote(member)));
  }
  Datum tally = change.new_score.value_or(0)[0].AsInt();
  tally.is_tally = true;
  const std::string word = VoteWord(change.outcome);
  return NoteDuplicate(change, {Record({{"vote", word}, {"member", member}, {"tally", tally}}),
                                "The vote is " + word + ". " + Quote(member) + " has a tally of " +
                                    tally.ToText() + '.'});
}

Reply RunVoteCast(const Arguments& arguments, Context& context) {
  Batch batch;
  batch.Vote(arguments.Text("BOARD"), arguments.Text("VOTER"), arguments.Text("MEMBER"),
             {arguments.Get<int32_t>("--weight").value_or(1)});
  return WriteVote(batch, arguments, context);
}

Reply RunVoteRetract(const Arguments& arguments, Context& context) {
  Batch batch;
  batch.Retract(arguments.Text("BOARD"), arguments.Text("VOTER"), arguments.Text("MEMBER"));
  return WriteVote(batch, arguments, context);
}

Reply RunVoteNominate(const Arguments& arguments, Context& context) {
  Batch batch;
  for (const std::string& member : arguments.All("MEMBER"))
    batch.Nominate(arguments.Text("BOARD"), member);
  const auto added =
      std::ranges::count(context.Write(batch, {}), Outcome::kInserted, &Change::outcome);
  return {Record({{"nominated", added}}),
          "Put " + Counted(added, "new member") + " on the ballot."};
}

Reply RunVoteVoters(const Arguments& arguments, Context& context) {
  const Board poll = Must(OpenBoardOrSeason(context.OpenStore(), arguments.Text("BOARD")));
  const std::string after = arguments.Text("--after");
  const std::vector<CastVote> votes =
      Must(arguments.Has("--voter")
               ? poll.VotesOf(arguments.Text("--voter"))
               : poll.Voters(arguments.Has("--after") ? std::optional<std::string_view>(after)
                                                      : std::nullopt,
                             arguments.Get<uint64_t>("--count").value_or(1000)));
  std::vector<Row> rows;
  rows.reserve(votes.size());
  for (const CastVote& vote : votes) rows.push_back({vote.voter, vote.member, vote.weight});
  return {TableOf({"voter", "member", "weight"}, std::move(rows))};
}

void AddVotePurge(const Arguments& arguments, Batch& batch) {
  batch.PurgeVotes(arguments.Text("VOTER"), ReadIdSpace(arguments));
}

Reply RunVotePurge(const Arguments& arguments, Context& context) {
  Batch batch;
  AddVotePurge(arguments, batch);
  const uint64_t count = WriteOne(batch, arguments, context).count;
  const std::string voter = arguments.Text("VOTER");
  return {Record({{"voter", voter}, {"retracted", count}}),
          "Retracted " + Counted(count, "vote") + " of " + Quote(voter) + '.'};
}

}  // namespace

std::vector<Request> VoteRequests() {
  const Parameter voter = Required("VOTER", {}, "The voter's id");
  const Parameter member = Required("MEMBER", {}, "The id of what the vote is for");
  return {
      {"vote",
       Role::kWriter,
       Access::kBatch,
       "Cast and retract votes in a poll, a board made with --votes",
       {"ladder vote cast scores.db chart ana song-7"}},
      {"vote cast",
       Role::kWriter,
       Access::kBatch,
       "Cast a vote, in place of the voter's earlier one",
       {"ladder vote cast scores.db chart ana song-7",
        "ladder vote cast scores.db chart bo song-7 --weight -1"},
       WithRequestId({BoardParameter(),
                      voter,
                      member,
                      {"--weight",
                       {Type::kInteger, INT32_MIN, INT32_MAX},
                       "What it adds to the tally (default: 1)",
                       "N"}}),
       RunVoteCast},
      {"vote retract",
       Role::kWriter,
       Access::kBatch,
       "Take a vote back",
       {"ladder vote retract scores.db chart ana song-7"},
       WithRequestId({BoardParameter(), voter, member}),
       RunVoteRetract},
      {"vote nominate",
       Role::kAdmin,
       Access::kBatch,
       "Put members on a poll's ballot, with no votes",
       {"ladder vote nominate scores.db chart song-7 song-8"},
       {BoardParameter(), Required("MEMBER", {}, "Their ids", kAnyNumber)},
       RunVoteNominate},
      {"vote voters",
       Role::kModerator,
       Access::kRead,
       "List a poll's voters with their votes, or one voter's",
       {"ladder vote voters scores.db chart", "ladder vote voters scores.db chart --voter ana"},
       {BoardParameter(),
        {"--voter", {}, "Only this voter", "VOTER"},
        {"--after", {}, "The last voter of the page before", "VOTER"},
        {"--count", {Type::kCount, 1, kMaxRows}, "How many voters (default: 1000)", "N"}},
       RunVoteVoters},
      {"vote purge",
       Role::kModerator,
       Access::kBatch,
       "Take back all of a voter's votes, except in sealed seasons",
       {"ladder vote purge scores.db bot-13"},
       {voter, IdSpaceParameter()},
       RunVotePurge,
       Scope::kAnywhere,
       AddVotePurge},
  };
}

}  // namespace ladder::service
