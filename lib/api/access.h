// What the public handles hold, and the one way in to their private parts.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "api/async_queue.h"
#include "api/fetcher.h"
#include "board/timekeeper.h"
#include "command/command.h"
#include "engine/engine.h"
#include "ladder/ladder.h"

namespace ladder::detail {

// Background threads never own this, so the last handle can always wait for them.
struct StoreState {
  StoreState(const std::filesystem::path& folder, const StoreOptions& options, const Tuning& tuning,
             bool follower)
      : engine(folder, tuning),
        timekeeper(engine, options.clock, follower),
        writes(*this, options.async_queue_operations) {}
  ~StoreState() { (void)Close(); }
  StoreState(const StoreState&) = delete;
  StoreState& operator=(const StoreState&) = delete;

  // Later calls give the first one's result.
  Status Close();

  // Fails with kUnavailable, and says why.
  void RequireDirectWrites() {
    if (timekeeper.is_follower()) {
      Fail(Code::kUnavailable, "this store is a replica: write through its log, or detach it");
    }
    engine.database().RequireWritable();
  }
  // Comes before every write that a caller asks for.
  void BeginWrite() {
    RequireDirectWrites();
    timekeeper.CatchUp();
  }
  std::vector<Change> Write(const Batch& batch, const WriteOptions& write);

  Engine engine;
  Timekeeper timekeeper;
  AsyncQueue writes;
  Fetcher fetcher;
  std::mutex close_mutex;
  std::optional<Status> closed;
};

// Marks a call that hands control back to the host, from where Close would wait for itself.
class CallbackScope {
 public:
  explicit CallbackScope(const StoreState& store)
      : store_(store), outer_(std::exchange(Innermost(), this)) {}
  ~CallbackScope() { Innermost() = outer_; }
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;

  static bool IsInside(const StoreState& store);

 private:
  static const CallbackScope*& Innermost();

  const StoreState& store_;
  const CallbackScope* outer_;
};

// Outlives its transaction, so that a view kept by mistake fails instead of dangling.
struct TransactionLink {
  // Fails with kInvalidArgument outside the transaction, or for a board of another store.
  WriteTxn& TxnFor(const BoardCell& board) const;
  TimedCommit& Commit() const;
  void RequireWrites() const;

  const std::thread::id thread = std::this_thread::get_id();
  std::shared_ptr<StoreState> store;
  TimedCommit* commit = nullptr;
  bool only_reads = false;
};

[[noreturn]] void FailMovedFrom();

template <typename T>
T& Held(const std::shared_ptr<T>& pointer) {
  if (!pointer) FailMovedFrom();
  return *pointer;
}

// Commits the one operation that `fill` adds to a batch.
template <typename Fill>
Result<Change> WriteOne(const std::shared_ptr<StoreState>& store, const WriteOptions& write,
                        const Fill& fill) {
  return Guard([&] {
    StoreState& state = Held(store);
    Batch batch;
    fill(batch);
    return state.Write(batch, write).front();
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
  // Runs one of BoardQuery's functions in the way that this view asks for.
  template <auto kFunction, typename... Arguments>
  static auto Query(const BoardView& view, const Arguments&... arguments);

  static const std::vector<Operation>& OperationsOf(const Batch& batch) {
    Check(batch.refusal_);
    return batch.operations_;
  }
  static std::size_t BytesOf(const Batch& batch) { return batch.bytes_; }
  template <typename Fill>
  static void Append(Batch& batch, Operation::Kind kind, const Target& target,
                     std::string_view member, std::size_t other_bytes, Fill fill);

  static Status RunTransaction(const std::function<Status(Transaction&)>& body,
                               const std::shared_ptr<StoreState>& store, WriteTxn& txn,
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
