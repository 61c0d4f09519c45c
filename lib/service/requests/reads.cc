// top, rank, around and among.
#include <algorithm>

#include "service/requests/groups.h"

namespace ladder::service {
namespace {

Standings StandingsOf(const BoardView& board, std::vector<Standing> rows) {
  return {board, [rows = std::move(rows)](const auto& visit) {
            for (const Standing& row : rows) visit(row, {});
          }};
}

Reply RunTop(const Arguments& arguments, Context& context) {
  const uint64_t count = arguments.Get<uint64_t>("N").value_or(10);
  const uint64_t offset = arguments.Get<uint64_t>("--offset").value_or(0);
  const BoardView board = Must(context.View(arguments.Text("BOARD")));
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

Reply RunRank(const Arguments& arguments, Context& context) {
  return StandingOf(Must(context.View(arguments.Text("BOARD"))), arguments.Text("MEMBER"));
}

Reply RunAround(const Arguments& arguments, Context& context) {
  const Window window = {arguments.Get<uint64_t>("--above").value_or(Window().above),
                         arguments.Get<uint64_t>("--below").value_or(Window().below)};
  const BoardView board = Must(context.View(arguments.Text("BOARD")));
  std::vector<Standing> rows = Must(board.Around(arguments.Text("MEMBER"), window));
  if (rows.empty()) return No(NotRanked(arguments.Text("MEMBER"), board.name()));
  return {StandingsOf(board, std::move(rows))};
}

Reply RunAmong(const Arguments& arguments, Context& context) {
  const BoardView board = Must(context.View(arguments.Text("BOARD")));
  return {Standings{board,
                    [rows = Must(board.Among(arguments.All("MEMBER")))](const auto& visit) {
                      for (const FriendStanding& row : rows) visit(row, {row.local_rank});
                    },
                    {"local_rank"}}};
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
       {BoardParameter(),
        {"N", {Type::kCount}, "How many rows (default: 10)"},
        {"--offset", {Type::kCount}, "Rows to skip first", "K"}},
       RunTop},
      {"rank",
       Role::kReader,
       Access::kRead,
       "Print one member's standing",
       {"ladder rank scores.db arena ana --format json"},
       {BoardParameter(), MemberParameter()},
       RunRank},
      {"around",
       Role::kReader,
       Access::kRead,
       "Print a member and its neighbours",
       {"ladder around scores.db arena ana --above 2 --below 2"},
       {BoardParameter(),
        MemberParameter(),
        {"--above", {Type::kCount}, "Rows above the member (default: 5)", "N"},
        {"--below",
         {Type::kCount},
         "Rows below it (default: 5); at an edge the other side grows",
         "N"}},
       RunAround},
      {"among",
       Role::kReader,
       Access::kRead,
       "Rank a list of friends among themselves",
       {"ladder among scores.db arena ana bo cy"},
       {BoardParameter(),
        Required("MEMBER", {}, "The members' ids; unknown ones are left out", kAnyNumber)},
       RunAmong},
  };
}

}  // namespace ladder::service
