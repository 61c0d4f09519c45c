// The commands that concern one member's entry. write.h and board.h say what each one means.
#pragma once

#include "board/board_writer.h"
#include "command/command.h"
#include "format/option_fields.h"

namespace ladder::detail {

template <typename Archive, typename OperationType>
void EntryFields(Archive& archive, OperationType& operation) {
  auto& options = operation.options;
  if (archive.Present(operation.score)) ScoreFields(archive, *operation.score);
  if (archive.Present(options.op)) archive.Choice(*options.op, Op::kAdd);
  archive.Choice(options.when, When::kIfPresent);
  if (archive.Present(options.metadata)) archive.Text(*options.metadata, kMaxMetadataBytes);
  archive.Choice(options.ranks, true);
}

struct SubmitCommand {
  static constexpr CommandInfo kInfo{0, CommandInfo::Subject::kEntry};

  static void OperationFields(auto& archive, auto& operation) {
    EntryFields(archive, operation);
    archive.Require(operation.score.has_value());
  }
  static void Validate(const Operation& operation) {
    ValidateOp(operation.options.op);
    ValidateWhen(operation.options.when);
  }
  static Change Apply(CommandContext& context, const Operation& operation) {
    const BoardCell& board = context.Target(operation);
    if (!context.overlooked.empty() && context.overlooked.contains({board.id, operation.member}))
      return {};
    return BoardWriter(context.txn, board)
        .Submit(operation.member, *operation.score, operation.options);
  }
};

struct RemoveCommand {
  static constexpr CommandInfo kInfo{1, CommandInfo::Subject::kEntry};

  static void OperationFields(auto& archive, auto& operation) { EntryFields(archive, operation); }
  static Change Apply(CommandContext& context, const Operation& operation) {
    if (const BoardCell* board = context.FindTarget(operation)) {
      return BoardWriter(context.txn, *board).Remove(operation.member, {operation.options.ranks});
    }
    context.txn.Charge(operation.member.size());
    return {};
  }
};

struct SetMetadataCommand {
  static constexpr CommandInfo kInfo{2, CommandInfo::Subject::kEntry};

  static void OperationFields(auto& archive, auto& operation) {
    EntryFields(archive, operation);
    archive.Require(operation.options.metadata.has_value());
  }
  static Change Apply(CommandContext& context, const Operation& operation) {
    return BoardWriter(context.txn, context.Target(operation))
        .SetMetadata(operation.member, *operation.options.metadata);
  }
};

struct RequireCommand {
  static constexpr CommandInfo kInfo{
      .tag = 3, .subject = CommandInfo::Subject::kEntry, .yields_change = false};

  static void OperationFields(auto& archive, auto& operation) { EntryFields(archive, operation); }
  static Change Apply(CommandContext& context, const Operation& operation) {
    const BoardCell& board = context.Target(operation);
    if (!BoardWriter(context.txn, board).Require(operation.member, operation.score)) {
      context.overlooked.emplace(board.id, operation.member);
    }
    return {};
  }
};

}  // namespace ladder::detail
