#include "board/bulk_load.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "board/board_options.h"
#include "board/board_scan.h"
#include "board/board_writer.h"
#include "board/catalog.h"
#include "board/staged_rows.h"
#include "format/score_codec.h"

namespace ladder::detail {

BulkLoad::BulkLoad(StoreCore& core, std::string_view name, BoardOptions board, LoadOptions options,
                   const std::atomic<bool>& cancelled)
    : core_(core),
      name_(name),
      board_(std::move(board)),
      options_(std::move(options)),
      reservation_(core.engine().cache()),
      progress_(core.database(), options_.progress, &cancelled),
      by_member_(core.database().folder(), core.tuning().sort_bytes) {
  core.database().RequireWritable();
  ValidateBoardOptions(board_);
  ValidateOp(options_.op);
  RequireSettableScores(name, core.features().StateOf({.options = board_}));
  const std::shared_ptr<BoardCell> existing = FindBoard(core, name);
  if (existing && !core.timekeeper().HasPassed(existing->expiry)) {
    RequireSameOptions(name, existing->options, board_);
  } else {
    RequireNoLeague(board_);
  }
  RequireOwnOp(name, board_, options_.op.value_or(board_.op));
}

void BulkLoad::Add(const LoadRow& row) {
  core_.database().RequireWritable();
  progress_.RequireNotCancelled();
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
  reservation_.GrowTo(by_member_.peak_bytes());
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

LoadReport BulkLoad::Finish(const ApplyStaged& apply_staged) {
  if (FitsOneCommit()) {
    CommitRows();
  } else if (NeedsEveryEvent()) {
    StageRows(apply_staged);
  } else {
    RebuildBoard();
  }
  report_.rows = by_member_.size() - report_.skipped;
  return report_;
}

bool BulkLoad::FitsOneCommit() {
  const uint64_t rows = by_member_.size();
  if (!CheckCommitSize(rows, commit_bytes_).ok()) return false;
  if (rows <= core_.tuning().small_load_rows) return true;
  // A submit to a cold board costs about as much as rebuilding this many members.
  constexpr uint64_t kMembersForOneSubmit = 16;
  return !NeedsEveryEvent() && rows * kMembersForOneSubmit <= SizeOfBoard();
}

uint64_t BulkLoad::SizeOfBoard() {
  const std::shared_ptr<BoardCell> board = FindBoard(core_, name_);
  return core_.reader().Read([&](View& view) {
    const TreeId tree = board ? board->TreesIn(view).entries : TreeId();
    return tree ? view.Size(tree) : 0;
  });
}

bool BulkLoad::NeedsEveryEvent() {
  return core_.reader().Read([&](View& view) {
    const std::optional<std::string_view> stored =
        view.Record(RecordKey(RecordKind::kBoard, name_));
    return core_.features()
        .StateOf(stored ? DecodeBoard(*stored) : BoardRecord{.options = board_})
        .needs_every_event;
  });
}

void BulkLoad::StageRows(const ApplyStaged& apply) {
  StagedRows staged(core_, board_);
  progress_.Begin("sorting rows", by_member_.size());
  while (const std::optional<Row> row = NextRow()) {
    staged.Add(row->sequence, {MemberOfId(board_.ties, row->id), row->score, row->metadata});
  }
  staged.Finish(progress_);
  report_.skipped += apply(name_, options_.op, [&](StoreTxn& txn) {
    CreateBoard(txn, name_, board_);
    RequireLoadable(txn);
    staged.AttachTo(txn, name_);
  });
  report_.members = SizeOfBoard();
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

  // The commit starts again if it meets a lock, and a row must be rejected only once.
  std::set<uint64_t> rejected;
  core_.Write({.sync = true, .calls_host = true}, [&](StoreTxn& txn) {
    CreateBoard(txn, name_, board_);
    RequireLoadable(txn);
    const std::shared_ptr<BoardCell> board = FindBoard(txn, name_);
    BoardWriter writer(txn, *board);
    for (KeptRow& kept : rows) {
      if (rejected.contains(kept.row.sequence)) continue;
      kept.row.id = kept.id;
      const Result<Change> change = Guard([&] {
        return txn.Atomically([&] {
          return writer.SubmitPastCap(MemberOfId(board_.ties, kept.id),
                                      DecodeScore(board_, kept.row.score),
                                      {.op = options_.op, .metadata = kept.metadata});
        });
      });
      if (change.status().code() == Code::kInvalidArgument) {
        Reject(kept.row, std::nullopt, change.status());
        rejected.insert(kept.row.sequence);
        continue;
      }
      Check(change.status());
    }
    writer.ApplyCap();
    report_.members = txn.Size(txn.StateOf(*board).trees.entries);
  });
}

void BulkLoad::RequireLoadable(StoreTxn& txn) const {
  progress_.RequireNotCancelled();
  if (const std::optional<BoardRecord> board = CurrentBoard(txn, name_)) {
    RequireWritable(name_, txn.features().StateOf(*board), BoardState::Writable::kFully);
  }
}

void BulkLoad::RebuildBoard() {
  Rebuild rebuild(core_, name_, board_, Rebuild::Members::kChanged, by_member_.size(),
                  [this](StoreTxn& txn) { RequireLoadable(txn); });
  if (rebuild.old_trees().used_sides != 0) {
    Fail(Code::kConflict,
         "the ranks of board " + Quote(name_) + " were marked during the load; load it again");
  }
  BoardBuilder builder(core_, rebuild.new_trees());
  const Sink keep = [&](const Entry& entry, std::string_view metadata) {
    builder.Add(entry, metadata);
  };
  if (board_.cap > 0) {
    MergeBestRows(rebuild, keep);
  } else {
    MergeRows(rebuild, keep);
  }
  rebuild.ReleaseSnapshot();
  builder.Finish(progress_);
  rebuild.Publish([this](StoreTxn& txn) {
    RequireLoadable(txn);
    for (const auto& [key, value] : hidden_) txn.SetRecord(key, value);
  });
  report_.members = builder.size();
}

// Sets all members aside, finds the sort key of the last that the cap allows, and keeps up to it.
void BulkLoad::MergeBestRows(const Rebuild& rebuild, const Sink& keep) {
  const TreeId tree = rebuild.new_trees().entries;
  const std::size_t sort_bytes = core_.tuning().sort_bytes;
  const Cache::BudgetReservation reservation(core_.engine().cache(), sort_bytes);
  ExternalSorter members(core_.database().folder(), sort_bytes / 2);
  ExternalSorter keys(core_.database().folder(), sort_bytes / 2);
  MergeRows(rebuild, [&](const Entry& entry, std::string_view metadata) {
    encoded_.clear();
    PutEntryValue(encoded_, tree, entry.value);
    members.Add(entry.id, encoded_.append(metadata));
    keys.Add(SortKey(tree, entry.id, entry.value), {});
  });
  const uint64_t kept = std::min(board_.cap, keys.size());
  progress_.Begin("applying the cap", kept + members.size());
  std::string last_key;
  for (uint64_t i = 0; i < kept; ++i, progress_.Step()) last_key = keys.Next()->key;
  for (; const std::optional<ExternalSorter::Pair> member = members.Next(); progress_.Step()) {
    ByteReader in(member->value, "a loaded member");
    const Entry entry{member->key, ReadEntryValue(in, tree)};
    if (std::string_view(SortKey(tree, entry.id, entry.value)) <= last_key) keep(entry, in.Rest());
  }
}

// Walks the board's members and the rows together, both in the order of ids.
void BulkLoad::MergeRows(const Rebuild& rebuild, const Sink& keep) {
  const Snapshot& snapshot = rebuild.snapshot();
  // A new board merges with its new tree, which is still empty.
  const TreeId old_tree =
      (rebuild.old_trees().entries ? rebuild.old_trees() : rebuild.new_trees()).entries;
  const std::string prefix = TreeKey(old_tree);
  Scanner old = snapshot.Scan(Family::kMembers, PrefixRange(prefix));
  progress_.Begin("writing members", by_member_.size() + StoredSize(snapshot, old_tree));
  const Features::HiddenTest is_hidden = core_.features().HiddenIn(snapshot, board_.id_space);
  uint64_t old_members = 0;
  std::string id;
  std::string metadata;
  for (std::optional<Row> row = NextRow(); row || old.Valid();) {
    std::optional<EntryValue> entry_value;
    metadata.clear();
    if (old.Valid() && (!row || old.key().substr(prefix.size()) <= row->id)) {
      id = old.key().substr(prefix.size());
      entry_value = DecodeEntryValue(old_tree, old.value());
      if (entry_value->has_metadata()) metadata = StoredMetadata(snapshot, old_tree, id);
      old.Next();
      ++old_members;
      progress_.Step();
    } else {
      id = row->id;
    }
    std::string hidden_key;
    if (is_hidden && !entry_value) {
      const std::string member = MemberOfId(board_.ties, id);
      if (is_hidden(member)) {
        hidden_key = OwnedKey(rebuild.board().id, Owned::kHiddenEntry, member);
      }
    }
    if (const auto value = hidden_key.empty() ? std::nullopt : snapshot.Record(hidden_key)) {
      const HiddenEntry hidden = DecodeHidden(old_tree, *value);
      entry_value = hidden.value;
      metadata = hidden.metadata;
    }
    for (; row && row->id == id; row = NextRow()) {
      ApplyRow(*row, rebuild.first_arrival() + row->sequence, entry_value, metadata);
    }
    entry_value->flags = metadata.empty() ? 0 : EntryValue::kHasMetadata;
    if (hidden_key.empty()) {
      keep({id, *entry_value}, metadata);
    } else {
      hidden_[hidden_key] = EncodeHidden(old_tree, {*entry_value, metadata});
    }
  }
  RequireWholeScan(snapshot, old_tree, name_, old_members);
}

void BulkLoad::ApplyRow(const Row& row, uint64_t arrival, std::optional<EntryValue>& entry_value,
                        std::string& metadata) {
  std::optional<ScoreWords> score = row.score;
  if (entry_value) {
    const Status combined = Guard([&] {
      score = Combine(board_, options_.op.value_or(board_.op), entry_value->score, row.score);
    });
    if (!combined.ok()) return Reject(row, std::nullopt, combined);
  }
  if (!score) return;
  if (!entry_value || entry_value->score != *score)
    entry_value = EntryValue{*score, TieWord(board_.ties, arrival)};
  if (row.metadata) metadata = *row.metadata;
}

}  // namespace ladder::detail
