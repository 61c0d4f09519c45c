// Commands on whole keys: existence, deletion, renaming and expiry.
#include <algorithm>
#include <chrono>

#include "resp/command.h"

namespace ladder::resp {
namespace {

enum class Unit : int16_t { kMilliseconds = 1, kSeconds = 1000 };
enum class Since : uint8_t { kNow, kEpoch };

int64_t Milliseconds(Time time) { return time.time_since_epoch().count(); }

void Exists(const Call& call) {
  if (call.size() > 2) call.keys.RequireOneState();
  call.replies.Integer(std::ranges::count_if(call.words.subspan(1), [&](std::string_view name) {
    return call.keys.Find(name, KeyType::kAny);
  }));
}

void Type(const Call& call) {
  const Key* key = call.keys.Find(call[1], KeyType::kAny);
  call.replies.Simple(key != nullptr ? TypeName(key->view.options()) : "none");
}

void DbSize(const Call& call) {
  int64_t boards = 0;
  call.keys.ForEachBoard(call.client.database, [&](const BoardSummary&) { ++boards; });
  call.replies.Integer(boards);
}

Answer Del(const Call& call, Plan& plan) {
  for (const std::string_view name : call.words.subspan(1)) plan.RefuseSeason(name);
  const std::size_t first = plan.changes();
  for (const std::string_view name : call.words.subspan(1)) plan.Drop(name);
  return plan.AnswerFrom(first, Answer::kApplied);
}

Answer Rename(const Call& call, Plan& plan) {
  const Plan::Subject key = plan.Look(call[1], KeyType::kAny);
  if (!key.exists) Refuse("no such key");
  const std::size_t first = plan.changes();
  if (call[1] == call[2]) {
    // With no operation of its own, it could not tell if an earlier one takes the key away.
    if (first > 0) call.keys.RequireOneState();
  } else {
    plan.RefuseSeason(call[1]);
    plan.RefuseSeason(call[2]);
    plan.Rename(key, call[2]);
  }
  return plan.AnswerFrom(first, Answer::kOk);
}

// Few enough that a commit takes a few milliseconds.
constexpr std::size_t kBoardsPerFlushCommit = 32;

std::optional<int> FlushedDatabase(const Call& call) {
  return call.command.name == "flushdb" ? std::optional(call.client.database) : std::nullopt;
}

// Drops all but the seasons and the boards that STORE commands are still loading.
void DropBoards(const Call& call, std::size_t per_commit) {
  Batch batch;
  call.keys.ForEachBoard(FlushedDatabase(call), [&](const BoardSummary& board) {
    if (board.season || board.name.starts_with(call.shared.staging_prefix)) return;
    batch.DropBoard(board.name);
    if (batch.size() < per_commit) return;
    if (call.shared.stopping) Refuse("the server is stopping, and some keys are left");
    call.keys.Write(std::exchange(batch, {}));
  });
  call.keys.Write(batch);
  call.replies.Ok();
}

void Flush(const Call& call) {
  if (call.size() > 2 || (call.size() == 2 && !call.Is(1, "sync") && !call.Is(1, "async"))) {
    RefuseSyntax();
  }
  std::string rest;
  call.keys.List(FlushedDatabase(call), rest, kBoardsPerFlushCommit);
  if (call.client.in_exec || rest.empty()) return DropBoards(call, SIZE_MAX);
  call.keys.Afterwards([&call] { DropBoards(call, kBoardsPerFlushCommit); });
}

struct ExpiryFlags {
  bool nx = false;
  bool xx = false;
  bool gt = false;
  bool lt = false;

