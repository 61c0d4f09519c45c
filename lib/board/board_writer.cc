#include "board/board_writer.h"

#include <string>

#include "board/boards.h"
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

BoardWriter::BoardWriter(Draft& draft, const BoardCell& board)
    : BoardWriter(draft, board.options, RequireExists(board, draft.TreesOf(board))) {
  draft.RequireNotRebuilding(board.name);
}

Change BoardWriter::Submit(std::string_view member, const Score& score,
                           const SubmitOptions& options) {
  const StoredId id(options_.ties, member);
  const ScoreWords submitted = EncodeScore(options_, score);
  if (options.metadata) ValidateMetadata(*options.metadata);
  draft_.Charge(OperationBytes(options_, member, options.metadata ? options.metadata->size() : 0));

  const std::optional<Place> current = draft_.Find(trees_.entries, id);
  const bool skipped = options.when == (current ? When::kIfNew : When::kIfPresent);
  std::optional<ScoreWords> resulting;
  if (!skipped) {
    resulting = current
                    ? Combine(options_, options.op.value_or(options_.op), current->score, submitted)
                    : submitted;
  }
  std::optional<Place> next = current;
  if (resulting && (!current || current->score != *resulting)) {
    next = Place{*resulting, TieWord(options_.ties, draft_.TakeArrivals(1))};
  }

  const std::optional<uint64_t> old_rank = options.ranks ? RankAt(current) : std::nullopt;
  std::optional<std::string_view> metadata;
  if (resulting && options.metadata) metadata = *options.metadata;
  Change change = Replace(id, current, next, metadata);
  if (skipped) change.outcome = Outcome::kSkipped;
  change.old_rank = old_rank;
  if (options.ranks) change.new_rank = RankAt(next);
  return change;
}

Change BoardWriter::Remove(std::string_view member, const RemoveOptions& options) {
  const StoredId id(options_.ties, member);
  draft_.Charge(OperationBytes(options_, member, 0));
  const std::optional<Place> current = draft_.Find(trees_.entries, id);
  const std::optional<uint64_t> old_rank = options.ranks ? RankAt(current) : std::nullopt;
  Change change = Replace(id, current, std::nullopt, "");
  change.old_rank = old_rank;
  return change;
}

Change BoardWriter::SetMetadata(std::string_view member, std::string_view metadata) {
  const StoredId id(options_.ties, member);
  ValidateMetadata(metadata);
  draft_.Charge(OperationBytes(options_, member, metadata.size()));
  const std::optional<Place> current = draft_.Find(trees_.entries, id);
  return Replace(id, current, current, metadata);
}

void BoardWriter::Require(std::string_view member, const std::optional<Score>& score) {
  const StoredId id(options_.ties, member);
  if (score) EncodeScore(options_, *score);
  draft_.Charge(OperationBytes(options_, member, 0));
  const std::optional<Score> current = ScoreAt(draft_.Find(trees_.entries, id));
  if (current == score) return;
  const auto describe = [this](const std::optional<Score>& described) {
    return described ? "the score " + FormatScore(options_, *described) : "no score";
  };
  Fail(Code::kConflict, "member " + Quote(member) + " has " + describe(current) +
                            ", and the precondition asks for " + describe(score));
}

Change BoardWriter::Replace(std::string_view id, const std::optional<Place>& current,
                            std::optional<Place> next, std::optional<std::string_view> metadata) {
  Change change;
  if (!current && !next) return change;
  change.old_score = ScoreAt(current);
  change.new_score = ScoreAt(next);

  const bool had_metadata = current && current->has_metadata();
  const bool new_metadata = metadata && ReplaceMetadata(id, had_metadata, *metadata);
  if (next) next->flags = (metadata ? !metadata->empty() : had_metadata) ? Place::kHasMetadata : 0;
  if (current != next) draft_.SetEntry(trees_.entries, id, current, next);
  if (trees_.distinct && (!current || !next || current->score != next->score)) {
    if (current) CountScore(current->score, -1);
    if (next) CountScore(next->score, 1);
  }

  if (!current || !next) {
    change.outcome = next ? Outcome::kInserted : Outcome::kRemoved;
  } else {
    change.outcome = current != next || new_metadata ? Outcome::kUpdated : Outcome::kUnchanged;
  }
  return change;
}

bool BoardWriter::ReplaceMetadata(std::string_view id, bool had_some, std::string_view metadata) {
  if (!had_some && metadata.empty()) return false;
  const std::string key = RecordKey(RecordKind::kMetadata, trees_.entries, id);
  if (had_some && !metadata.empty() && draft_.Record(key) == metadata) return false;
  draft_.SetRecord(key, metadata.empty() ? std::nullopt : std::optional(metadata));
  return true;
}

void BoardWriter::CountScore(const ScoreWords& score, int64_t delta) {
  const SortKey id(trees_.distinct, score);
  const std::optional<Place> current = draft_.Find(trees_.distinct, id);
  if (!current && delta < 0) Fail(Code::kDamaged, "a score is missing from the distinct scores");
  const uint64_t members = (current ? current->tie : 0) + delta;
  draft_.SetEntry(trees_.distinct, id, current,
                  members > 0 ? std::optional(Place{score, members}) : std::nullopt);
}

std::optional<Score> BoardWriter::ScoreAt(const std::optional<Place>& place) const {
  if (!place) return std::nullopt;
  return DecodeScore(options_, place->score);
}

std::optional<uint64_t> BoardWriter::RankAt(const std::optional<Place>& place) {
  if (!place) return std::nullopt;
  return draft_.Read([&](View& view) {
    return view.CountBefore(trees_.entries, SortKey(trees_.entries, place->score)) + 1;
  });
}

}  // namespace ladder::detail
