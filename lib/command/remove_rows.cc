#include "command/remove_rows.h"

#include <algorithm>
#include <utility>

#include "board/board_writer.h"
#include "board/catalog.h"

namespace ladder::detail {

namespace {

// Nothing else changes the board meanwhile, so the rows that are left always begin at one offset.
class RowRemoval final : public Job {
 public:
  RowRemoval(std::shared_ptr<BoardCell> board, BoardQuery::Span span, bool charged,
             std::string_view saved)
      : board_(std::move(board)),
        offset_(span.begin),
        left_(span.end - span.begin),
        charged_(charged),
        saved_(saved) {}

  bool Step(StoreTxn& txn, std::size_t units, Change& change) override {
    change.outcome = Outcome::kRemoved;
    if (!txn.PeekState(*board_).trees.entries) return true;  // Its deadline came.
    Mutator entries(txn, *board_);
    const std::vector<Mutator::Row> rows =
        entries.DoomedRows(offset_, std::min<uint64_t>(units, left_));
    for (const Mutator::Row& row : rows) {
      if (charged_) txn.Charge(OperationBytes(board_->options, row.id, 0), 0);
    }
    entries.RemoveRows(rows, Cause::kRemoval);
    LADDER_ASSERT(!rows.empty());
    change.count += rows.size();
    left_ -= rows.size();
    if (left_ == 0) entries.DropIfEmpty();
    return left_ == 0;
  }

  uint64_t KnownUnits() const override { return left_; }

  // It saves sort keys, which stay right even if repair changes the board before the job goes on.
  Scope Prepare(StoreTxn& txn) override {
    Mutator entries(txn, *board_);
    PutString(saved_, board_->name);
    PutVarint(saved_, board_->birth);
    for (const uint64_t offset : {offset_, offset_ + left_ - 1}) {
      const Mutator::Row row = entries.Rows(offset, 1).at(0);
      PutString(saved_, SortKey(entries.tree(), row.id, row.value));
    }
    return {{board_}};
  }
  std::string Save() const override { return saved_; }

 private:
  const std::shared_ptr<BoardCell> board_;
  const uint64_t offset_;
  uint64_t left_;
  const bool charged_;
  std::string saved_;
};

std::unique_ptr<Job> ResumeRemoval(StoreTxn& txn, std::string_view saved) {
  ByteReader in(saved, "an unfinished removal");
  std::shared_ptr<BoardCell> board = FindBoard(txn, in.String());
  if (!board || board->birth != in.Varint()) return nullptr;
  const TreeId tree = txn.PeekState(*board).trees.entries;
  const std::string_view first = in.String();
  const std::string end = std::string(in.String()) + '\0';
  in.Require(first.size() >= tree.score_bytes() && end.size() > tree.score_bytes() && first < end);
  const BoardQuery::Span span = txn.Read([&](View& view) {
    return BoardQuery::Span{view.CountBefore(tree, first), view.CountBefore(tree, end)};
  });
  if (span.begin == span.end) return nullptr;
  return std::make_unique<RowRemoval>(std::move(board), span, /*charged=*/false, saved);
}

}  // namespace

std::unique_ptr<Job> RemoveRowsCommand::Plan(CommandContext& context, const Operation& operation,
                                             std::string_view saved) const {
  StoreTxn& txn = context.txn;
  if (!saved.empty()) return ResumeRemoval(txn, saved);
  const BoardCell* board = context.FindTarget(operation);
  if (board == nullptr) {
    txn.Charge(0);
    return nullptr;
  }
  const Mutator entries(txn, *board);
  txn.RequireUnlocked(RecordKind::kBoard, board->name);
  RequireSettableScores(board->name, entries.state());
  entries.Require(BoardState::Writable::kOnlyRemovals);
  const RowSelection rows = by_score ? RowSelection(scores) : positions;
  const BoardQuery::Span span =
      txn.Read([&](View& view) { return BoardQuery(view, *board).SpanOf(rows); });
  if (!context.unlimited) txn.Charge(0, std::max<uint64_t>(span.end - span.begin, 1));
  if (span.begin == span.end) return nullptr;
  return std::make_unique<RowRemoval>(
      operation.board ? operation.board : FindBoard(txn, board->name), span, !context.unlimited,
      "");
}

}  // namespace ladder::detail
