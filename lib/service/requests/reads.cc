// The reads of a board: top, page, rank, around, screen and the rest.
#include <algorithm>

#include "service/requests/groups.h"

namespace ladder::service {
namespace {

Standings StandingsOf(const BoardView& board, std::vector<Standing> rows) {
  return {board, [rows = std::move(rows)](const auto& visit) {
            for (const Standing& row : rows) visit(row, {});
          }};
}

std::vector<Parameter> WithGroupFlags(std::vector<Parameter> parameters) {
  parameters.push_back(
      {"--group", {Type::kText}, "Only one group, such as country=NZ", "GROUPING=GROUP"});
  parameters.push_back(
      {"--groups", {}, "The groups of a rollup, in place of the members", "GROUPING"});
  return parameters;
}

std::vector<Parameter> WithViewFlags(std::vector<Parameter> parameters) {
  parameters = WithGroupFlags(std::move(parameters));
  parameters.push_back(ProfilesParameter());
  return parameters;
}

BoardView ChosenView(const Arguments& arguments, Context& context) {
  const std::string group = arguments.Text("--group");
  const std::size_t equals = group.find('=');
  if (arguments.Has("--group") && arguments.Has("--groups"))
    FailInvalid("give --group or --groups, and not both");
  if (arguments.Has("--group") && equals == std::string::npos) {
    FailInvalid("--group must be GROUPING=GROUP, such as country=NZ, not " + Quote(group));
  }
  BoardView board = Must(context.View(arguments.Text("BOARD")));
  if (arguments.Has("--profiles")) board = board.WithProfiles();
  if (arguments.Has("--groups")) board = board.Groups(arguments.Text("--groups"));
  if (arguments.Has("--group")) {
    board = board.InGroup(Unescape(Trim(group.substr(0, equals))),
                          Unescape(Trim(group.substr(equals + 1))));
  }
  // So that a grouping which the board lacks is refused before any heading is printed.
  if (arguments.Has("--group") || arguments.Has("--groups")) Must(board.Size());
  return board;
}

// Runs a read on the view that the flags choose, and says what its rows are.
template <Reply (*kRead)(const BoardView&, const Arguments&, Context&)>
Reply RunRead(const Arguments& arguments, Context& context) {
  Reply reply = kRead(ChosenView(arguments, context), arguments, context);
  if (auto* standings = reply.flat ? &*reply.flat : std::get_if<Standings>(&reply.value)) {
    if (standings->of == Standings::Of::kScan) standings->of = Standings::Of::kBoard;
    if (arguments.Has("--group") || arguments.Has("--groups"))
      standings->of = Standings::Of::kGroup;
    standings->with_profiles = arguments.Has("--profiles");
  }
  return reply;
}

Reply ReadTop(const BoardView& board, const Arguments& arguments, Context& context) {
  const uint64_t count = arguments.Get<uint64_t>("N").value_or(10);
  const uint64_t offset = arguments.Get<uint64_t>("--offset").value_or(0);
  return {Standings{board, [=, step = context.RowsPerRead(count)](const auto& visit) {
                      for (uint64_t done = 0; done < count; done += step) {
                        const auto rows =
                            Must(board.Page(offset + done, std::min(count - done, step)));
                        for (const Standing& row : rows) {
                          if (!visit(row, {})) return;
                        }
                        if (rows.size() < step) return;
                      }
                    }}};
}

Reply ReadRank(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  return StandingOf(board, arguments.Text("MEMBER"));
}

std::vector<Parameter> WithWindowFlags(std::vector<Parameter> parameters) {
  parameters.push_back({"--above", {Type::kCount}, "Rows above the member (default: 5)", "N"});
  parameters.push_back({"--below",
                        {Type::kCount},
                        "Rows below it (default: 5); at an edge the other side grows",
                        "N"});
  return parameters;
}

Window ReadWindow(const Arguments& arguments) {
  return {arguments.Get<uint64_t>("--above").value_or(Window().above),
          arguments.Get<uint64_t>("--below").value_or(Window().below)};
}

Datum StandingList(const BoardView& board, const std::vector<Standing>& rows) {
  return List(rows, [&](const Standing& row) { return StandingRecord(board.options(), row); });
}

Reply ReadPage(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  if (arguments.Has("--after") && arguments.Has("--before"))
    FailInvalid("give --after or --before, and not both");
  const uint64_t count = arguments.Get<uint64_t>("N").value_or(10);
  const CursorPage page =
      Must(arguments.Has("--before") ? board.PageBefore(Trim(arguments.Text("--before")), count)
                                     : board.PageAfter(Trim(arguments.Text("--after")), count));
  Reply reply = {Record({{"rows", StandingList(board, page.rows)},
                         {"previous", page.previous},
                         {"next", page.next},
                         {"has_previous", page.has_previous},
                         {"has_next", page.has_next}})};
  if (page.has_previous) reply.notes.push_back("for the rows above: --before " + page.previous);
  if (page.has_next) reply.notes.push_back("for the rows below: --after " + page.next);
  reply.flat = StandingsOf(board, page.rows);
  return reply;
}

Reply ReadScreen(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  LeaderboardScreen screen =
      Must(board.Screen(arguments.Text("MEMBER"), arguments.Get<uint64_t>("--top").value_or(10),
                        ReadWindow(arguments)));
  Reply reply = {
      Record({{"top", StandingList(board, screen.top)},
              {"me", screen.me ? StandingRecord(board.options(), *screen.me) : Datum(Datum::kNull)},
              {"around", StandingList(board, screen.around)},
              {"total", screen.total}})};
  const auto for_each = [screen = std::move(screen)](const auto& visit) {
    for (const Standing& row : screen.top) visit(row, {"top"});
    for (const Standing& row : screen.around) visit(row, {row == screen.me ? "me" : "around"});
  };
  reply.flat = Standings{board, for_each, {"part"}};
  return reply;
}

Reply ReadMemberCount(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  const uint64_t count = Must(board.CountInRange(ReadRange(arguments, board)));
  return {Record({{"count", count}}), std::to_string(count)};
}

Reply ReadRankOf(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  const uint64_t rank =
      Must(board.RankOfScore(Must(board.ParseScore(Trim(arguments.Text("SCORE"))))));
  return {Record({{"rank", rank}}), std::to_string(rank)};
}

Reply ReadAround(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  std::vector<Standing> rows = Must(board.Around(arguments.Text("MEMBER"), ReadWindow(arguments)));
  if (rows.empty()) return No(NotRanked(arguments.Text("MEMBER"), board.name()));
  return {StandingsOf(board, std::move(rows))};
}

Reply ReadAmong(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  return {Standings{board,
                    [rows = Must(board.Among(arguments.All("MEMBER")))](const auto& visit) {
                      for (const FriendStanding& row : rows) visit(row, {row.local_rank});
                    },
                    {"local_rank"}}};
}

Reply ReadLeague(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  std::vector<Standing> rows = Must(board.Cohort(arguments.Text("MEMBER")));
  if (rows.empty()) return No(NotRanked(arguments.Text("MEMBER"), board.name()));
  Standings standings = StandingsOf(board, std::move(rows));
  standings.of = Standings::Of::kCohort;
  return {std::move(standings)};
}

Reply ReadPercentile(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  const std::string member = arguments.Text("MEMBER");
  const std::optional<double> percentile = Must(board.Percentile(member));
  if (!percentile) return No(NotRanked(member, board.name()));
  const std::string text = FormatValue({.type = ColumnType::kDouble}, *percentile);
  return {Record({{"member", member}, {"percentile", Datum(Datum::kNumber, text)}}), text};
}

Reply ReadScoreAt(const BoardView& board, const Arguments& arguments, Context& /*context*/) {
  std::string text(Trim(arguments.Text("PERCENTILE")));
  if (text.ends_with('%')) text.pop_back();
  const Result<Value> percentile = ParseValue({.type = ColumnType::kDouble}, Trim(text));
  if (!percentile.ok()) FailInvalid("PERCENTILE: " + percentile.status().message());
  const std::optional<Score> score = Must(board.ScoreAtPercentile(percentile->AsDouble()));
  if (!score) return No(Quote(board.name()) + " has no members");
  return {Record({{"score", ScoreDatum(board.options().columns, *score)}}),
          board.FormatScore(*score)};
}

}  // namespace

std::string NotRanked(const std::string& member, const std::string& board) {
  return Quote(member) + " is not ranked on " + Quote(board);
}

Reply StandingOf(const BoardView& board, const std::string& member) {
  const std::optional<Standing> found = Must(board.Find(member));
  if (!found) return No(NotRanked(member, board.name()));
  Standings standings = StandingsOf(board, {*found});
  standings.single = true;
  return {std::move(standings)};
}

std::vector<Request> ReadRequests() {
  return {
      {"top",
       Role::kReader,
       Access::kRead,
       "Print the best members, or any page of a board",
       {"ladder top scores.db arena", "ladder top scores.db arena 20 --offset 500"},
       WithViewFlags({BoardParameter(),
                      {"N", {Type::kCount}, "How many rows (default: 10)"},
                      {"--offset", {Type::kCount}, "Rows to skip first", "K"}}),
       RunRead<ReadTop>},
      {"rank",
       Role::kReader,
       Access::kRead,
       "Print one member's standing",
       {"ladder rank scores.db arena ana --format json"},
       WithViewFlags({BoardParameter(), MemberParameter()}),
       RunRead<ReadRank>},
      {"around",
       Role::kReader,
       Access::kRead,
       "Print a member and its neighbours",
       {"ladder around scores.db arena ana --above 2 --below 2"},
       WithViewFlags(WithWindowFlags({BoardParameter(), MemberParameter()})),
       RunRead<ReadAround>},
      {"screen",
       Role::kReader,
       Access::kRead,
       "Print the top, a member and its neighbours, all from one state",
       {"ladder screen scores.db arena ana --top 3"},
       WithViewFlags(
           WithWindowFlags({BoardParameter(),
                            MemberParameter(),
                            {"--top", {Type::kCount}, "Rows of the top (default: 10)", "N"}})),
       RunRead<ReadScreen>},
      {"page",
       Role::kReader,
       Access::kRead,
       "Print rows from a cursor, which neither repeats nor skips while others write",
       {"ladder page scores.db arena 20"},
       WithViewFlags(
           {BoardParameter(),
            {"N", {Type::kCount}, "How many rows (default: 10)"},
            {"--after", {Type::kText}, "The cursor `next` of the page above", "CURSOR"},
            {"--before", {Type::kText}, "The cursor `previous` of the page below", "CURSOR"}}),
       RunRead<ReadPage>},
      {"count",
       Role::kReader,
       Access::kRead,
       "Print how many members a board has, or how many lie between two scores",
       {"ladder count scores.db arena --worst 1000"},
       WithGroupFlags(WithRangeFlags({BoardParameter()})),
       RunRead<ReadMemberCount>},
      {"rank-of",
       Role::kReader,
       Access::kRead,
       "Print the rank that a score would get",
       {"ladder rank-of scores.db arena 1000"},
       WithGroupFlags(
           {BoardParameter(), Required("SCORE", {Type::kText}, "With commas between its columns")}),
       RunRead<ReadRankOf>},
      {"among",
       Role::kReader,
       Access::kRead,
       "Rank a list of friends among themselves",
       {"ladder among scores.db arena ana bo cy"},
       WithViewFlags(
           {BoardParameter(),
            Required("MEMBER", {}, "The members' ids; unknown ones are left out", kAnyNumber)}),
       RunRead<ReadAmong>},
      {"league",
       Role::kReader,
       Access::kRead,
       "Print a member's cohort in a league, with the zones",
       {"ladder league scores.db cup ana"},
       {Required("BOARD", {}, "The league's name, or that of one of its seasons"),
        MemberParameter(), ProfilesParameter()},
       RunRead<ReadLeague>},
      {"percentile",
       Role::kReader,
       Access::kRead,
       "Print the percentage of members that are no better than one",
       {"ladder percentile scores.db arena ana"},
       WithGroupFlags({BoardParameter(), MemberParameter()}),
       RunRead<ReadPercentile>},
      {"score-at",
       Role::kReader,
       Access::kRead,
       "Print the score that it takes to reach a percentile",
       {"ladder score-at scores.db arena 99"},
       WithGroupFlags({BoardParameter(), Required("PERCENTILE", {Type::kText}, "From 0 to 100")}),
       RunRead<ReadScoreAt>},
  };
}

}  // namespace ladder::service
