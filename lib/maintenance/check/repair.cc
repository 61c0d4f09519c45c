#include "maintenance/check/repair.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "board/board_builder.h"
#include "board/board_scan.h"
#include "board/catalog.h"
#include "board/rebuild.h"
#include "board/record_audit.h"
#include "format/score_codec.h"
#include "maintenance/check/audit.h"
#include "maintenance/check/reopen.h"
#include "maintenance/check/stored_tree.h"
#include "maintenance/check/stray_keys.h"

namespace ladder::detail {
namespace {

enum class RepairMode : uint8_t { kBesideWriters, kAlone, kSalvage };

// A commit that changes only the counters would not be written.
void ForceCommit(StoreTxn& txn) { SetGarbage(txn, NewTrees(txn, {}), true); }

class Repairer {
 public:
  Repairer(StoreCore& core, RepairMode mode, ProgressMeter& progress, RepairNotes& notes)
      : core_(core), mode_(mode), progress_(progress), notes_(notes) {}

  void Run() {
    {
      const Snapshot snapshot = core_.TakeSnapshot();
      audit_ = AuditStore(core_, snapshot, progress_);
      notes_.problems.Add(audit_.problems);
      for (const std::string& problem : audit_.unreadable) {
        notes_.remaining.Add(problem + "; restore a backup");
      }
      // Neither the owners of keys nor the numbers in use are known for sure.
      if (!audit_.unreadable.empty()) return;
      if (audit_.has_stray_keys) ClearStrayKeys(snapshot);
    }
    if (strays_ahead_) return notes_.remaining.Add("no board can be rebuilt until those keys go");
    RaiseCounters();
    for (const DamagedBoard& board : audit_.damaged_boards) Mend(board);
    if (audit_.has_record_problems ||
        (!audit_.damaged_boards.empty() && notes_.remaining.empty())) {
      MendRecords();
    }
  }

 private:
  void ClearStrayKeys(const Snapshot& snapshot) {
    for (const Family family : kEveryDataFamily) {
      FindStrayKeys(core_.features(), snapshot, family, audit_.owned_trees, progress_,
                    [&](const StrayKeys& stray) { Clear(stray); });
    }
  }

  void Clear(const StrayKeys& stray) {
    // An id that is yet to be given out. A writer could take it at any moment.
    const bool ahead = stray.tree.serial() > audit_.marked.serial;
    if (ahead && mode_ == RepairMode::kBesideWriters) {
      strays_ahead_ = true;
      return notes_.remaining.Add("no board owns " + stray.description +
                                  "; repair the store closed");
    }
    if (!stray.derived && mode_ != RepairMode::kSalvage) {
      strays_ahead_ |= ahead;
      return LeaveForSalvage("no board owns " + stray.description);
    }
    if (!stray.derived) notes_.dropped.Add(stray.description);
    if (stray.tree) {
      core_.database().EraseRange(stray.keys.family, stray.keys.range);
    } else {
      core_.database().EraseKeys(stray.keys.family, {stray.keys.range.begin});
    }
  }

  // A mend is right only for the state that was checked, and one may bring the need for another.
  void MendRecords() {
    constexpr int kMostAttemptsBesideWriters = 3;
    for (int overtaken = 0; overtaken < kMostAttemptsBesideWriters;) {
      std::vector<RecordProblem> mendable;
      ReportLines left;
      const uint64_t checked = FindRecordProblems(mendable, left);
      if (mendable.empty()) return notes_.remaining.Add(left);
      bool mended = false;
      core_.Commit({.sync = true}, [&](StoreTxn& txn) {
        txn.RequireNoneLocked(RecordKind::kBoard);
        txn.RequireUnlocked(kJobRecord, {});
        mended = txn.last_commit() == checked;
        if (!mended) return;
        for (const RecordProblem& problem : mendable) problem.mend(txn);
        core_.timekeeper().deadlines().ForgetEarliest();
        core_.timekeeper().alarms().queue().ForgetEarliest();
        for (const auto& feature : core_.features()) feature->ForgetCachedRecords();
      });
      if (!mended) ++overtaken;
      for (const RecordProblem& problem : mendable) {
        if (mended && problem.remedy == Remedy::kSalvage) notes_.dropped.Add(problem.text);
      }
    }
    notes_.remaining.Add("writers keep changing the records to mend; repair the store closed");
  }

