#include "board/rebuild.h"

#include <map>

#include "board/board_builder.h"
#include "board/board_options.h"
#include "board/board_scan.h"
#include "board/catalog.h"
#include "board/mutator.h"

namespace ladder::detail {

Rebuild::Rebuild(StoreCore& core, std::string_view name, const BoardOptions& options,
                 Members members, uint64_t arrivals, const Step& check)
    : core_(core), name_(name), members_(members) {
  // Synced, so that no crash can leave keys under ids that will be given out again.
  core.Commit(
      {.sync = true},
      [&](StoreTxn& txn) {
        const std::optional<BoardRecord> old = ReadBoard(txn, name);
        check(txn);
        if (old) {
          RequireSameOptions(name, old->options, options);
          board_ = *old;
          old_trees_ = std::exchange(board_.trees, NewTrees(txn, options));
          old_trees_.Set(Side::kStagedRows, {});
          for (std::size_t i = 0; i < kSides; ++i) {
            const TreeId side = old_trees_.sides.at(i);
            if (side) RenewSide(txn, board_, Side(i), side.columns(), side.has_tie_word());
          }
        } else {
          RequireFreeName(txn, name);
          board_ = NewBoard(txn, options);
        }
        txn.Lock(RecordKey(RecordKind::kBoard, name), lock_);
        if (members == Members::kChanged)
          registration_.emplace(core.loads(), name_, options.id_space);
        first_arrival_ = txn.TakeArrivals(arrivals);
        SetGarbage(txn, board_.trees, true);
        for (const TreeId tree : board_.trees.All()) {
          exemptions_.emplace_back(core.engine().collector(), tree);
        }
      },
      members == Members::kChanged ? core.timekeeper().CatchUp() : Time::min());
  snapshot_.emplace(core.TakeSnapshot());
}

uint64_t Rebuild::CopySides(ProgressMeter& progress) {
  uint64_t unreadable = 0;
  for (std::size_t i = 0; i < kSides; ++i) {
    const TreeId tree = old_trees_.sides.at(i);
    if (!tree) continue;
    BoardBuilder builder(core_, {board_.trees.sides.at(i)});
    for (PrefixScan scan(snapshot(), Family::kMembers, TreeKey(tree)); scan.Valid(); scan.Next()) {
      progress.Tick();
      const Result<EntryValue> value = Guard([&] { return DecodeEntryValue(tree, scan.value()); });
      if (value.ok() && scan.key().size() <= kMaxIdBytes) {
        builder.AddAsItIs({scan.key(), *value});
      } else {
        ++unreadable;
      }
    }
    builder.Finish(progress);
  }
  return unreadable;
}

void Rebuild::CopyMembers(ProgressMeter& progress) {
  if (CopySides(progress) > 0) Fail(Code::kDamaged, "board " + Quote(name_) + " needs repair");
  const TreeId tree = old_trees_.entries;
  BoardBuilder builder(core_, board_.trees);
  progress.Begin("writing members", StoredSize(snapshot(), tree));
  for (PrefixScan scan(snapshot(), Family::kMembers, TreeKey(tree)); scan.Valid(); scan.Next()) {
    progress.Step();
    const Entry entry{scan.key(), DecodeEntryValue(tree, scan.value())};
    builder.Add(entry,
                entry.value.has_metadata() ? StoredMetadata(snapshot(), tree, entry.id) : "");
  }
  RequireWholeScan(snapshot(), tree, name_, builder.size());
  ReleaseSnapshot();
  builder.Finish(progress);
}

void Rebuild::ReleaseSnapshot() {
  if (!snapshot_) return;
  for (const auto& revisit : core_.loads().IdsToRevisit(name_)) {
    SnapshotView view(*snapshot_);
    hidden_then_[revisit.first] =
        core_.features().HidesIn(view, board_.options.id_space, revisit.first);
  }
  snapshot_.reset();
}

// An id that was hidden or unhidden during a load first goes back to the side on which the load saw
// it. Once the board has the loaded entries, the id moves again.
void Rebuild::Publish(const Step& also) {
  const std::string& space = board_.options.id_space;
  ReleaseSnapshot();
  core_.Commit(
      {.sync = true},
      [&](StoreTxn& txn) {
        std::map<std::string, bool> hidden_now;
        for (const auto& [id, was_hidden] : core_.loads().IdsToRevisit(name_)) {
          hidden_then_.emplace(id, was_hidden);
          hidden_now[id] = txn.Hides(space, id);
        }
        txn.IgnoreLocks();
        // Deadlines do not wait for a rebuild, so the board may have ended or gone meanwhile.
        const std::shared_ptr<BoardCell> old = FindBoard(txn, name_);
        if (old_trees_.entries && (!old || old->id != board_.id)) FailNoSuchBoard(name_);
        BoardRecord board =
            old ? *PeekBoard(txn, name_) : BoardRecord{board_.id, board_.options, {}, board_.birth};
        if (members_ == Members::kChanged) Announce(txn, {BoardEvent::Kind::kUnlist, name_, board});
        if (old) WriteBoard(txn, name_, board);
        for (const auto& [id, hidden] : hidden_now) {
          if (!old) break;
          if (hidden_then_.at(id)) {
            Mutator(txn, *old).SetHidden(id, true);
          } else {
            txn.SetRecord(OwnedKey(board_.id, Owned::kHiddenEntry, id), std::nullopt);
          }
        }
        BoardTrees published = board_.trees;
        BoardTrees replaced = old_trees_;
        for (std::size_t i = 0; i < kSides; ++i) {
          // Staged rows are not copied, and a rollover may have passed a tree to the next season.
          if (board.trees.sides.at(i) == old_trees_.sides.at(i)) continue;
          published.Set(Side(i), board.trees.sides.at(i));
          replaced.Set(Side(i), {});
        }
        board.trees = published;
        WriteBoard(txn, name_, board);
        SetGarbage(txn, published, false);
        SetGarbage(txn, replaced, true);
        if (also) also(txn);
        const std::shared_ptr<BoardCell> loaded = FindBoard(txn, name_);
        // Hiding comes first, because that makes room under a cap.
        for (const bool hide : {true, false}) {
          for (const auto& [id, hidden] : hidden_now) {
            if (hidden == hide) Mutator(txn, *loaded).SetHidden(id, hide);
          }
        }
      },
      members_ == Members::kChanged ? core_.timekeeper().CatchUp() : Time::min());
}

}  // namespace ladder::detail
