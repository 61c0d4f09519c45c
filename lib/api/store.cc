#include <utility>

#include "api/access.h"
#include "api/close_at_exit.h"
#include "board/catalog.h"
#include "command/resolver.h"
#include "features/seasons/series.h"

namespace ladder {

using detail::Access;
using detail::Guard;
using detail::Held;
using detail::WriteTxn;

namespace detail {

Status StoreState::Close() {
  const std::lock_guard lock(close_mutex);
  if (!closed) {
    closed = Guard([this] {
      writes.Close();
      timekeeper.Stop();
      fetcher.Stop();
      engine.Close();
    });
  }
  return *closed;
}

std::vector<Change> StoreState::Write(const Batch& batch, const WriteOptions& write) {
  const std::vector<Operation>& operations = Access::OperationsOf(batch);
  BeginWrite();
  std::vector<Change> changes;
  const uint64_t number = engine.committer().Commit(write.sync, [&](WriteTxn& txn) {
    TimedCommit commit(timekeeper, txn);
    changes = Resolver(commit).Resolve(operations, write);
  });
  for (Change& change : changes) change.commit = number;
  return changes;
}

const CallbackScope*& CallbackScope::Innermost() {
  thread_local const CallbackScope* innermost = nullptr;
  return innermost;
}

bool CallbackScope::IsInside(const StoreState& store) {
  for (const CallbackScope* scope = Innermost(); scope != nullptr; scope = scope->outer_) {
    if (&scope->store_ == &store) return true;
  }
  return false;
}

void FailMovedFrom() { Fail(Code::kInvalidArgument, "this handle was moved from"); }

Result<Store> Access::Open(const std::filesystem::path& folder, const StoreOptions& options,
                           const Tuning& tuning, bool follower) {
  return Guard([&] {
    Store store;
    store.state_ = std::make_shared<StoreState>(folder, options, tuning, follower);
    CloseAtExit(store.state_);
    return store;
  });
}

}  // namespace detail

namespace {

// Null for one that has expired too, even if the store has not been able to drop it.
std::shared_ptr<detail::BoardCell> FindUnexpired(detail::StoreState& store, std::string_view name) {
  std::shared_ptr<detail::BoardCell> board = FindBoard(store.engine, name);
  return board && !store.timekeeper.HasPassed(board->expiry) ? board : nullptr;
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
    if (detail::SeriesOfName(name)) Held(state_).timekeeper.TryCatchUp();
    std::shared_ptr<detail::BoardCell> board = FindUnexpired(Held(state_), name);
    if (board) return Access::Make<Board>(state_, std::move(board));
    if (state_->engine.reader().Read([&](detail::View& view) { return ReadSeries(view, name); })) {
      detail::Fail(Code::kNotFound, detail::Quote(name) + " is a series, and not a board");
    }
    detail::FailNoSuchBoard(name);
  });
}

Result<std::vector<BoardSummary>> Store::ListBoards(std::string_view after,
                                                    std::size_t count) const {
  return Guard([&] {
    detail::Timekeeper& timekeeper = Held(state_).timekeeper;
    timekeeper.TryCatchUp();
    return ListBoardsOf(state_->engine.reader(), after, count,
                        [&](Time expiry) { return timekeeper.HasPassed(expiry); });
  });
}

Status Store::DropBoard(std::string_view name, const WriteOptions& write) const {
  return Guard([&] {
    const Result<Change> change =
        WriteOne(state_, write, [&](Batch& batch) { batch.DropBoard(name); });
    detail::Check(change.status());
    if (change->outcome == Outcome::kSkipped) detail::FailNoSuchBoard(name);
  });
}

Result<std::vector<Change>> Store::Write(const Batch& batch, const WriteOptions& write) const {
  return Guard([&] { return Held(state_).Write(batch, write); });
}

Result<PendingWrite> Store::WriteAsync(const Batch& batch, const WriteOptions& write) const {
  return Guard([&] {
    Batch copy = batch;
    return Access::MakePendingWrite(Held(state_).writes.Push(copy, write));
  });
}

Result<PendingWrite> Store::WriteAsync(Batch&& batch, const WriteOptions& write) const {
  return Guard([&] { return Access::MakePendingWrite(Held(state_).writes.Push(batch, write)); });
}

Status Store::Transact(const std::function<Status(Transaction&)>& body,
                       const WriteOptions& write) const {
  return Guard([&] {
    const detail::CallbackScope scope(Held(state_));
    if (!write.request_id.empty()) {
      detail::Fail(Code::kInvalidArgument,
                   "a transaction takes no request id; use a batch with preconditions");
    }
    state_->BeginWrite();
    state_->engine.committer().Commit(write.sync, [&](WriteTxn& txn) {
      detail::Check(Access::RunTransaction(body, state_, txn, /*only_reads=*/false));
    });
  });
}

Status Store::Examine(const std::function<Status(Transaction&)>& body) const {
  return Guard([&] {
    const detail::CallbackScope scope(Held(state_));
    state_->timekeeper.TryCatchUp();
    state_->engine.committer().Examine([&](WriteTxn& txn) {
      detail::Check(Access::RunTransaction(body, state_, txn, /*only_reads=*/true));
    });
  });
}

Result<Loader> Store::Load(std::string_view name, const BoardOptions& options,
                           LoadOptions load) const {
  return Guard([&] { return Access::MakeLoader(state_, name, options, std::move(load)); });
}

Status Store::Sync() const {
  return Guard([&] { Held(state_).engine.Sync(); });
}

std::filesystem::path Store::folder() const {
  return state_ ? state_->engine.database().folder().path() : std::string();
}

Metrics Store::GetMetrics() const { return state_ ? state_->engine.GetMetrics() : Metrics(); }

Result<Time> Store::Now() const {
  return Guard([&] { return Held(state_).timekeeper.ReadClock(); });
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
