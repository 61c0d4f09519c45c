// Submits a load's staged rows one by one, as a job. Only a Loader makes this command.
#pragma once

#include "board/board_writer.h"
#include "board/catalog.h"
#include "board/staged_rows.h"
#include "command/command.h"

namespace ladder::detail {

// Its count is that of the rows that were refused.
class LoadApplication final : public Job {
 public:
  LoadApplication(std::shared_ptr<BoardCell> board, std::optional<Op> op, uint64_t next)
      : board_(std::move(board)), op_(op), next_(next) {}

  bool Step(StoreTxn& txn, std::size_t units, Change& change) override {
    const BoardState state = txn.PeekState(*board_);
    const TreeId staged = state.trees[Side::kStagedRows];
    if (!staged) return true;
    std::vector<std::string> rows;
    txn.ScanRecords({StagedRowKey(staged, next_), StagedRowKey(staged, UINT64_MAX)},
                    [&](std::string_view key, std::string_view value) {
                      next_ = PaddedWord(key, key.size() - kWordBytes) + 1;
                      rows.emplace_back(value);
                      return rows.size() < units;
                    });
    for (const std::string& value : rows) {
      txn.ResetCharges();
      const StagedRow row = DecodeStagedRow(board_->options, value);
      const Status submitted = Guard([&] {
        txn.Atomically([&] {
          BoardWriter(txn, *board_)
              .SubmitPastCap(row.member, DecodeScore(board_->options, row.score),
                             {.op = op_, .metadata = std::optional<std::string>(row.metadata)});
        });
      });
      // Its season may have closed since the job was decided.
      if (submitted.code() != Code::kInvalidArgument && submitted.code() != Code::kConflict)
        Check(submitted);
      if (!submitted.ok()) ++change.count;
    }
    if (!rows.empty() || Mutator(txn, *board_).ApplyCap(units) == units) return false;
    BoardRecord record = *PeekBoard(txn, board_->name);
    DiscardSide(txn, record, Side::kStagedRows);
    WriteBoard(txn, board_->name, record);
    return true;
  }
  uint64_t KnownUnits() const override { return UINT64_MAX; }
  Scope Prepare(StoreTxn& /*txn*/) override { return {{board_}}; }
  std::string Save() const override { return EncodeNumber(next_); }

 private:
  const std::shared_ptr<BoardCell> board_;
  const std::optional<Op> op_;
  uint64_t next_;
};

struct ApplyLoadCommand {
  static constexpr CommandInfo kInfo{25, CommandInfo::Subject::kName};

  static void Fields(auto& archive, auto& command) {
    if (archive.Present(command.op)) archive.Choice(*command.op, Op::kAdd);
  }
  std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                            std::string_view saved) const {
    std::shared_ptr<BoardCell> board = FindBoard(context.txn, operation.name());
    if (!board) return nullptr;
    return std::make_unique<LoadApplication>(std::move(board), op,
                                             saved.empty() ? 0 : DecodeNumber(saved));
  }

  std::optional<Op> op;
};

}  // namespace ladder::detail
