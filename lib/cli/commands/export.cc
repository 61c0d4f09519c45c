// export: every standing of a board, or the commands that put them into Redis.
#include "cli/command.h"
#include "cli/redis/migration.h"
#include "cli/session.h"

namespace ladder::cli {
namespace {

service::Reply RunExport(const Arguments& arguments, Session& session) {
  const bool for_redis = arguments.Has("--redis");
  if (for_redis && arguments.Has("--format")) FailInvalid("give --redis or --format, not both");
  if (!for_redis && arguments.Has("--key")) FailInvalid("--key goes with --redis");
  const Board board =
      Must(service::OpenBoardOrSeason(session.OpenStore(), arguments.Text("BOARD")));
  if (for_redis) {
    ExportToRedis(board, arguments.Has("--key") ? arguments.Text("--key") : board.name(), session);
    return {};
  }
  const auto for_each = [board, &session](const service::Standings::Visit& visit) {
    // Rows that scroll by are progress enough, and a progress line would get mixed into them.
    const bool show_progress = !session.environment().out_is_terminal;
    bool interrupted = false;
    const Status scanned = board.Scan([&](const Standing& row) {
      if (show_progress && row.position % 4096 == 0) {
        interrupted = !session.ShowProgress({"exporting", row.position, row.total});
      }
      return visit(row, {}) && !interrupted;
    });
    if (interrupted) throw Failure{Interrupted()};
    if (session.out().good()) Must(scanned);
  };
  return {service::Standings{board, for_each}};
}

}  // namespace

Request ExportCommand() {
  return {"export",
          service::Role::kReader,
          Access::kRead,
          "Print every standing of a board",
          {"ladder export scores.db arena > arena.csv",
           "ladder export scores.db arena --redis | redis-cli --pipe"},
          {service::BoardParameter(),
           Flag("--redis", "Write ZADD commands, for redis-cli --pipe"),
           {"--key", {}, "The sorted set that they add to (default: BOARD)", "KEY"}},
          WithSession<RunExport>,
          service::Scope::kLocal};
}

}  // namespace ladder::cli