  // Gives the commit that it checked.
  uint64_t FindRecordProblems(std::vector<RecordProblem>& mendable, ReportLines& left) {
    const Snapshot snapshot = core_.TakeSnapshot();
    const ProblemVisitor report = [&](RecordProblem problem) {
      if (problem.remedy == Remedy::kRestore) {
        left.Add(problem.text + "; restore a backup");
      } else if (problem.remedy == Remedy::kSalvage && mode_ != RepairMode::kSalvage) {
        left.Add(problem.text + "; only salvage drops that");
      } else if (mendable.size() < kMaxCommitOperations) {
        mendable.push_back(std::move(problem));
      }
    };
    const uint64_t arrival = RecordAudit(core_, snapshot, progress_, report).Run();
    const Counters mark = DecodeMark(snapshot.Record(RecordKey(RecordKind::kMark)).value_or(""));
    // The audit of a store with damaged boards has not seen these numbers.
    if (arrival > mark.arrival) {
      mendable = {{"the arrival counter is behind", Remedy::kRebuild,
                   [missing = arrival - mark.arrival](StoreTxn& txn) {
                     txn.TakeArrivals(missing);
                     ForceCommit(txn);
                   }}};
    }
    return mark.commit;
  }

  void LeaveForSalvage(const std::string& problem) {
    notes_.remaining.Add(problem + "; only salvage drops that");
  }

  void RaiseCounters() {
    const Counters& used = audit_.used;
    if (used.arrival <= audit_.marked.arrival && used.serial <= audit_.marked.serial) return;
    core_.Commit({.sync = true}, [&](StoreTxn& txn) {
      txn.TakeArrivals(used.arrival - std::min(used.arrival, audit_.marked.arrival));
      while (txn.TakeSerial() < used.serial) {
      }
      ForceCommit(txn);
    });
  }

  void Mend(const DamagedBoard& board) {
    if (board.remedy == Remedy::kRestore) {
      notes_.remaining.Add(board.gravest_problem + "; restore a backup");
    } else if (board.remedy == Remedy::kSalvage && mode_ != RepairMode::kSalvage) {
      LeaveForSalvage(board.gravest_problem);
    } else if (board.options) {
      const Status rebuilt = Guard([&] { RebuildFromMembers(board, *board.options); });
      if (rebuilt.code() != Code::kNotFound) Check(rebuilt);  // Or it was dropped meanwhile.
    } else {
      notes_.dropped.Add("board " + Quote(board.name));
      core_.Commit({.sync = true}, [&](StoreTxn& txn) {
        txn.SetRecord(RecordKey(RecordKind::kBoard, board.name), std::nullopt);
      });
    }
  }

  void RebuildFromMembers(const DamagedBoard& board, const BoardOptions& options) {
    const bool may_collide = !board.order_agrees && TiesByArrival(options.ties);
    Rebuild rebuild(core_, board.name, options, Rebuild::Members::kSame, 0,
                    [&](StoreTxn& txn) { RequireBoard(txn, board.name); });
    BoardRecord old = rebuild.board();
    old.trees = rebuild.old_trees();

    if (const uint64_t unreadable = rebuild.CopySides(progress_)) {
      notes_.dropped.Add(std::to_string(unreadable) + " of the side entries of board " +
                         Quote(board.name));
    }
    const StoredTree tree(rebuild.snapshot(), old, old.trees.entries);
    const Cache::BudgetReservation reservation(core_.engine().cache(),
                                               2 * core_.tuning().sort_bytes);
    ExternalSorter colliding(core_.database().folder(), core_.tuning().sort_bytes);
    if (may_collide) FindCollisions(tree, board.members, colliding);

    BoardBuilder builder(core_, rebuild.new_trees());
    std::optional<ExternalSorter::Pair> collision = colliding.Next();
    uint64_t arrival = collision ? TakeArrivals(rebuild, colliding.size()) : 0;
    CopyMembers(board, tree, [&](Entry entry, std::string_view metadata) {
      if (collision && collision->key == entry.id) {
        notes_.problems.Add("board " + Quote(board.name) + ": " + tree.Name(entry.id) +
                            " shared its place with another, and now counts as a new arrival");
        entry.value.tie = TieWord(options.ties, arrival++);
        collision = colliding.Next();
      }
      builder.Add(entry, metadata);
    });
    builder.Finish(progress_);
    RequireNoMemberMissed(tree, rebuild.new_trees().entries, builder.size());
    rebuild.Publish();
    ++notes_.rebuilt_boards;
  }

