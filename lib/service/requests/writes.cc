// submit, correct, set-metadata, remove and remove-range.
#include <unordered_set>

#include "service/requests/groups.h"

namespace ladder::service {
namespace {

Board NamedBoard(const Arguments& arguments, Context& context) {
  return Must(OpenBoardOrSeason(context.OpenStore(), arguments.Text("BOARD")));
}

Score ReadScore(const std::vector<std::string>& texts, const std::vector<Column>& columns) {
  if (texts.size() != columns.size()) {
    FailInvalid("the board has " + Counted(columns.size(), "score column") + ", but got " +
                Counted(texts.size(), "value"));
  }
  Score score;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Result<Value> value = ParseValue(columns[i], Trim(texts[i]));
    if (!value.ok()) {
      FailInvalid("column " + Quote(columns[i].name) + ": " + value.status().message());
    }
    score.Append(*value);
  }
  return score;
}

Reply RunSubmit(const Arguments& arguments, Context& context) {
  const Board board = NamedBoard(arguments, context);
  const std::string member = arguments.Text("MEMBER");
  Batch batch;
  SubmitOptions options = {.op = arguments.Get<Op>("--op"),
                           .when = arguments.Get<When>("--when").value_or(When::kAlways)};
  if (arguments.Has("--metadata")) options.metadata = arguments.Text("--metadata");
  batch.Submit(arguments.Text("BOARD"), member,
               ReadScore(arguments.All("VALUE"), board.options().columns), options);
  const Change change = WriteOne(batch, arguments, context);
  // A series may have gone on to its next season.
  return NoteDuplicate(change, StandingOf(NamedBoard(arguments, context), member));
}

Reply RunCorrect(const Arguments& arguments, Context& context) {
  const Board board = NamedBoard(arguments, context);
  const std::string member = arguments.Text("MEMBER");
  Batch batch;
  batch.Submit(board.name(), member, ReadScore(arguments.All("VALUE"), board.options().columns),
               Op::kSet);
  const Change change = WriteOne(batch, arguments, context);
  return NoteDuplicate(change, StandingOf(board, member));
}

Reply RunSetMetadata(const Arguments& arguments, Context& context) {
  Batch batch;
  batch.SetMetadata(arguments.Text("BOARD"), arguments.Text("MEMBER"), arguments.Text("METADATA"));
  const Change change = WriteOne(batch, arguments, context);
  return NoteDuplicate(change,
                       StandingOf(NamedBoard(arguments, context), arguments.Text("MEMBER")));
}

Reply Removed(const Board& board, uint64_t count) {
  return {Record({{"board", board.name()}, {"removed", count}}),
          "Removed " + Counted(count, "member") + " from " + Quote(board.name()) + '.'};
}

Reply RunRemove(const Arguments& arguments, Context& context) {
  const Board board = NamedBoard(arguments, context);
  std::vector<std::string> members;
  std::unordered_set<std::string> seen;
  Batch batch;
  for (const std::string& member : arguments.All("MEMBER")) {
    if (!seen.insert(member).second) continue;
    members.push_back(member);
    batch.Remove(board.name(), member);
  }
  const std::vector<Change> changes = context.Write(batch, {});
  std::vector<std::string> missing;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (changes[i].outcome == Outcome::kRemoved) continue;
    missing.push_back(NotRanked(members[i], arguments.Text("BOARD")));
  }
  Reply reply = Removed(board, members.size() - missing.size());
  if (!missing.empty()) reply.verdict = Verdict::kNo;
  reply.notes = std::move(missing);
  return reply;
}

Reply RunRemoveRange(const Arguments& arguments, Context& context) {
  const bool by_score = arguments.Has("--best") || arguments.Has("--worst");
  if (by_score == (arguments.Has("--first") || arguments.Has("--last"))) {
    FailInvalid("give either positions, with --first or --last, or scores, with --best or --worst");
  }
  const Board board = NamedBoard(arguments, context);
  Batch batch;
  if (by_score) {
    batch.RemoveInRange(board.name(), ReadRange(arguments, board));
  } else {
    batch.RemovePositions(board.name(), arguments.Get<int64_t>("--first").value_or(1),
                          arguments.Get<int64_t>("--last").value_or(-1));
  }
  return Removed(board, context.Write(batch, {}).front().count);
}

}  // namespace

std::vector<Parameter> WithRangeFlags(std::vector<Parameter> parameters) {
  parameters.push_back({"--best",
                        {Type::kText},
                        "The best score of the range, with commas between its columns",
                        "SCORE"});
  parameters.push_back({"--worst", {Type::kText}, "The worst score of the range", "SCORE"});
  return parameters;
}

ScoreRange ReadRange(const Arguments& arguments, const BoardView& board) {
  ScoreRange range;
  for (const auto& [flag, end] : {std::pair("--best", &range.best), {"--worst", &range.worst}}) {
    if (!arguments.Has(flag)) continue;
    const Result<Score> score = board.ParseScore(Trim(arguments.Text(flag)));
    if (!score.ok()) FailInvalid(std::string(flag) + ": " + score.status().message());
    *end = *score;
  }
  return range;
}

std::vector<Request> WriteRequests() {
  return {
      {"submit",
       Role::kWriter,
       Access::kBatch,
       "Write one score and print the member's standing",
       {"ladder submit scores.db arena ana 1200", "ladder submit scores.db arena ana -15 --op add"},
       WithRequestId({BoardParameter(),
                      MemberParameter(),
                      Required("VALUE", {Type::kText},
                               "One for each column, such as 1200, 12.5 or 1:27.452", kAnyNumber),
                      OpParameter("set, best or add (default: the board's own)"),
                      {"--when", OneOf({"always", "if-new", "if-present"}),
                       "always (default), if-new or if-present", "WHEN"},
                      {"--metadata", {}, "Up to 64 KiB to keep with the score", "BYTES"}}),
       RunSubmit},
      {"correct",
       Role::kModerator,
       Access::kBatch,
       "Set a member's score, whatever the board's operator, and note it in the audit trail",
       {"ladder correct scores.db arena ana 1200 --reason refund"},
       WithRequestId({BoardParameter(), MemberParameter(),
                      Required("VALUE", {Type::kText}, "One for each column", kAnyNumber)}),
       RunCorrect},
      {"set-metadata",
       Role::kWriter,
       Access::kBatch,
       "Replace a member's metadata, and keep its score",
       {"ladder set-metadata scores.db arena ana replay-17"},
       WithRequestId({BoardParameter(), MemberParameter(),
                      Required("METADATA", {}, "Up to 64 KiB; an empty one removes it")}),
       RunSetMetadata},
      {"remove",
       Role::kModerator,
       Access::kBatch,
       "Take members off a board",
       {"ladder remove scores.db arena ana bo"},
       {BoardParameter(), Required("MEMBER", {}, "The members' ids", kAnyNumber)},
       RunRemove},
      {"remove-range",
       Role::kAdmin,
       Access::kBatch,
       "Take all members between two positions or two scores off a board",
       {"ladder remove-range scores.db arena --first 1001",
        "ladder remove-range scores.db arena --worst 1000000"},
       WithRangeFlags({BoardParameter(),
                       {"--first",
                        {Type::kInteger},
                        "The first position to go; -1 is the board's last (default: 1)",
                        "N"},
                       {"--last", {Type::kInteger}, "The last position to go (default: -1)", "N"}}),
       RunRemoveRange},
  };
}

}  // namespace ladder::service
