#include "api/access.h"
#include "api/operations.h"
#include "board/board_writer.h"

namespace ladder {

using detail::Access;
using detail::BoardWriter;

namespace {

template <typename Write>
Result<Change> WriteWithin(const detail::TransactionLink& link, const Board& board,
                           const Write& write) {
  return detail::Guard([&] {
    const detail::BoardCell& cell = detail::Held(Access::CellOf(board));
    detail::Draft& draft = link.DraftFor(cell);
    BoardWriter writer(draft, cell);
    return draft.Atomically([&] { return write(writer); });
  });
}

}  // namespace

detail::Draft& detail::TransactionLink::DraftFor(const BoardCell& board) const {
  if (thread != std::this_thread::get_id() || draft == nullptr) {
    Fail(Code::kInvalidArgument, "a transaction is used only by its function, on that thread");
  }
  RequireOwnBoard(*engine, board);
  return *draft;
}

Status Access::RunTransaction(const std::function<Status(Transaction&)>& body, Engine& engine,
                              Draft& draft) {
  Transaction transaction;
  transaction.link_ = std::make_shared<TransactionLink>();
  transaction.link_->engine = &engine;
  transaction.link_->draft = &draft;
  Status status = Guard([&] { Check(CallHost(body, transaction)); });
  transaction.link_->draft = nullptr;
  return status;
}

Result<std::optional<Score>> Transaction::ScoreOf(const Board& board, std::string_view member) {
  return View(board).ScoreOf(member);
}

BoardView Transaction::View(const Board& board) { return Access::ViewIn(board, link_); }

Result<Change> Transaction::Submit(const Board& board, std::string_view member, const Score& score,
                                   const SubmitOptions& options) {
  return WriteWithin(*link_, board,
                     [&](BoardWriter& writer) { return writer.Submit(member, score, options); });
}

Result<Change> Transaction::Remove(const Board& board, std::string_view member,
                                   const RemoveOptions& options) {
  return WriteWithin(*link_, board,
                     [&](BoardWriter& writer) { return writer.Remove(member, options); });
}

Result<Change> Transaction::SetMetadata(const Board& board, std::string_view member,
                                        std::string_view metadata) {
  return WriteWithin(*link_, board,
                     [&](BoardWriter& writer) { return writer.SetMetadata(member, metadata); });
}

}  // namespace ladder
