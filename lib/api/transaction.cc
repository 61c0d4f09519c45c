#include "api/access.h"
#include "board/board_writer.h"
#include "board/catalog.h"
#include "command/resolver.h"
#include "features/polls/poll.h"

namespace ladder {

using detail::Access;
using detail::BoardWriter;

namespace {

template <typename Write>
Result<Change> WriteWithin(const detail::TransactionLink& link, const Board& board,
                           const Write& write) {
  return detail::Guard([&] {
    const detail::BoardCell& cell = detail::Held(Access::CellOf(board));
    detail::WriteTxn& txn = link.TxnFor(cell);
    link.RequireWrites();
    return txn.Atomically([&] { return write(txn, cell); });
  });
}

}  // namespace

detail::TimedCommit& detail::TransactionLink::Commit() const {
  if (thread != std::this_thread::get_id() || commit == nullptr) {
    Fail(Code::kInvalidArgument, "a transaction is used only by its function, on that thread");
  }
  return *commit;
}

void detail::TransactionLink::RequireWrites() const {
  if (!only_reads) return;
  store->RequireDirectWrites();
  Fail(Code::kInvalidArgument, "Examine only reads; use Transact");
}

detail::WriteTxn& detail::TransactionLink::TxnFor(const BoardCell& board) const {
  RequireOwnHandle(Commit().engine(), board.registry, board.name);
  return commit->txn();
}

Status Access::RunTransaction(const std::function<Status(Transaction&)>& body,
                              const std::shared_ptr<StoreState>& store, WriteTxn& txn,
                              bool only_reads) {
  TimedCommit commit(store->timekeeper, txn);
  Transaction transaction;
  transaction.link_ = std::make_shared<TransactionLink>();
  transaction.link_->store = store;
  transaction.link_->commit = &commit;
  transaction.link_->only_reads = only_reads;
  Status status = Guard([&] { Check(CallHost(body, transaction)); });
  transaction.link_->commit = nullptr;
  return status;
}

Result<Board> Transaction::OpenBoard(std::string_view name) {
  return detail::Guard([&] {
    detail::TimedCommit& commit = link_->Commit();
    std::shared_ptr<detail::BoardCell> board = FindBoard(commit.engine(), commit.txn(), name);
    if (!board) detail::FailNoSuchBoard(name);
    return Access::Make<Board>(link_->store, std::move(board));
  });
}

Result<std::vector<BoardSummary>> Transaction::ListBoards(std::string_view after,
                                                          std::size_t count) {
  return detail::Guard([&] {
    return ListBoardsOf(link_->Commit().txn(), after, count, [](Time /*expiry*/) { return false; });
  });
}

Result<std::optional<Score>> Transaction::ScoreOf(const Board& board, std::string_view member) {
  return detail::Guard([&] {
    const detail::BoardCell& cell = detail::Held(Access::CellOf(board));
    detail::MemberSlot slot(cell.options.ties, member);
    detail::Mutator(link_->TxnFor(cell), cell).Locate(slot);
    return slot.value ? std::optional(detail::DecodeScore(cell.options, slot.value->score))
                      : std::nullopt;
  });
}

BoardView Transaction::View(const Board& board) { return Access::ViewIn(board, link_); }

Result<Change> Transaction::Submit(const Board& board, std::string_view member, const Score& score,
                                   const SubmitOptions& options) {
  return WriteWithin(*link_, board, [&](detail::WriteTxn& txn, const detail::BoardCell& cell) {
    return BoardWriter(txn, cell).Submit(member, score, options);
  });
}

Result<Change> Transaction::Remove(const Board& board, std::string_view member,
                                   const RemoveOptions& options) {
  return WriteWithin(*link_, board, [&](detail::WriteTxn& txn, const detail::BoardCell& cell) {
    return RemoveMember(txn, cell, member, options);
  });
}

Result<Change> Transaction::SetMetadata(const Board& board, std::string_view member,
                                        std::string_view metadata) {
  return WriteWithin(*link_, board, [&](detail::WriteTxn& txn, const detail::BoardCell& cell) {
    return BoardWriter(txn, cell).SetMetadata(member, metadata);
  });
}

Result<std::vector<Change>> Transaction::Write(const Batch& batch) {
  return detail::Guard([&] {
    detail::TimedCommit& commit = link_->Commit();
    link_->RequireWrites();
    return commit.txn().Atomically(
        [&] { return detail::Resolver(commit).Resolve(Access::OperationsOf(batch), {}); });
  });
}

}  // namespace ladder
