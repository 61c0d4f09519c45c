#include "board/board_writer.h"

#include <algorithm>
#include <string>

#include "board/board_options.h"
#include "board/catalog.h"
#include "board/score_text.h"
#include "format/score_codec.h"

namespace ladder::detail {

std::optional<ScoreWords> Combine(const BoardOptions& board, Op op, const ScoreWords& current,
                                  const ScoreWords& submitted) {
  switch (op) {
    case Op::kSet:
      return submitted;
    case Op::kBest:
      return submitted < current ? std::optional(submitted) : std::nullopt;
    case Op::kAdd:
      return AddScores(board, current, submitted);
  }
  Fail(Code::kInvalidArgument, "the op is none of set, best and add");
}

void ValidateMetadata(std::string_view metadata) {
  if (metadata.size() <= kMaxMetadataBytes) return;
  Fail(Code::kInvalidArgument, "metadata of " + std::to_string(metadata.size()) +
                                   " bytes is past the limit of " +
                                   std::to_string(kMaxMetadataBytes));
}

void ValidateOp(std::optional<Op> op) {
  if (op > Op::kAdd) Fail(Code::kInvalidArgument, "the op is none of set, best and add");
}

void ValidateWhen(When when) {
  if (when <= When::kIfPresent) return;
  Fail(Code::kInvalidArgument, "`when` is none of always, if new and if present");
}

BoardWriter::BoardWriter(StoreTxn& txn, const BoardCell& board)
    : txn_(txn), board_(board), entries_(txn, board) {
  txn.RequireUnlocked(RecordKind::kBoard, board.name);
}

Change BoardWriter::Submit(std::string_view member, const Score& score,
                           const SubmitOptions& options) {
  Change change = SubmitPastCap(member, score, options);
  if (entries_.state().cap == 0 || change.outcome != Outcome::kInserted) return change;
  // A hidden member pushes nobody off, and is not pushed off itself.
  entries_.ApplyCap();
  MemberSlot slot(board_.options.ties, member);
  entries_.Locate(slot);
  return slot.value ? change : Change();
}

Change BoardWriter::SubmitPastCap(std::string_view member, const Score& score,
                                  const SubmitOptions& options) {
  const BoardOptions& board = board_.options;
  ValidateOp(options.op);
  ValidateWhen(options.when);
  RequireSettableScores(board_.name, entries_.state());
  entries_.Require(BoardState::Writable::kFully);
  MemberSlot slot(board.ties, member);
  const ScoreWords submitted = EncodeScore(board, score);
  if (options.metadata) ValidateMetadata(*options.metadata);
  txn_.Charge(OperationBytes(board, member, options.metadata ? options.metadata->size() : 0));

  const Op op = options.op.value_or(board.op);
  const bool tells = entries_.state().needs_every_event;
  if (tells) {
    RequireOwnOp(board_.name, board, op);
    entries_.TellListeners([&](Feature& feature) { feature.BeforeSubmit(txn_, board_, member); });
  }
  entries_.Locate(slot);
  const bool skipped = options.when == (slot.value ? When::kIfNew : When::kIfPresent);
  std::optional<ScoreWords> resulting;
  if (!skipped) {
    resulting = slot.value ? Combine(board, op, slot.value->score, submitted) : submitted;
  }
  const std::optional<EntryValue> next =
      resulting ? entries_.Reaching(slot, *resulting) : slot.value;

  const bool ranks = options.ranks && !slot.hidden;
  const std::optional<uint64_t> old_rank = ranks ? entries_.RankAt(slot.value) : std::nullopt;
  std::optional<std::string_view> metadata;
  if (resulting && options.metadata) metadata = *options.metadata;
  Change change = entries_.Replace(slot, next, metadata, Cause::kWrite);
  if (skipped) change.outcome = Outcome::kSkipped;
  if (tells && !skipped) {
    entries_.TellListeners(
        [&](Feature& feature) { feature.AfterSubmit(txn_, board_, member, submitted); });
  }
  change.old_rank = old_rank;
  if (ranks) change.new_rank = entries_.RankAt(next);
  return change;
}

Change BoardWriter::Remove(std::string_view member, const RemoveOptions& options) {
  entries_.Require(BoardState::Writable::kOnlyRemovals);
  MemberSlot slot(board_.options.ties, member);
  txn_.Charge(OperationBytes(board_.options, member, 0));
  entries_.Locate(slot);
  const std::optional<uint64_t> old_rank =
      options.ranks ? entries_.RankAt(slot.visible()) : std::nullopt;
  Change change = entries_.Replace(slot, std::nullopt, std::nullopt, Cause::kRemoval);
  change.old_rank = old_rank;
  if (slot.value) entries_.DropIfEmpty();
  return change;
}

Change BoardWriter::SetMetadata(std::string_view member, std::string_view metadata) {
  entries_.Require(BoardState::Writable::kFully);
  MemberSlot slot(board_.options.ties, member);
  ValidateMetadata(metadata);
  txn_.Charge(OperationBytes(board_.options, member, metadata.size()));
  entries_.Locate(slot);
  return entries_.Replace(slot, slot.value, metadata, Cause::kWrite);
}

bool BoardWriter::Require(std::string_view member, const std::optional<Score>& score) {
  MemberSlot slot(board_.options.ties, member);
  if (score) EncodeScore(board_.options, *score);
  txn_.Charge(OperationBytes(board_.options, member, 0));
  entries_.Locate(slot);
  std::optional<Score> current;
  if (slot.value) current = DecodeScore(board_.options, slot.value->score);
  if (current == score || (slot.hidden && !score)) return current == score;
  const auto describe = [this](const std::optional<Score>& described) {
    return described ? "the score " + FormatScore(board_.options, *described) : "no score";
  };
  Fail(Code::kConflict, "member " + Quote(member) + " has " + describe(current) +
                            ", and the precondition asks for " + describe(score));
}

}  // namespace ladder::detail
