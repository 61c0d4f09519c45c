#include "api/access.h"
#include "base/scope_exit.h"
#include "board/board_writer.h"
#include "board/catalog.h"
#include "command/resolver.h"

namespace ladder {

using detail::Access;
using detail::BoardWriter;

namespace {

template <typename Write>
Result<Change> WriteWithin(const detail::TransactionLink& link, const Board& board,
                           const Write& write) {
  return detail::Guard([&] {
    const detail::BoardCell& cell = detail::Held(Access::CellOf(board));
    detail::StoreTxn& txn = link.TxnFor(cell);
    link.RequireWrites();
    return txn.Atomically([&] { return write(txn, cell); });
  });
}

}  // namespace

detail::StoreTxn& detail::TransactionLink::Txn() const {
  if (thread != std::this_thread::get_id() || txn == nullptr) {
    Fail(Code::kInvalidArgument, "a transaction is used only by its function, on that thread");
  }
  return *txn;
}

void detail::TransactionLink::RequireWrites() const {
  if (!only_reads) return;
  store->core.RequireDirectWrites();
  Fail(Code::kInvalidArgument, "Examine only reads; use Transact");
}

detail::StoreTxn& detail::TransactionLink::TxnFor(const BoardCell& board) const {
  RequireOwnHandle(Txn().core(), board.registry, board.name);
  return *txn;
}

Status Access::RunTransaction(const std::function<Status(Transaction&)>& body,
                              const std::shared_ptr<StoreState>& store, StoreTxn& txn,
                              bool only_reads) {
  Transaction transaction;
  transaction.link_ = std::make_shared<TransactionLink>();
  transaction.link_->store = store;
  transaction.link_->txn = &txn;
  transaction.link_->only_reads = only_reads;
  const ScopeExit unlink([&] { transaction.link_->txn = nullptr; });
  return Guard([&] { Check(CallHost(body, transaction)); });
}

Result<Board> Transaction::OpenBoard(std::string_view name) {
  return detail::Guard([&] {
    detail::StoreTxn& txn = link_->Txn();
    std::shared_ptr<detail::BoardCell> board = FindBoard(txn, name);
    if (!board) detail::FailNoSuchBoard(name);
    return Access::Make<Board>(link_->store, std::move(board));
  });
}

Result<std::vector<BoardSummary>> Transaction::ListBoards(std::string_view after,
                                                          std::size_t count) {
  return detail::Guard([&] {
    detail::StoreTxn& txn = link_->Txn();
    return ListBoardsOf(txn.core(), txn, after, count,
                        [&](Time expiry) { return txn.IsDue(expiry); });
  });
}

Result<std::optional<Score>> Transaction::ScoreOf(const Board& board, std::string_view member) {
  return detail::Guard([&] {
    const detail::BoardCell& cell = detail::Held(Access::CellOf(board));
    detail::MemberSlot slot(cell.options.ties, member);
    detail::StoreTxn& txn = link_->TxnFor(cell);
    txn.RequireWhole(cell);
    detail::Mutator(txn, cell).Locate(slot);
    return slot.value ? std::optional(detail::DecodeScore(cell.options, slot.value->score))
                      : std::nullopt;
  });
}

BoardView Transaction::View(const Board& board) { return Access::ViewIn(board, link_); }

Result<uint64_t> Transaction::Revision(const Board& board) {
  return detail::Guard([&] {
    const detail::BoardCell& cell = detail::Held(Access::CellOf(board));
    detail::StoreTxn& txn = link_->TxnFor(cell);
    txn.RequireWhole(cell);
    RequireExists(cell, txn.StateOf(cell).trees);
    return cell.registry->RevisionOf(cell);
  });
}

Result<Change> Transaction::Submit(const Board& board, std::string_view member, const Score& score,
                                   const SubmitOptions& options) {
  return WriteWithin(*link_, board, [&](detail::StoreTxn& txn, const detail::BoardCell& cell) {
    return BoardWriter(txn, cell).Submit(member, score, options);
  });
}

Result<Change> Transaction::Remove(const Board& board, std::string_view member,
                                   const RemoveOptions& options) {
  return WriteWithin(*link_, board, [&](detail::StoreTxn& txn, const detail::BoardCell& cell) {
    return BoardWriter(txn, cell).Remove(member, options);
  });
}

Result<Change> Transaction::SetMetadata(const Board& board, std::string_view member,
                                        std::string_view metadata) {
  return WriteWithin(*link_, board, [&](detail::StoreTxn& txn, const detail::BoardCell& cell) {
    return BoardWriter(txn, cell).SetMetadata(member, metadata);
  });
}

Result<std::vector<Change>> Transaction::Write(const Batch& batch) {
  return detail::Guard([&] {
    detail::StoreTxn& txn = link_->Txn();
    link_->RequireWrites();
    detail::CommandContext context(txn);
    return txn.Atomically([&] { return ResolveWrite(context, Access::OperationsOf(batch), {}); });
  });
}

}  // namespace ladder
