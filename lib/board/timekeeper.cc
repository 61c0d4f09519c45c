#include "board/timekeeper.h"

#include <utility>

#include "board/catalog.h"
#include "command/request_ids.h"
#include "features/replication/records.h"
#include "features/seasons/series.h"

namespace ladder::detail {

Timekeeper::Timekeeper(Engine& engine, std::function<Time()> clock, bool follower)
    : engine_(engine), clock_(std::move(clock)) {
  const std::optional<std::string> log = engine.reader().Read([](View& view) {
    return std::optional<std::string>(view.Record(RecordKey(RecordKind::kLog)));
  });
  if (follower || log) {
    // A store with a damaged position can still be read, checked and detached.
    const Result<LogRecord> record = Guard([&] { return DecodeLog(log.value_or("")); });
    log_time_ = record.ok() ? record->position.time : Time();
    return;
  }
  const std::chrono::milliseconds interval = engine.tuning().sync_interval;
  if (engine.database().read_only() || interval.count() == 0) return;
  worker_.Repeat(interval, [this] { CommitWhatIsDue({}); });
}

Time Timekeeper::ReadClock() const {
  using std::chrono::milliseconds;
  const Time now = clock_ ? CallHost(clock_)
                          : std::chrono::floor<milliseconds>(std::chrono::system_clock::now());
  if (IsCalendarTime(now)) return now;
  Fail(Code::kInvalidArgument, "the clock gives " + std::to_string(now.time_since_epoch().count()) +
                                   " ms since 1970, which is not in the years 1970 to 9999");
}

void Timekeeper::CommitWhatIsDue(std::chrono::seconds leeway) {
  // A transaction has caught up before it began.
  if (is_follower() || engine_.committer().IsResolvingHere()) return;
  const Time now = Now();
  const auto commit = [&](bool (*step)(TimedCommit&)) {
    engine_.committer().Commit(/*sync=*/false, [&](WriteTxn& txn) {
      TimedCommit timed(*this, txn, now);
      step(timed);
    });
  };
  while (deadlines_.MayHaveDue(now)) commit(MeetDeadlines);
  while (request_expiries_.MayHaveDue(now - leeway) && !stopping_) {
    commit(ForgetExpiredRequests);
    if (leeway.count() > 0) break;
  }
}

void Timekeeper::TryCatchUp() {
  if (engine_.database().read_only() || engine_.database().failure().tripped()) return;
  CatchUp();
}

std::optional<Time> Timekeeper::NextDeadline() {
  const Time now = Now();
  if (deadlines_.MayHaveDue(now)) {
    // Looking moves the agenda past those that have been met.
    engine_.committer().Examine([&](WriteTxn& txn) { deadlines_.TakeDue(txn, now, 1); });
  }
  return deadlines_.IsKnownEmpty() ? std::nullopt : std::optional(deadlines_.earliest());
}

void Timekeeper::Stop() {
  stopping_ = true;
  worker_.Stop();
}

void TimedCommit::Reschedule(std::string_view name, BoardRecord& board,
                             std::optional<Time> deadline) {
  if (board.deadline) timekeeper_.deadlines().Remove(txn_, *board.deadline, name);
  board.deadline = deadline;
  if (deadline) timekeeper_.deadlines().Add(txn_, *deadline, name);
  WriteBoard(txn_, name, board);
}

bool MeetDeadlines(TimedCommit& commit) {
  // Each may drop a board and its part of the roster.
  constexpr std::size_t kDeadlinesAtOnce = 32;
  WriteTxn& txn = commit.txn();
  const std::vector<Deadline> due =
      commit.timekeeper().deadlines().TakeDue(txn, commit.now(), kDeadlinesAtOnce);
  for (const auto& [time, name] : due) {
    // Waiting for a rebuild would hold up every writer of the store.
    std::optional<BoardRecord> board = PeekBoard(txn, name);
    if (!board || board->deadline != time) continue;
    if (board->season) {
      AdvanceSeason(commit, name, *board);
    } else {
      DiscardBoard(txn, name, *board);
    }
  }
  return !due.empty();
}

}  // namespace ladder::detail
