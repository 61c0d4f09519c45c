#include <utility>

#include "api/access.h"
#include "api/close_at_exit.h"
#include "board/board_options.h"
#include "board/catalog.h"
#include "command/resolver.h"
#include "features/registry.h"
#include "features/seasons/seasons.h"
#include "features/seasons/series.h"

namespace ladder {

using detail::Access;
using detail::Guard;
using detail::Held;
using detail::StoreTxn;

namespace detail {

StoreState::StoreState(const std::filesystem::path& folder, const StoreOptions& options,
                       const Tuning& tuning, bool follower)
    : core(folder, tuning, MakeFeatures(tuning), {options.clock, options.log, follower}),
      writes(core, options.async_queue_operations),
      fetcher(core.engine().logger()) {}

bool StoreState::OwnsThisThread() {
  const Worker* worker = Worker::Current();
  return worker != nullptr && &worker->logger() == &core.engine().logger();
}

Status StoreState::Close() {
  const MutexLock lock(close_mutex);
  if (!closed) {
    closed = Guard([this] {
      writes.Close();
      fetcher.Stop();
      core.Close();
    });
  }
  return *closed;
}

std::vector<Change> WriteBatch(StoreState& store, const Batch& batch, const WriteOptions& write,
                               const WriteChecks& checks) {
  return CommitWrite(store.core, Access::OperationsOf(batch), write, checks);
}

const CallbackScope*& CallbackScope::Innermost() {
  thread_local const CallbackScope* innermost = nullptr;
  return innermost;
}

bool CallbackScope::IsInside(StoreState& store) {
  for (const CallbackScope* scope = Innermost(); scope != nullptr; scope = scope->outer_) {
    if (&scope->store_ == &store) return true;
  }
  return store.OwnsThisThread();
}

void FailMovedFrom() { Fail(Code::kInvalidArgument, "this handle was moved from"); }

Result<Store> Access::Open(const std::filesystem::path& folder, const StoreOptions& options,
                           const Tuning& tuning, bool follower) {
  return Guard([&] {
    Store store;
    store.state_ = ShareStore(std::make_unique<StoreState>(folder, options, tuning, follower));
    return store;
  });
}

}  // namespace detail

namespace {

// Null for one that has expired too, even if the store has not been able to drop it.
std::shared_ptr<detail::BoardCell> FindUnexpired(detail::StoreState& store, std::string_view name) {
  std::shared_ptr<detail::BoardCell> board = FindBoard(store.core, name);
  return board && !store.core.timekeeper().HasPassed(board->expiry) ? board : nullptr;
}

}  // namespace

std::string_view Version() { return LADDER_VERSION; }

Result<Store> Store::Open(const std::filesystem::path& folder, const StoreOptions& options) {
  const Result<detail::Tuning> tuning = Guard([&] { return detail::Tuning::For(options); });
  if (!tuning.ok()) return tuning.status();
  return Access::Open(folder, options, *tuning);
}

Result<Board> Store::OpenBoard(std::string_view name, const BoardOptions& options) const {
  return Guard([&] {
    detail::ValidateBoardOptions(options);
    // It goes round again only if another thread drops the board as soon as it is made.
    while (true) {
      if (std::shared_ptr<detail::BoardCell> board = FindUnexpired(Held(state_), name)) {
        detail::RequireSameOptions(name, board->options, options);
        return Access::Make<Board>(state_, std::move(board));
      }
      detail::Check(
          WriteOne(state_, {}, [&](Batch& batch) { batch.CreateBoard(name, options); }).status());
    }
  });
}

Result<Board> Store::OpenBoard(std::string_view name) const {
  return Guard([&] {
    // It may name a season that is due to open.
    if (const auto series = detail::SeriesOfName(name)) {
      Held(state_).core.timekeeper().CatchUpOn([&](StoreTxn& txn) {
        detail::ValidateBoardName(name);
        CurrentSeries(txn, *series);
        CurrentBoard(txn, name);
      });
    }
    std::shared_ptr<detail::BoardCell> board = FindUnexpired(Held(state_), name);
    if (board) return Access::Make<Board>(state_, std::move(board));
    if (state_->core.reader().Read([&](detail::View& view) { return ReadSeries(view, name); })) {
      detail::Fail(Code::kNotFound, detail::Quote(name) + " is a series, and not a board");
    }
    detail::FailNoSuchBoard(name);
  });
}

Result<std::vector<BoardSummary>> Store::ListBoards(std::string_view after,
                                                    std::size_t count) const {
  return Guard([&] {
    detail::Timekeeper& timekeeper = Held(state_).core.timekeeper();
    timekeeper.CatchUpOn({});
    return ListBoardsOf(state_->core, state_->core.reader(), after, count,
                        [&](Time expiry) { return timekeeper.HasPassed(expiry); });
  });
}

Status Store::DropBoard(std::string_view name, const WriteOptions& write) const {
  return Guard([&] {
    // A league's season may only be waiting for this.
    const std::shared_ptr<detail::BoardCell> board = FindBoard(Held(state_).core, name);
    if (board && !board->options.league.divisions.empty()) detail::Check(CatchUp());
    const auto existed = [&](const Change& change) {
      if (change.outcome == Outcome::kSkipped) detail::FailNoSuchBoard(name);
    };
    detail::Check(WriteOne(state_, write, [&](Batch& batch) { batch.DropBoard(name); },
                           {.after = std::cref(existed)})
                      .status());
  });
}

Result<Change> Store::SetCap(std::string_view board, uint64_t cap,
                             const WriteOptions& write) const {
  return WriteOne(state_, write, [&](Batch& batch) { batch.SetCap(board, cap); });
}

Result<std::vector<Change>> Store::Write(const Batch& batch, const WriteOptions& write) const {
  return Guard([&] { return WriteBatch(Held(state_), batch, write); });
}

Result<PendingWrite> Store::WriteAsync(const Batch& batch, const WriteOptions& write) const {
  return WriteAsync(batch, write, nullptr);
}

Result<PendingWrite> Store::WriteAsync(Batch&& batch, const WriteOptions& write) const {
  return WriteAsync(std::move(batch), write, nullptr);
}

Result<PendingWrite> Store::WriteAsync(const Batch& batch, const WriteOptions& write,
                                       WriteCallback on_done) const {
  Result<Batch> copy = Guard([&] { return batch; });
  if (!copy.ok()) return copy.status();
  return WriteAsync(std::move(*copy), write, std::move(on_done));
}

Result<PendingWrite> Store::WriteAsync(Batch&& batch, const WriteOptions& write,
                                       WriteCallback on_done) const {
  return Guard([&] {
    const auto queued = std::make_shared<detail::AsyncWrite>();
    queued->options = write;
    queued->on_done = std::move(on_done);
    queued->store = state_;
    Held(state_).writes.Push(queued, batch);
    return Access::MakePendingWrite(queued);
  });
}

Status Store::Transact(const std::function<Status(Transaction&)>& body,
                       const WriteOptions& write) const {
  return Guard([&] {
    const detail::CallbackScope scope(Held(state_));
    if (!write.request_id.empty()) {
      detail::Fail(Code::kInvalidArgument,
                   "a transaction takes no request id; use a batch with preconditions");
    }
    state_->core.Write({.sync = write.sync, .calls_host = true}, [&](StoreTxn& txn) {
      detail::Check(Access::RunTransaction(body, state_, txn, /*only_reads=*/false));
    });
  });
}

Status Store::Examine(const std::function<Status(Transaction&)>& body) const {
  return Guard([&] {
    const detail::CallbackScope scope(Held(state_));
    state_->core.Commit(
        {.only_reads = true, .calls_host = true},
        [&](StoreTxn& txn) {
          detail::Check(Access::RunTransaction(body, state_, txn, /*only_reads=*/true));
        },
        state_->core.timekeeper().CatchUp());
  });
}

Result<Loader> Store::Load(std::string_view name, const BoardOptions& options,
                           LoadOptions load) const {
  return Guard([&] { return Access::MakeLoader(state_, name, options, std::move(load)); });
}

Status Store::Sync() const {
  return Guard([&] { Held(state_).core.engine().Sync(); });
}

std::filesystem::path Store::folder() const {
  return state_ ? state_->core.database().folder().path() : std::string();
}

Metrics Store::GetMetrics() const {
  return state_ ? state_->core.engine().GetMetrics() : Metrics();
}

HealthReport Store::Health() const {
  const Result<HealthReport> report = Guard([&] { return Held(state_).core.engine().Health(); });
  return report.ok() ? *report : HealthReport{report.status()};
}

Result<Time> Store::Now() const {
  return Guard([&] { return Held(state_).core.timekeeper().ReadClock(); });
}

Status Store::Close() const {
  return Guard([&] {
    if (detail::CallbackScope::IsInside(Held(state_))) {
      detail::Fail(Code::kInvalidArgument,
                   "a store cannot be closed from a function that it calls");
    }
    detail::Check(state_->Close());
  });
}

}  // namespace ladder
