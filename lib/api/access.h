// What the public handles hold, and the one way in to their private parts.
#pragma once

#include <filesystem>
#include <memory>
#include <thread>
#include <utility>

#include "api/async_queue.h"
#include "api/fetcher.h"
#include "board/store_core.h"
#include "command/resolver.h"
#include "ladder/ladder.h"

namespace ladder::detail {

// The store's own threads never own this, so the last handle can always wait for them.
struct StoreState {
  StoreState(const std::filesystem::path& folder, const StoreOptions& options, const Tuning& tuning,
             bool follower);
  ~StoreState() { (void)Close(); }
  StoreState(const StoreState&) = delete;
  StoreState& operator=(const StoreState&) = delete;

  // Later calls give the first one's result.
  Status Close();
  // Such a thread runs the host's callbacks too, and cannot wait for itself to end.
  bool OwnsThisThread();

  StoreCore core;
  AsyncQueue writes;
  Fetcher fetcher;

  Mutex close_mutex{LockRank::kClose};
  std::optional<Status> closed LADDER_GUARDED_BY(close_mutex);
};

struct SnapshotCell {
  std::shared_ptr<StoreState> store;
  Snapshot snapshot;
  uint64_t commit = 0;
  Time time;
};

// Marks a call that hands control back to the host, from where Close would wait for itself.
class CallbackScope {
 public:
  explicit CallbackScope(const StoreState& store)
      : store_(store), outer_(std::exchange(Innermost(), this)) {}
  ~CallbackScope() { Innermost() = outer_; }
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;

  static bool IsInside(StoreState& store);

 private:
  static const CallbackScope*& Innermost();

  const StoreState& store_;
  const CallbackScope* outer_;
};

// Outlives its transaction, so that a view kept by mistake fails instead of dangling.
struct TransactionLink {
  // Fails with kInvalidArgument outside the transaction, or for a board of another store.
  StoreTxn& TxnFor(const BoardCell& board) const;
  StoreTxn& Txn() const;
  void RequireWrites() const;

  const std::thread::id thread = std::this_thread::get_id();
  std::shared_ptr<StoreState> store;
  StoreTxn* txn = nullptr;
  bool only_reads = false;
};

[[noreturn]] void FailMovedFrom();

template <typename T>
T& Held(const std::shared_ptr<T>& pointer) {
  if (!pointer) FailMovedFrom();
  return *pointer;
}

std::vector<Change> WriteBatch(StoreState& store, const Batch& batch, const WriteOptions& write,
                               const WriteChecks& checks = {});

// Commits the one operation that `fill` adds to a batch.
template <typename Fill>
Result<Change> WriteOne(const std::shared_ptr<StoreState>& store, const WriteOptions& write,
                        const Fill& fill, const WriteChecks& checks = {}) {
  return Guard([&] {
    StoreState& state = Held(store);
    Batch batch;
    fill(batch);
    return WriteBatch(state, batch, write, checks).front();
  });
}

struct Access {
  // Store::Open, with sizes and a file system of the caller's choice.
  static Result<Store> Open(const std::filesystem::path& folder, const StoreOptions& options,
                            const Tuning& tuning, bool follower = false);
  static Follower OpenFollower(const std::filesystem::path& folder, const StoreOptions& options,
                               const Tuning& tuning);
  static StoreState& StateOf(const Store& store) { return Held(store.state_); }

  template <typename Handle, typename Cell>
  static Handle Make(const std::shared_ptr<StoreState>& store, std::shared_ptr<Cell> cell) {
    Handle handle;
    handle.store_ = store;
    handle.cell_ = std::move(cell);
    return handle;
  }
  static const std::shared_ptr<BoardCell>& CellOf(const BoardView& view) { return view.cell_; }
  static BoardView ViewIn(BoardView view, std::shared_ptr<TransactionLink> link) {
    view.transaction_ = std::move(link);
    return view;
  }
  static BoardView ViewIn(std::shared_ptr<const SnapshotCell> snapshot,
                          std::shared_ptr<BoardCell> board) {
    auto view = Make<BoardView>(snapshot->store, std::move(board));
    view.snapshot_ = std::move(snapshot);
    return view;
  }
  // Runs one of BoardQuery's functions in the way that this view asks for.
  template <auto kFunction, typename... Arguments>
  static auto Query(const BoardView& view, const Arguments&... arguments);

  static const std::vector<Operation>& OperationsOf(const Batch& batch) {
    Check(batch.refusal_);
    return batch.operations_;
  }
  static std::size_t BytesOf(const Batch& batch) { return batch.bytes_; }
  // `make(Operation&)` gives the command, and may fill in the operation's own fields.
  template <typename Build>
  static void Append(Batch& batch, const Target& target, std::string_view member,
                     std::size_t other_bytes, const Build& make);

  static Status RunTransaction(const std::function<Status(Transaction&)>& body,
                               const std::shared_ptr<StoreState>& store, StoreTxn& txn,
                               bool only_reads);
  static PendingWrite MakePendingWrite(std::shared_ptr<AsyncWrite> write) {
    PendingWrite pending;
    pending.write_ = std::move(write);
    return pending;
  }
  static Loader MakeLoader(std::shared_ptr<StoreState> store, std::string_view name,
                           const BoardOptions& board, LoadOptions options);
};

}  // namespace ladder::detail
