#include <utility>

#include "api/access.h"
#include "api/close_at_exit.h"
#include "api/operations.h"
#include "board/boards.h"

namespace ladder {

using detail::Access;
using detail::Draft;
using detail::Guard;
using detail::Held;

namespace detail {

Status StoreState::Close() {
  const std::lock_guard lock(close_mutex);
  if (!closed) {
    closed = Guard([this] {
      writes.Close();
      fetcher.Stop();
      engine.Close();
    });
  }
  return *closed;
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
                           const Tuning& tuning) {
  return Guard([&] {
    Store store;
    store.state_ = std::make_shared<StoreState>(folder, options, tuning);
    CloseAtExit(store.state_);
    return store;
  });
}

}  // namespace detail

std::string_view Version() { return LADDER_VERSION; }

Result<Store> Store::Open(const std::filesystem::path& folder, const StoreOptions& options) {
  const Result<detail::Tuning> tuning = Guard([&] { return detail::Tuning::For(options); });
  if (!tuning.ok()) return tuning.status();
  return Access::Open(folder, options, *tuning);
}

Result<Board> Store::OpenBoard(std::string_view name, const BoardOptions& options) const {
  return Guard([&] {
    return Access::MakeBoard(state_, detail::FindOrCreateBoard(Held(state_).engine, name, options));
  });
}

Result<Board> Store::OpenBoard(std::string_view name) const {
  return Guard([&] {
    std::shared_ptr<detail::BoardCell> cell = detail::FindBoard(Held(state_).engine, name);
    if (!cell) detail::FailNoSuchBoard(name);
    return Access::MakeBoard(state_, std::move(cell));
  });
}

Result<std::vector<BoardSummary>> Store::ListBoards() const {
  return Guard([&] { return detail::ListBoards(Held(state_).engine); });
}

Status Store::DropBoard(std::string_view name, const WriteOptions& write) const {
  return Guard([&] {
    Held(state_).engine.committer().Commit(write.sync,
                                           [&](Draft& draft) { detail::DropBoard(draft, name); });
  });
}

Result<std::vector<Change>> Store::Write(const Batch& batch, const WriteOptions& write) const {
  return Guard([&] {
    detail::Engine& engine = Held(state_).engine;
    const std::vector<detail::Operation>& operations = Access::OperationsOf(batch);
    std::vector<Change> changes;
    const uint64_t commit = engine.committer().Commit(write.sync, [&](Draft& draft) {
      changes = detail::ResolveOperations(engine, draft, operations);
    });
    for (Change& change : changes) change.commit = commit;
    return changes;
  });
}

Result<PendingWrite> Store::WriteAsync(const Batch& batch, const WriteOptions& write) const {
  return Guard([&] {
    Batch copy = batch;
    return Access::MakePendingWrite(Held(state_).writes.Push(copy, write.sync));
  });
}

Result<PendingWrite> Store::WriteAsync(Batch&& batch, const WriteOptions& write) const {
  return Guard(
      [&] { return Access::MakePendingWrite(Held(state_).writes.Push(batch, write.sync)); });
}

Status Store::Transact(const std::function<Status(Transaction&)>& body,
                       const WriteOptions& write) const {
  return Guard([&] {
    const detail::CallbackScope scope(Held(state_));
    state_->engine.committer().Commit(write.sync, [&](Draft& draft) {
      detail::Check(Access::RunTransaction(body, state_->engine, draft));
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

Metrics Store::GetMetrics() const { return state_ ? state_->engine.GetMetrics() : Metrics(); }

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
