#include "cli/redis/migration.h"

#include <utility>

#include "cli/redis/source.h"
#include "cli/text.h"
#include "service/number.h"

namespace ladder::cli {
namespace {

// ZREVRANK's order for a high-first board, and ZRANK's for a low-first one.
Ties RedisTies(const Column& column) {
  return column.order == Order::kHighFirst ? Ties::kIdDesc : Ties::kId;
}

// In Redis, a time is a number of seconds.
Column AsNumber(const Column& column) {
  if (column.type != ColumnType::kTime) return column;
  return {.type = ColumnType::kDecimal, .decimals = 3};
}

// The value that is meant by the double which `text` spells, if the column holds it exactly.
Result<Value> ThroughDouble(const Column& column, std::string_view text) {
  const std::optional<double> number = service::ParseNumber<double>(text);
  if (!number) return Invalid(Quote(text) + " is not a number");
  if (column.type == ColumnType::kDouble) return Value(*number);
  return ParseValue(AsNumber(column), FormatValue({.type = ColumnType::kDouble}, *number));
}

void RequireOneColumn(std::size_t columns) {
  if (columns <= 1) return;
  FailInvalid("a sorted set has one score for each member, not " + std::to_string(columns));
}

BoardOptions OptionsForSortedSet(const Store& store, const std::string& name, BoardFlags flags) {
  if (Result<Board> board = store.OpenBoard(name); board.status().code() != Code::kNotFound) {
    BoardOptions options = Must(std::move(board)).options();
    RequireOneColumn(options.columns.size());
    CheckAgainstBoard(flags, options);
    return options;
  }
  RequireOneColumn(flags.scores.size());
  if (flags.scores.empty()) flags.scores.push_back({Column().name});
  if (!flags.scores[0].type) flags.scores[0].type = ColumnType::kDouble;
  BoardOptions options = NewBoardOptions(flags);
  options.ties = flags.ties.value_or(RedisTies(options.columns[0]));
  options.drop_when_empty = true;
  return options;
}

std::string BulkString(std::string_view bytes) {
  return '$' + std::to_string(bytes.size()) + "\r\n" + std::string(bytes) + "\r\n";
}

}  // namespace

RedisAddress ReadRedisUrl(std::string_view url, Session& session) {
  RedisAddress address = Must(ParseRedisUrl(url));
  if (address.password.empty()) address.password = session.environment().redis_password;
  if (!address.socket.empty()) address.socket = session.Path(address.socket);
  return address;
}

LoadReport ImportFromRedis(const Arguments& arguments, Session& session) {
  const BoardFlags flags = ReadBoardFlags(arguments);
  const RedisAddress address = ReadRedisUrl(arguments.Text("FILE"), session);
  const std::string key = arguments.Text(arguments.Has("--key") ? "--key" : "BOARD");
  RedisSource source(address, session.environment().interrupted);
  const uint64_t size = source.Size(key);

  const Store store = session.OpenStore();
  const Result<Board> existing = service::OpenBoardOrSeason(store, arguments.Text("BOARD"));
  const std::string name = existing.ok() ? existing->name() : arguments.Text("BOARD");
  const BoardOptions options = OptionsForSortedSet(store, name, flags);
  const Column& column = options.columns[0];
  // A scan may give a member twice, which `add` must not count twice.
  const auto is_repeat = [](const RejectedRow& row) { return row.first_line.has_value(); };
  Loader loader =
      Must(store.Load(name, options, {flags.op, true, is_repeat, session.progress_function()}));

  uint64_t rows = 0;
  uint64_t skipped = 0;
  source.Scan({key}, [&](std::string_view member, std::string_view score) {
    if (++rows % 1024 == 0 && !session.ShowProgress({"reading from Redis", rows, size})) {
      throw Failure{Interrupted()};
    }
    const Result<Value> value = ThroughDouble(column, score);
    const Status added = value.ok() ? loader.Add({member, *value, {}, rows}) : value.status();
    if (added.ok()) return;
    const std::string reason = "member " + Quote(member) + ": " + added.message();
    if (added.code() != Code::kInvalidArgument || !arguments.Has("--skip-bad")) {
      throw Failure{{added.code(), reason}};
    }
    if (++skipped <= 10) session.Note("skipped " + reason);
  });
  if (rows > 0 && skipped == rows) FailInvalid("every row is bad, so nothing was imported");
  // A scan of a key that expires or is deleted just ends early, and this fails then.
  const uint64_t size_after = source.Size(key);

  Result<LoadReport> report = loader.Finish();
  Must(report.status().code() == Code::kCancelled ? Interrupted() : report.status());
  if (size_after != size || report->rows + skipped != size) {
    session.Note("the key changed while it was read; stop its writers for an exact copy");
  }
  if (report->members > report->rows + skipped) {
    session.Note("the board keeps members that the key lacks; drop it first for an exact copy");
  }
  if (options.ties != RedisTies(column)) {
    session.Note("the board has ties " + service::TiesWord(options.ties) +
                 ", so members with equal scores are not in Redis's order");
  }
  report->skipped = skipped;
  return *report;
}

void ExportToRedis(const Board& board, const std::string& key, Session& session) {
  RequireOneColumn(board.options().columns.size());
  constexpr std::size_t kMembersTogether = 100;
  const Column& column = board.options().columns[0];
  std::string pairs;
  std::size_t held = 0;
  const auto write_held = [&] {
    if (held == 0) return;
    session.out() << '*' + std::to_string(2 + 2 * std::exchange(held, 0)) + "\r\n" +
                         BulkString("ZADD") + BulkString(key) + std::exchange(pairs, {});
  };
  Status stopped;
  uint64_t anonymous = 0;
  Status scanned = board.Scan([&](const Standing& row) {
    const std::string score = FormatValue(AsNumber(column), row.score[0]);
    const Result<Value> kept = ThroughDouble(column, score);
    if (!kept.ok() || *kept != row.score[0]) {
      stopped = Invalid("Redis would round the score " + score + " of " + Quote(row.member));
    } else if (row.position % 4096 == 0 &&
               !session.ShowProgress({"exporting", row.position, row.total})) {
      stopped = Interrupted();
    } else if (row.anonymous) {
      ++anonymous;
    } else {
      pairs += BulkString(score) + BulkString(row.member);
      if (++held == kMembersTogether) write_held();
    }
    return stopped.ok() && session.out().good();
  });
  Must(stopped);
  if (!session.out().good()) return;
  Must(scanned);
  write_held();
  if (anonymous > 0) session.Note("left out " + Counted(anonymous, "anonymous row"));
}

}  // namespace ladder::cli
