#include "board/timekeeper.h"

#include <algorithm>
#include <utility>

#include "base/scope_exit.h"
#include "board/catalog.h"
#include "board/store_core.h"

namespace ladder::detail {

Timekeeper::Timekeeper(StoreCore& core, std::function<Time()> clock)
    : core_(core), clock_(std::move(clock)), worker_("ladder-time", core.engine().logger()) {}

void Timekeeper::Start() {
  const std::chrono::milliseconds interval = core_.tuning().sync_interval;
  if (interval.count() == 0) return;
  worker_.Repeat(interval, [this] { Tend(); });
  started_ = true;
}

void Timekeeper::Stop() {
  stopping_ = true;
  worker_.Stop();
}

Time Timekeeper::ReadClock() const {
  using std::chrono::milliseconds;
  const Time now = clock_ ? CallHost(clock_)
                          : std::chrono::floor<milliseconds>(std::chrono::system_clock::now());
  if (IsCalendarTime(now)) return now;
  Fail(Code::kInvalidArgument, "the clock gives " + std::to_string(now.time_since_epoch().count()) +
                                   " ms since 1970, which is not in the years 1970 to 9999");
}

Time Timekeeper::Discount(Time now) {
  using std::chrono::milliseconds;
  constexpr std::chrono::seconds kJitter{1};
  const auto steady =
      std::chrono::floor<milliseconds>(std::chrono::steady_clock::now().time_since_epoch());
  const milliseconds lead = now.time_since_epoch() - steady;
  const MutexLock lock(mutex_);
  if (!lead_ || lead <= *lead_ + kJitter ||
      steady - last_agreed_ >= core_.tuning().clock_patience) {
    lead_ = lead;
    last_agreed_ = steady;
  }
  return std::min(now, Time(steady + *lead_));
}

void Timekeeper::MeetSome(Time now) {
  core_.Commit({}, [&](StoreTxn& txn) {
    txn.set_now(now);
    MeetDeadlines(txn);
  });
}

void Timekeeper::MeetAll(Time now) {
  ++meeting_;
  const ScopeExit done([this] { --meeting_; });
  while (deadlines_.MayHaveDue(now) && !stopping_) {
    MeetSome(now);
    core_.committer().Yield();
  }
}

Time Timekeeper::CatchUpALittle() {
  if (is_follower()) return Time::min();
  const Time now = ReadClock();
  if (!deadlines_.MayHaveDue(now)) return Time::min();
  if (!core_.TakesDirectWrites() || core_.committer().ResolvingHere() != nullptr) return now;
  const bool alone = meeting_++ == 0;
  const ScopeExit done([this] { --meeting_; });
  if (!alone) return now;
  // The queue learns that it has nothing more only when it is next asked.
  for (int commits = 0; commits < 2 && deadlines_.MayHaveDue(now); ++commits) MeetSome(now);
  if (started_ && deadlines_.MayHaveDue(now)) worker_.Post([this] { Tend(); }, 1);
  return now;
}

void Timekeeper::CatchUpOn(const std::function<void(StoreTxn&)>& use_boards) {
  if (!core_.TakesDirectWrites() || core_.committer().ResolvingHere() != nullptr) return;
  const Time due = CatchUp();
  if (!deadlines_.MayHaveDue(due)) return;
  if (!use_boards) return MeetAll(due);
  core_.Commit({}, use_boards, due);
}

void Timekeeper::RingFor(const BoardCell& board) {
  constexpr std::size_t kStepsForAReader = 8;
  if (!core_.TakesDirectWrites() || core_.committer().ResolvingHere() != nullptr) return;
  // A store that cannot do it now still answers the read.
  const Status rung = Guard([&] {
    core_.Write({}, [&](StoreTxn& txn) {
      if (!HasPassed(board.alarm)) return;
      // A large board could not be finished anyway, so its reader does no more than any step.
      const std::size_t most = kStepsForAReader * txn.tuning().step_units;
      const TreeId entries = txn.PeekState(board).trees.entries;
      const bool is_small = entries && txn.Size(entries) <= most;
      alarms_.Ring(txn, board.name, is_small ? most : txn.tuning().step_units);
    });
  });
  if (!rung.ok()) core_.engine().logger().NoteBackgroundError("ringing an alarm", rung);
  if (started_ && alarms_.queue().MayHaveDue(Now())) worker_.Post([this] { Tend(); }, 1);
}

void Timekeeper::RingAll(std::size_t most) {
  for (bool rung = true; rung && most-- > 0 && !stopping_ && alarms_.queue().MayHaveDue(Now());) {
    core_.Write({}, [&](StoreTxn& txn) { rung = alarms_.RingNext(txn); });
    core_.committer().Yield();
  }
}

void Timekeeper::Tend() {
  if (!core_.TakesDirectWrites()) return;
  const Time now = ReadClock();
  Discount(now);
  MeetAll(now);
  for (const auto& feature : core_.features()) {
    feature->Tend(core_);
    feature->Settle(core_);
  }
  RingAll();
}

std::optional<Time> Timekeeper::NextDeadline() {
  const Time now = Now();
  Time next = Time::max();
  for (DeadlineQueue* queue : {&deadlines_, &alarms_.queue()}) {
    if (queue->MayHaveDue(now)) {
      // Looking moves the queue past those that have been met.
      core_.Commit({.only_reads = true}, [&](StoreTxn& txn) {
        queue->TakeDue(txn, now, 1, [](const Deadline& /*due*/) { return false; });
      });
    }
    next = std::min(next, queue->earliest());
  }
  return next != Time::max() ? std::optional(next) : std::nullopt;
}

void MeetDeadline(StoreTxn& txn, std::string_view name, BoardRecord& board) {
  txn.Atomically([&] {
    for (const auto& feature : txn.features()) {
      if (feature->MeetDeadline(txn, name, board)) return;
    }
    Fail(Code::kDamaged, "board " + Quote(name) + " has a deadline that means nothing");
  });
}

bool MeetDeadlines(StoreTxn& txn) {
  constexpr std::size_t kMostDeadlines = 32;
  // One can drop a board with thousands of records.
  constexpr std::size_t kMostBytes = 32 << 10;
  const std::size_t held = txn.held_bytes();
  Timekeeper& timekeeper = txn.core().timekeeper();
  return timekeeper.deadlines().TakeDue(txn, txn.now(), kMostDeadlines, [&](const Deadline& due) {
    const Status met = Guard([&] {
      std::optional<BoardRecord> board = PeekBoard(txn, due.subject);
      if (board && board->deadline == due.time) MeetDeadline(txn, due.subject, *board);
    });
    // A damaged board fails only the writes that use it, and repair puts its deadline back. A
    // replica has to stop instead, or it would differ from the others.
    if (met.code() != Code::kDamaged || timekeeper.is_follower()) Check(met);
    if (!met.ok()) txn.core().engine().logger().NoteBackgroundError("meeting a deadline", met);
    return txn.held_bytes() - held < kMostBytes;
  });
}

}  // namespace ladder::detail
