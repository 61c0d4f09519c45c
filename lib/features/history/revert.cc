#include "features/history/revert.h"

#include <deque>

#include "board/board_scan.h"
#include "board/catalog.h"
#include "board/mutator.h"
#include "features/history/history_records.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

void RequireRevertible(const BoardCell& board, const BoardState& state, Time to, Time now,
                       std::optional<std::string_view> forgotten) {
  RequireHistory(board);
  RequireExists(board, state.trees);
  RequireSettableScores(board.name, state);
  RequireWritable(board.name, state, BoardState::Writable::kOnlyRemovals);
  const auto refuse = [&](Code code, const std::string& reason) {
    Fail(code, "board " + Quote(board.name) + " cannot be reverted" + reason);
  };
  if (board.options.window.length.count() > 0)
    refuse(Code::kInvalidArgument, ": it has a rolling window");
  if (to > now) refuse(Code::kInvalidArgument, " to a time that is still to come");
  if (to < std::max(now - board.options.keep_history, ChangeId::Decode(forgotten).time)) {
    refuse(Code::kConflict, " that far: it keeps its history for " +
                                std::to_string(board.options.keep_history.count() / 1000) +
                                " seconds");
  }
}

// The least key of the latest changes that are after `to`.
std::string KeyAfter(TreeId latest, Time to) {
  return std::string(SortKey(latest, ScoreWords{WordOfTime(to + std::chrono::milliseconds(1))}));
}

// One member's way back along its changes.
struct Rewind {
  bool IsAt(Time to) const { return !next || next.time <= to; }
  void Undo(std::optional<StoredChange> change) {
    if (!change)
      Fail(Code::kDamaged, "a change of " + Quote(member) + " is missing from the history");
    restored = change->before;
    if (change->old_metadata) metadata = std::move(change->old_metadata);
    next = change->previous;
  }

  std::string member;
  ChangeId next;
  std::optional<EntryValue> restored{};
  std::optional<std::string> metadata{};  // Unless it has stayed the same.
};

// It walks the latest changes in their order. Its own come after `last_arrival_`, and are passed.
class Reversion final : public Job {
 public:
  Reversion(StoreTxn& txn, std::shared_ptr<BoardCell> board, Time to,
            std::optional<std::string> member, std::string_view saved)
      : board_(std::move(board)), to_(to), member_(std::move(member)) {
    if (saved.empty()) {
      last_arrival_ = txn.TakeArrivals(0) - 1;
      cursor_ = KeyAfter(txn.PeekState(*board_).trees[kLatestChanges], to);
    } else {
      ByteReader in(saved, "an unfinished revert");
      last_arrival_ = in.Varint();
      cursor_ = in.Rest();
      in.Require(cursor_.size() >= kWordBytes);
    }
  }

  bool Step(StoreTxn& txn, std::size_t units, Change& change) override {
    const BoardTrees trees = txn.PeekState(*board_).trees;
    if (change.count == 0) change.outcome = Outcome::kUnchanged;
    if (!trees.entries) return true;
    if (waiting_.empty() && !FindMore(txn, trees[kLatestChanges], std::min(units, kMostAtOnce))) {
      return Mutator(txn, *board_).ApplyCap(units) < units;
    }
    for (; units > 0 && !waiting_.empty(); --units) {
      txn.Charge(0, 0);  // Fails once one commit has grown too large.
      auto& [key, rewind] = waiting_.front();
      if (!rewind.IsAt(to_)) {
        const ChangeId id = rewind.next;
        rewind.Undo(
            txn.Read([&](View& view) { return ReadChange(view, board_->id, trees.entries, id); }));
        continue;
      }
      Restore(txn, rewind, change);
      cursor_ = key + '\0';
      waiting_.pop_front();
    }
    return false;
  }
  Scope Prepare(StoreTxn& /*txn*/) override { return {{board_}}; }
  std::string Save() const override {
    std::string saved;
    PutString(saved, board_->name);
    PutVarint(saved, last_arrival_);
    return saved + cursor_;
  }

 private:
  static constexpr std::size_t kMostAtOnce = 1024;

  // Says whether there was any change left to look at.
  bool FindMore(StoreTxn& txn, TreeId latest, std::size_t count) {
    std::vector<Mutator::Row> rows;
    if (!member_) {
      rows = txn.Read([&](View& view) {
        return CopyRows(view, latest, view.CountBefore(latest, cursor_), count);
      });
    } else if (const std::optional<EntryValue> own = txn.Find(latest, *member_)) {
      if (std::string_view(SortKey(latest, {}, *own)) >= cursor_) rows.push_back({*member_, *own});
    }
    for (Mutator::Row& row : rows) {
      std::string key(SortKey(latest, {}, row.value));
      if (row.value.tie <= last_arrival_) {
        waiting_.emplace_back(std::move(key), Rewind{std::move(row.id), ChangeId::Of(row.value)});
      } else if (waiting_.empty()) {
        cursor_ = key + '\0';
      }
    }
    return !rows.empty();
  }

