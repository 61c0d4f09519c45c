// vote cast, retract and purge.
#include <string>
#include <utility>
#include <vector>

#include "cli/board_flags.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

std::string VoteWord(Outcome outcome) {
  switch (outcome) {
    case Outcome::kInserted:
      return "cast";
    case Outcome::kUpdated:
      return "changed";
    case Outcome::kRemoved:
      return "retracted";
    default:
      return "unchanged";
  }
}

Result<Exit> WriteVote(const Arguments& arguments, Session& session, const Batch& batch) {
  const Result<Change> change = session.Write(batch, arguments);
  if (!change.ok()) return change.status();
  const std::string member = arguments.Id("MEMBER");
  if (change->outcome == Outcome::kSkipped) {
    session.Note(Quote(arguments.Id("VOTER")) + " has no vote for " + Quote(member));
    return Exit::kNo;
  }
  const std::string tally = std::to_string(change->new_score.value_or(0)[0].AsInt());
  const std::string word = VoteWord(change->outcome);
  WriteOutcome(session.out(), session.format(),
               "The vote is " + word + ". " + Quote(member) + " has a tally of " + tally + '.',
               {{"vote"}, {"member"}, {"tally", Field::kLiteral}}, {word, member, tally});
  return Exit::kDone;
}

Result<Exit> RunVoteCast(const Arguments& arguments, Session& session) {
  const Result<int64_t> weight = arguments.Integer("--weight", 1);
  if (!weight.ok()) return weight.status();
  if (!std::in_range<int32_t>(*weight)) return Invalid("--weight must fit in 32 bits");
  Batch batch;
  batch.Vote(arguments.Id("BOARD"), arguments.Id("VOTER"), arguments.Id("MEMBER"),
             {static_cast<int32_t>(*weight)});
  return WriteVote(arguments, session, batch);
}

Result<Exit> RunVoteRetract(const Arguments& arguments, Session& session) {
  Batch batch;
  batch.Retract(arguments.Id("BOARD"), arguments.Id("VOTER"), arguments.Id("MEMBER"));
  return WriteVote(arguments, session, batch);
}

Result<Exit> RunVotePurge(const Arguments& arguments, Session& session) {
  const std::string voter = arguments.Id("VOTER");
  Batch batch;
  batch.PurgeVotes(voter, ReadIdSpace(arguments));
  const Result<Change> change = session.Write(batch, arguments);
  if (!change.ok()) return change.status();
  WriteOutcome(session.out(), session.format(),
               "Retracted " + Counted(change->count, "vote") + " of " + Quote(voter) + '.',
               {{"voter"}, {"retracted", Field::kLiteral}}, {voter, std::to_string(change->count)});
  return Exit::kDone;
}

}  // namespace

std::vector<Command> VoteCommands() {
  const Parameter voter = {"VOTER", "The voter's id"};
  const Parameter member = {"MEMBER", "The id of what the vote is for"};
  return {
      {"vote",
       "Cast and retract votes in a poll, a board made with --votes",
       {"ladder vote cast scores.db chart ana song-7"},
       {}},
      {"vote cast",
       "Cast a vote, in place of the voter's earlier one",
       {"ladder vote cast scores.db chart ana song-7",
        "ladder vote cast scores.db chart bo song-7 --weight -1"},
       {BoardParameter(),
        voter,
        member,
        {"--weight", "What it adds to the tally (default: 1)", Count::kOptional, "N"},
        RequestIdParameter(),
        KeepRequestParameter()},
       RunVoteCast},
      {"vote retract",
       "Take a vote back",
       {"ladder vote retract scores.db chart ana song-7"},
       {BoardParameter(), voter, member, RequestIdParameter(), KeepRequestParameter()},
       RunVoteRetract},
      {"vote purge",
       "Take back all of a voter's votes, except in sealed seasons",
       {"ladder vote purge scores.db bot-13"},
       {voter, IdSpaceParameter()},
       RunVotePurge},
  };
}

}  // namespace ladder::cli
