#include "board/bulk_load.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "board/board_scan.h"
#include "board/board_writer.h"
#include "board/boards.h"
#include "format/score_codec.h"

namespace ladder::detail {

BulkLoad::BulkLoad(Engine& engine, std::string_view name, BoardOptions board, LoadOptions options)
    : engine_(engine),
      name_(name),
      board_(std::move(board)),
      options_(std::move(options)),
      loan_(engine.cache(), engine.tuning().sort_bytes),
      progress_(engine.database(), options_.progress),
      by_member_(engine.database().folder(), engine.tuning().sort_bytes) {
  engine.database().RequireWritable();
  ValidateBoardOptions(board_);
  if (const auto existing = FindBoard(engine, name)) {
    RequireSameOptions(name, existing->options, board_);
  }
}

void BulkLoad::Add(const LoadRow& row) {
  engine_.database().RequireWritable();
  const StoredId id(board_.ties, row.member);
  const ScoreWords score = EncodeScore(board_, row.score);
  const std::string_view metadata = row.metadata.value_or(std::string_view());
  ValidateMetadata(metadata);
  encoded_.clear();
  PutVarint(encoded_, by_member_.size());
  PutVarint(encoded_, row.line);
  for (std::size_t i = 0; i < board_.columns.size(); ++i) PutWord(encoded_, score[i]);
  PutByte(encoded_, row.metadata ? 1 : 0);
  by_member_.Add(id, encoded_.append(metadata));
  commit_bytes_ += OperationBytes(board_, row.member, metadata.size());
}

std::optional<BulkLoad::Row> BulkLoad::NextRow() {
  while (const std::optional<ExternalSorter::Pair> pair = by_member_.Next()) {
    progress_.Step();
    ByteReader in(pair->value, "a loaded row");
    Row row;
    row.id = pair->key;
    row.sequence = in.Varint();
    row.line = in.Varint();
    for (std::size_t i = 0; i < board_.columns.size(); ++i) row.score[i] = in.Word();
    if (in.Byte() != 0) row.metadata = in.Rest();
    if (!options_.unique_members) return row;
    if (!previous_first_line_ || row.id != previous_id_) {
      previous_id_ = row.id;
      previous_first_line_ = row.line;
      return row;
    }
    Reject(row, previous_first_line_, {Code::kInvalidArgument, "it appears more than once"});
  }
  return std::nullopt;
}

void BulkLoad::Reject(const Row& row, std::optional<uint64_t> first_line, const Status& reason) {
  const std::string member = MemberOfId(board_.ties, row.id);
  const RejectedRow rejected{member,
                             row.line,
                             first_line,
                             {reason.code(), "member " + Quote(member) + ": " + reason.message()}};
  if (!options_.on_rejected || !CallHost(options_.on_rejected, rejected)) {
    throw Error(rejected.reason);
  }
  ++report_.skipped;
}

LoadReport BulkLoad::Finish() {
  if (FitsOneCommit()) {
    CommitRows();
  } else {
    RebuildBoard();
  }
  report_.rows = by_member_.size() - report_.skipped;
  return report_;
}

bool BulkLoad::FitsOneCommit() {
  const uint64_t rows = by_member_.size();
  if (!CheckCommitSize(rows, commit_bytes_).ok()) return false;
  if (rows <= engine_.tuning().small_load_rows) return true;
  // A submit to a cold board costs about as much as rebuilding this many members.
  constexpr uint64_t kMembersForOneSubmit = 16;
  const std::shared_ptr<BoardCell> board = FindBoard(engine_, name_);
  return board && rows * kMembersForOneSubmit <= engine_.reader().Read([&](View& view) {
    const TreeId tree = view.TreesOf(*board).entries;
    return tree ? view.Size(tree) : 0;
  });
}

void BulkLoad::CommitRows() {
  struct KeptRow {
    Row row;
    std::string id;
    std::optional<std::string> metadata;
  };
  progress_.Begin("writing rows", by_member_.size());
  std::vector<KeptRow> rows;
  while (const std::optional<Row> row = NextRow()) {
    rows.push_back({*row, std::string(row->id), std::optional<std::string>(row->metadata)});
  }
  std::ranges::sort(rows, {}, [](const KeptRow& kept) { return kept.row.sequence; });

  engine_.committer().Commit(/*sync=*/true, [&](Draft& draft) {
    const BoardTrees trees = ReadOrCreateBoard(draft, name_, board_).trees;
    report_.members = draft.Read([&](View& view) { return view.Size(trees.entries); });
    BoardWriter writer(draft, board_, trees);
    for (KeptRow& kept : rows) {
      kept.row.id = kept.id;
      const Result<Change> change = Guard([&] {
        return writer.Submit(MemberOfId(board_.ties, kept.id), DecodeScore(board_, kept.row.score),
                             {.op = options_.op, .metadata = std::move(kept.metadata)});
      });
      // Submit refuses an overflow before it changes anything.
      if (change.status().code() == Code::kInvalidArgument) {
        Reject(kept.row, std::nullopt, change.status());
        continue;
      }
      Check(change.status());
      if (change->outcome == Outcome::kInserted) ++report_.members;
    }
  });
}

void BulkLoad::RebuildBoard() {
  Rebuild rebuild(engine_, name_, board_, by_member_.size());
  BoardBuilder builder(engine_, rebuild.new_trees());
  MergeRows(rebuild, engine_.TakeSnapshot(), builder);
  builder.Finish(progress_);
  rebuild.Publish();
  report_.members = builder.size();
}

// Walks the board's members and the rows together, both in the order of ids.
void BulkLoad::MergeRows(const Rebuild& rebuild, const Snapshot& snapshot, BoardBuilder& builder) {
  // A new board merges with its new tree, which is still empty.
  const TreeId old_tree =
      (rebuild.old_trees().entries ? rebuild.old_trees() : rebuild.new_trees()).entries;
  const std::string prefix = TreeKey(old_tree);
  Scanner old = snapshot.Scan(Family::kMembers, PrefixRange(prefix));
  progress_.Begin("writing members", by_member_.size() + StoredSize(snapshot, old_tree));
  std::string id;
  std::string metadata;
  for (std::optional<Row> row = NextRow(); row || old.Valid();) {
    std::optional<Place> place;
    metadata.clear();
    if (old.Valid() && (!row || old.key().substr(prefix.size()) <= row->id)) {
      id = old.key().substr(prefix.size());
      place = DecodePlace(old_tree, old.value());
      if (place->has_metadata()) metadata = StoredMetadata(snapshot, old_tree, id);
      old.Next();
      progress_.Step();
    } else {
      id = row->id;
    }
    for (; row && row->id == id; row = NextRow()) {
      ApplyRow(*row, rebuild.first_arrival() + row->sequence, place, metadata);
    }
    builder.Add({id, *place}, metadata);
  }
}

void BulkLoad::ApplyRow(const Row& row, uint64_t arrival, std::optional<Place>& place,
                        std::string& metadata) {
  std::optional<ScoreWords> score = row.score;
  if (place) {
    const Status combined = Guard(
        [&] { score = Combine(board_, options_.op.value_or(board_.op), place->score, row.score); });
    if (!combined.ok()) return Reject(row, std::nullopt, combined);
  }
  if (!score) return;
  if (!place || place->score != *score) place = Place{*score, TieWord(board_.ties, arrival)};
  if (row.metadata) metadata = *row.metadata;
}

}  // namespace ladder::detail