  void Restore(StoreTxn& txn, const Rewind& rewind, Change& change) {
    Mutator entries(txn, *board_);
    MemberSlot slot(board_->options.ties, rewind.member);
    entries.Locate(slot);
    const Change made =
        entries.Replace(slot, rewind.restored, rewind.metadata, Cause::kRevert, to_);
    if (made.outcome == Outcome::kUnchanged || made.outcome == Outcome::kSkipped) return;
    change.outcome = Outcome::kUpdated;
    ++change.count;
  }

  const std::shared_ptr<BoardCell> board_;
  const Time to_;
  const std::optional<std::string> member_;
  uint64_t last_arrival_ = 0;
  std::string cursor_;
  std::deque<std::pair<std::string, Rewind>> waiting_;  // Each with its key among the latest.
};

// Nullopt if the member would stay as it is.
std::optional<Restoration> Preview(const Snapshot& snapshot, const BoardCell& board, TreeId tree,
                                   Time to, Rewind rewind) {
  if (rewind.IsAt(to)) return std::nullopt;
  while (!rewind.IsAt(to)) {
    SnapshotView view(snapshot);
    rewind.Undo(ReadChange(view, board.id, tree, rewind.next));
  }
  const StoredId id(board.options.ties, rewind.member);
  std::optional<EntryValue> current = SnapshotView(snapshot).Find(tree, id);
  std::string metadata =
      current && current->has_metadata() ? StoredMetadata(snapshot, tree, id) : "";
  if (const auto stored = snapshot.Record(OwnedKey(board.id, Owned::kHiddenEntry, rewind.member))) {
    HiddenEntry hidden = DecodeHidden(tree, *stored);
    current = hidden.value;
    metadata = std::move(hidden.metadata);
  }
  if (current == rewind.restored && (!current || rewind.metadata.value_or(metadata) == metadata))
    return std::nullopt;
  const auto score = [&](const std::optional<EntryValue>& value) {
    return value ? std::optional(DecodeScore(board.options, value->score)) : std::nullopt;
  };
  return Restoration{rewind.member, score(current), score(rewind.restored)};
}

}  // namespace

void PreviewRevert(StoreCore& core, const BoardCell& board, Time to,
                   std::optional<std::string_view> member,
                   const std::function<bool(const Restoration&)>& visit) {
  const Snapshot snapshot = core.TakeSnapshot();
  const BoardState state =
      board.StateIn(snapshot.Record(RecordKey(RecordKind::kBoard, board.name)));
  RequireRevertible(board, state, to, core.timekeeper().Now(),
                    snapshot.Record(OwnedKey(board.id, kForgottenRecord)));
  const TreeId latest = state.trees[kLatestChanges];
  const auto show = [&](std::string_view id, const EntryValue& change) {
    const auto restoration =
        Preview(snapshot, board, state.trees.entries, to, {std::string(id), ChangeId::Of(change)});
    return !restoration || visit(*restoration);
  };
  if (member) {
    if (const auto own = SnapshotView(snapshot).Find(latest, *member)) show(*member, *own);
    return;
  }
  SegmentStore::Scan scan(snapshot, latest, {KeyAfter(latest, to), {}});
  while (scan.Valid() && show(scan.entry().id, scan.entry().value)) scan.Next();
}

std::unique_ptr<Job> RevertCommand::Plan(CommandContext& context, const Operation& operation,
                                         std::string_view saved) const {
  StoreTxn& txn = context.txn;
  ByteReader in(saved, "an unfinished revert");
  // A series' name may lead to a later season by the time that the job goes on.
  const std::string name =
      saved.empty() ? context.Target(operation).name : std::string(in.String());
  if (saved.empty())
    RequireExists(context.Target(operation), txn.StateOf(context.Target(operation)).trees);
  const std::shared_ptr<BoardCell> board = FindBoard(txn, name);
  if (!board) FailNoSuchBoard(name);
  txn.RequireUnlocked(RecordKind::kBoard, name);
  txn.Charge(operation.member.size());
  if (saved.empty()) {
    RequireRevertible(*board, txn.StateOf(*board), to, txn.now(),
                      txn.Record(OwnedKey(board->id, kForgottenRecord)));
  }
  return std::make_unique<Reversion>(
      txn, board, to, is_one_member ? std::optional(operation.member) : std::nullopt, in.Rest());
}

}  // namespace ladder::detail