  // The counts of a damaged board may be what is wrong. So where they differ from the copy, every
  // member that the old order names, as far as it can be read, is looked up in both trees.
  void RequireNoMemberMissed(const StoredTree& old, TreeId copy, uint64_t copied) {
    const Result<uint64_t> counted = Guard([&] { return StoredSize(old.snapshot(), old.id()); });
    if (counted.ok() && *counted == copied) return;
    std::optional<std::string> missed;
    Findings().Attempt(Remedy::kNone, "", [&] {
      for (SegmentStore::Scan scan = old.Order(); scan.Valid() && !missed; scan.Next()) {
        progress_.Tick();
        const std::string_view id = scan.entry().id;
        if (core_.database().Get(Family::kMembers, TreeKey(copy, id))) continue;
        const auto value = old.snapshot().Get(Family::kMembers, TreeKey(old.id(), id));
        if (value && old.Member(id, *value)) missed = old.Name(id);
      }
    });
    if (missed) Fail(Code::kDamaged, "a scan of the members passed over " + *missed);
  }

  // Only as many as are needed: a replica that takes one no longer agrees with the others.
  uint64_t TakeArrivals(const Rebuild& rebuild, uint64_t count) {
    uint64_t first = 0;
    core_.Commit({.sync = true}, [&](StoreTxn& txn) {
      first = txn.TakeArrivals(count);
      // Only a commit that changes something is written.
      SetGarbage(txn, rebuild.new_trees(), true);
    });
    return first;
  }

  // The ids of members whose sort key an earlier member has too.
  void FindCollisions(const StoredTree& tree, uint64_t members, ExternalSorter& colliding) {
    progress_.Begin("sorting members", 2 * members);
    ExternalSorter by_sort_key(core_.database().folder(), core_.tuning().sort_bytes);
    for (PrefixScan scan = tree.Members(); scan.Valid(); scan.Next()) {
      progress_.Step();
      if (const std::optional<Entry> entry = tree.MemberAt(scan)) {
        by_sort_key.Add(SortKey(tree.id(), entry->id, entry->value), entry->id);
      }
    }
    std::string previous;
    while (const std::optional<ExternalSorter::Pair> pair = by_sort_key.Next()) {
      progress_.Step();
      if (pair->key == previous) colliding.Add(pair->value, {});
      previous = pair->key;
    }
  }

  template <typename Keep>
  void CopyMembers(const DamagedBoard& board, const StoredTree& tree, const Keep& keep) {
    const auto drop = [&](const std::string& what) {
      notes_.dropped.Add(what + " of board " + Quote(board.name));
    };
    progress_.Begin("writing members", board.members);
    PrefixScan members = tree.Members();
    PrefixScan metadata = tree.Records(RecordKind::kMetadata);
    while (members.Valid() || metadata.Valid()) {
      if (!members.Valid() || (metadata.Valid() && metadata.key() < members.key())) {
        drop("the metadata of " + tree.Name(metadata.key()));
        metadata.Next();
        continue;
      }
      progress_.Step();
      const bool has_metadata = metadata.Valid() && metadata.key() == members.key();
      if (const std::optional<Entry> entry = tree.MemberAt(members)) {
        keep(*entry, has_metadata ? metadata.value() : std::string_view());
      } else {
        drop(tree.Name(members.key()));
      }
      if (has_metadata) metadata.Next();
      members.Next();
    }
  }

  StoreCore& core_;
  const RepairMode mode_;
  ProgressMeter& progress_;
  RepairNotes& notes_;
  Audit audit_;
  bool strays_ahead_ = false;  // A new tree could be given their id.
};

RepairReport ReportOf(const RepairNotes& notes) {
  return {notes.problems.Lines(), notes.dropped.Lines(), notes.remaining.Lines(),
          notes.rebuilt_boards};
}

}  // namespace

RepairReport RepairOpenStore(StoreCore& core, ProgressMeter& progress) {
  core.database().RequireWritable();
  RepairNotes notes;
  Repairer(core, RepairMode::kBesideWriters, progress, notes).Run();
  return ReportOf(notes);
}

RepairReport RepairClosedStore(const std::filesystem::path& folder, const Tuning& tuning,
                               const FeatureMaker& features, bool salvage,
                               const ProgressFunction& progress) {
  RepairNotes notes;
  const Status status = Guard([&] {
    const std::unique_ptr<StoreCore> core =
        OpenForRepair(folder, tuning, features, salvage, progress, notes);
    ProgressMeter meter(core->database(), progress);
    Repairer(*core, salvage ? RepairMode::kSalvage : RepairMode::kAlone, meter, notes).Run();
    core->Close();
    Folder closed(folder, Folder::Access::kWrite, tuning.database.env);
    if (closed.head().salvaging) closed.SetSalvaging(false, closed.head().synced_commit);
  });
  if (status.ok()) return ReportOf(notes);
  // A second run would not know of it.
  std::string message = status.message();
  for (const std::string& line : notes.dropped.Lines()) message += "; dropped so far: " + line;
  Fail(status.code(), message);
}

}  // namespace ladder::detail