  bool Allow(int64_t when, std::optional<Time> current) const {
    if (!current) return !xx && !gt;
    return !nx && !(gt && when <= Milliseconds(*current)) &&
           !(lt && when >= Milliseconds(*current));
  }
};

ExpiryFlags ReadExpiryFlags(const Call& call) {
  ExpiryFlags flags;
  for (std::size_t i = 3; i < call.size(); ++i) {
    const ExpiryFlags one = {call.Is(i, "nx"), call.Is(i, "xx"), call.Is(i, "gt"),
                             call.Is(i, "lt")};
    if (!one.nx && !one.xx && !one.gt && !one.lt) Refuse("Unsupported option " + call.Shown(i));
    flags = {flags.nx || one.nx, flags.xx || one.xx, flags.gt || one.gt, flags.lt || one.lt};
  }
  if (flags.nx && (flags.xx || flags.gt || flags.lt)) {
    Refuse("NX and XX, GT or LT options at the same time are not compatible");
  }
  if (flags.gt && flags.lt) Refuse("GT and LT options at the same time are not compatible");
  return flags;
}

template <Unit kUnit, Since kSince>
Answer Expire(const Call& call, Plan& plan) {
  const ExpiryFlags flags = ReadExpiryFlags(call);
  const int64_t now = Milliseconds(Must(call.keys.store().Now()));
  int64_t when = 0;
  if (__builtin_mul_overflow(call.Integer(2), static_cast<int64_t>(kUnit), &when) ||
      __builtin_add_overflow(when, kSince == Since::kNow ? now : 0, &when)) {
    Refuse("invalid expire time in '" + std::string(call.command.name) + "' command");
  }
  // The store would refuse it too, but that would discard a whole transaction.
  if (when >= Milliseconds(std::chrono::sys_days(std::chrono::January / 1 / 10'000))) {
    Refuse("invalid expire time in '" + std::string(call.command.name) +
           "' command: it must be before the year 10000");
  }
  plan.RefuseSeason(call[1]);
  const std::size_t first = plan.changes();
  if (call.size() > 3) {
    call.keys.RequireOneState();
    const Key* key = call.keys.Find(call[1], KeyType::kAny);
    if (key == nullptr || !flags.Allow(when, Must(key->view.Summary()).expires)) {
      return plan.AnswerFrom(first, Answer::kApplied);
    }
  }
  if (when <= now) {
    plan.Drop(call[1]);
  } else if (CanBeBoardName(call[1])) {
    plan.batch().ExpireBoard(call[1], Time(std::chrono::milliseconds(when)));
  }
  return plan.AnswerFrom(first, Answer::kApplied);
}

Answer Persist(const Call& call, Plan& plan) {
  plan.RefuseSeason(call[1]);
  const std::size_t first = plan.changes();
  if (CanBeBoardName(call[1])) plan.batch().ExpireBoard(call[1], std::nullopt);
  return plan.AnswerFrom(first, Answer::kChanged);
}

template <Unit kUnit, Since kSince>
void TimeToLive(const Call& call) {
  const Key* key = call.keys.Find(call[1], KeyType::kAny);
  if (key == nullptr) return call.replies.Integer(-2);
  const std::optional<Time> expires = Must(key->view.Summary()).expires;
  if (!expires) return call.replies.Integer(-1);
  const int64_t origin = kSince == Since::kNow ? Milliseconds(Must(call.keys.store().Now())) : 0;
  const auto unit = static_cast<int64_t>(kUnit);
  call.replies.Integer((std::max<int64_t>(Milliseconds(*expires) - origin, 0) + unit / 2) / unit);
}

}  // namespace

std::vector<Command> KeyCommands() {
  using enum Unit;
  using enum Since;
  constexpr Command::Kind kWrite = Command::kWrite;
  return {
      {.name = "exists", .arity = -2, .keys = kAllKeys, .run = Exists},
      {.name = "type", .arity = 2, .run = Type},
      {.name = "dbsize", .arity = 1, .keys = kNoKeys, .run = DbSize},
      {.name = "del", .arity = -2, .kind = kWrite, .keys = kAllKeys, .plan = Del},
      {.name = "unlink", .arity = -2, .kind = kWrite, .keys = kAllKeys, .plan = Del},
      {.name = "rename", .arity = 3, .kind = kWrite, .keys = {1, 2}, .plan = Rename},
      {"flushdb", -1, kWrite, kNoKeys, Flush},
      {"flushall", -1, kWrite, kNoKeys, Flush},
      {.name = "expire", .arity = -3, .kind = kWrite, .plan = Expire<kSeconds, kNow>},
      {.name = "pexpire", .arity = -3, .kind = kWrite, .plan = Expire<kMilliseconds, kNow>},
      {.name = "expireat", .arity = -3, .kind = kWrite, .plan = Expire<kSeconds, kEpoch>},
      {.name = "pexpireat", .arity = -3, .kind = kWrite, .plan = Expire<kMilliseconds, kEpoch>},
      {.name = "persist", .arity = 2, .kind = kWrite, .plan = Persist},
      {.name = "ttl", .arity = 2, .run = TimeToLive<kSeconds, kNow>},
      {.name = "pttl", .arity = 2, .run = TimeToLive<kMilliseconds, kNow>},
      {.name = "expiretime", .arity = 2, .run = TimeToLive<kSeconds, kEpoch>},
      {.name = "pexpiretime", .arity = 2, .run = TimeToLive<kMilliseconds, kEpoch>},
  };
}

}  // namespace ladder::resp
