// Queued writes, transactions and loads.
#include <thread>

#include "c/shared_objects.h"

namespace ladder::c {
namespace {

QueuedWrite WriteAsync(const Store& store, Batch&& batch, const WriteOptions& write,
                       const WriteCallback& on_done) {
  return Must(on_done ? store.WriteAsync(std::move(batch), write, on_done)
                      : store.WriteAsync(std::move(batch), write));
}

bool IsReady(const QueuedWrite& write) {
  if (const auto* pending = std::get_if<PendingWrite>(&write)) return pending->Ready();
  return std::get<1>(write).wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

Changes AwaitWrite(const QueuedWrite& write) {
  const auto* pending = std::get_if<PendingWrite>(&write);
  return pending != nullptr ? pending->Wait() : std::get<1>(write).get();
}

// Only its own thread may follow the pointer, and that thread frees the handle when the body ends.
struct OpenTransaction {
  Transaction* transaction;
  std::thread::id thread = std::this_thread::get_id();

  Transaction* operator->() const {
    if (thread == std::this_thread::get_id()) return transaction;
    FailArgument("a transaction is used only by its function, on that thread");
  }
};

std::function<Status(Transaction&)> BodyOf(const ladder_transaction_body& body) {
  if (IsAbsent(body)) FailArgument("a transaction needs a body");
  return [&body](Transaction& transaction) {
    auto* handle = static_cast<ladder_transaction*>(NewHandle(OpenTransaction{&transaction}));
    const detail::ScopeExit free([handle] { FreeHandle(handle); });
    if (KeptFunction(body).Call(handle)) return Status();
    return Status(Code::kCancelled, "the transaction's body failed");
  };
}

// Makes a member function of Transaction one that takes its handle's object.
template <typename Returned, typename... T>
auto InTransaction(Returned (Transaction::*method)(T...)) {
  return [method](const OpenTransaction& open, T... arguments) {
    return (open.operator->()->*method)(arguments...);
  };
}

constexpr Result<Change> (Transaction::*kSubmitInTransaction)(
    const Board&, std::string_view, const Score&, const SubmitOptions&) = &Transaction::Submit;

// The functions come with the call that finishes it.
struct OpenLoad : OneCallAtATime {
  decltype(LoadOptions::on_rejected) on_rejected;
  ProgressFunction progress;
  std::optional<Loader> loader;
};
using SharedLoad = std::shared_ptr<OpenLoad>;

SharedLoad StartLoad(const Store& store, std::string_view name, std::optional<BoardOptions> board,
                     LoadOptions options) {
  if (!board) {
    const Result<Board> existing = store.OpenBoard(name);
    board = existing.ok() ? Must(existing->Summary()).options : BoardOptions();
  }
  SharedLoad shared = std::make_shared<OpenLoad>();
  OpenLoad& load = *shared;
  options.on_rejected = [&load](const RejectedRow& row) {
    return load.on_rejected && load.on_rejected(row);
  };
  options.progress = [&load](const Progress& progress) {
    return !load.progress || load.progress(progress);
  };
  load.loader = Must(store.Load(name, *board, std::move(options)));
  return shared;
}

Status AddRow(const SharedLoad& load, std::string_view member, const Score& score) {
  return load->Run([&] { return load->loader->Add(member, score); });
}

Status AddRows(OpenLoad& load, const ladder_load_rows& rows) {
  std::size_t index = 0;
  ForEachRecord(rows.items, rows.count, [&](const ladder_load_row& row) {
    const Status added = load.loader->Add(Unpacked<LoadRow>(row));
    if (!added.ok())
      detail::Fail(added.code(), "row " + std::to_string(index) + ": " + added.message());
    ++index;
  });
  return {};
}

Result<LoadReport> FinishLoad(const SharedLoad& load,
                              const decltype(LoadOptions::on_rejected)& on_rejected,
                              const ProgressFunction& progress) {
  return load->Run([&] {
    const detail::ScopeExit forget([&] {
      load->on_rejected = nullptr;
      load->progress = nullptr;
    });
    load->on_rejected = on_rejected;
    load->progress = progress;
    return load->loader->Finish();
  });
}

Status CancelLoad(const SharedLoad& load) {
  load->loader->Cancel();
  return {};
}

}  // namespace

extern "C" {

ladder_code ladder_store_write_async(ladder_store* self, ladder_batch batch,
                                     const ladder_write_options* write,
                                     ladder_write_listener on_done, ladder_pending_write** out,
                                     char** error) {
  return Call(out, error, WriteAsync, self, batch, write, on_done);
}

ladder_code ladder_pending_write_ready(ladder_pending_write* self, bool* out, char** error) {
  return Call(out, error, IsReady, self);
}

ladder_code ladder_pending_write_wait(ladder_pending_write* self, ladder_change_list** out,
                                      char** error) {
  return Call(out, error, AwaitWrite, self);
}

ladder_code ladder_store_transact(ladder_store* self, ladder_transaction_body body,
                                  const ladder_write_options* write, char** error) {
  const auto transact = [&](const Store& store, const WriteOptions& options) {
    return store.Transact(BodyOf(body), options);
  };
  return Call(kNoResult, error, transact, self, write);
}

ladder_code ladder_store_examine(ladder_store* self, ladder_transaction_body body, char** error) {
  const auto examine = [&](const Store& store) { return store.Examine(BodyOf(body)); };
  return Call(kNoResult, error, examine, self);
}

ladder_code ladder_transaction_open_board(ladder_transaction* self, ladder_text name,
                                          ladder_board** out, char** error) {
  return Call(out, error, InTransaction(&Transaction::OpenBoard), self, name);
}

ladder_code ladder_transaction_list_boards(ladder_transaction* self, ladder_text after,
                                           size_t count, ladder_board_summary_list** out,
                                           char** error) {
  return Call(out, error, InTransaction(&Transaction::ListBoards), self, after, CountOr(count));
}

ladder_code ladder_transaction_score_of(ladder_transaction* self, ladder_board* board,
                                        ladder_text member, ladder_score* out, char** error) {
  return Call(out, error, InTransaction(&Transaction::ScoreOf), self, board, member);
}

ladder_code ladder_transaction_view(ladder_transaction* self, ladder_board* board,
                                    ladder_board_view** out, char** error) {
  return Call(out, error, InTransaction(&Transaction::View), self, board);
}

ladder_code ladder_transaction_revision(ladder_transaction* self, ladder_board* board,
                                        uint64_t* out, char** error) {
  return Call(out, error, InTransaction(&Transaction::Revision), self, board);
}

ladder_code ladder_transaction_submit(ladder_transaction* self, ladder_board* board,
                                      ladder_text member, ladder_score score,
                                      const ladder_submit_options* options, ladder_change** out,
                                      char** error) {
  return Call(out, error, InTransaction(kSubmitInTransaction), self, board, member, score, options);
}

ladder_code ladder_transaction_remove(ladder_transaction* self, ladder_board* board,
                                      ladder_text member, const ladder_remove_options* options,
                                      ladder_change** out, char** error) {
  return Call(out, error, InTransaction(&Transaction::Remove), self, board, member, options);
}

ladder_code ladder_transaction_set_metadata(ladder_transaction* self, ladder_board* board,
                                            ladder_text member, ladder_bytes metadata,
                                            ladder_change** out, char** error) {
  return Call(out, error, InTransaction(&Transaction::SetMetadata), self, board, member, metadata);
}

ladder_code ladder_transaction_write(ladder_transaction* self, ladder_batch batch,
                                     ladder_change_list** out, char** error) {
  return Call(out, error, InTransaction(&Transaction::Write), self, batch);
}

ladder_code ladder_store_load(ladder_store* self, ladder_text name,
                              const ladder_board_options* options, const ladder_load_options* load,
                              ladder_loader** out, char** error) {
  return Call(out, error, StartLoad, self, name, options, load);
}

ladder_code ladder_loader_add(ladder_loader* self, ladder_text member, ladder_score score,
                              char** error) {
  return Call(kNoResult, error, AddRow, self, member, score);
}

ladder_code ladder_loader_add_rows(ladder_loader* self, ladder_load_rows rows, char** error) {
  const auto add = [&](const SharedLoad& load) {
    return load->Run([&] { return AddRows(*load, rows); });
  };
  return Call(kNoResult, error, add, self);
}

ladder_code ladder_loader_finish(ladder_loader* self, ladder_rejected_row_visitor on_rejected,
                                 ladder_progress_function progress, ladder_load_report** out,
                                 char** error) {
  return Call(out, error, FinishLoad, self, on_rejected, progress);
}

ladder_code ladder_loader_cancel(ladder_loader* self, char** error) {
  return Call(kNoResult, error, CancelLoad, self);
}

}  // extern "C"

}  // namespace ladder::c
