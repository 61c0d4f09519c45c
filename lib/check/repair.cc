#include "check/repair.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "board/board_builder.h"
#include "board/board_scan.h"
#include "board/boards.h"
#include "board/rebuild.h"
#include "check/audit.h"
#include "check/live_check.h"
#include "check/reopen.h"
#include "check/stored_tree.h"
#include "check/stray_keys.h"
#include "format/score_codec.h"

namespace ladder::detail {
namespace {

enum class RepairMode : uint8_t { kBesideWriters, kAlone, kSalvage };

// A commit that changes only the counters would not be written.
void ForceCommit(Draft& draft) { MarkGarbage(draft, NewTrees(draft, {}), true); }

class Repairer {
 public:
  Repairer(Engine& engine, RepairMode mode, ProgressMeter& progress, RepairLog& log)
      : engine_(engine), mode_(mode), progress_(progress), log_(log) {}

  void Run() {
    {
      const Snapshot snapshot = engine_.TakeSnapshot();
      audit_ = AuditStore(engine_, snapshot, progress_);
      log_.problems.Add(audit_.problems);
      for (const std::string& problem : audit_.unreadable) {
        log_.remaining.Add(problem + "; restore a backup");
      }
      // Neither the owners of keys nor the numbers in use are known for sure.
      if (!audit_.unreadable.empty()) return;
      if (audit_.has_stray_keys) ClearStrayKeys(snapshot);
    }
    if (strays_ahead_) return log_.remaining.Add("no board can be rebuilt until those keys go");
    RaiseCounters();
    for (const DamagedBoard& board : audit_.damaged_boards) Mend(board);
    if (audit_.has_live_problems || (!audit_.damaged_boards.empty() && log_.remaining.empty())) {
      MendLiveRecords();
    }
  }

 private:
  void ClearStrayKeys(const Snapshot& snapshot) {
    for (const Family family : {Family::kRecords, Family::kMembers, Family::kOrder}) {
      FindStrayKeys(snapshot, family, audit_.owned_trees, progress_,
                    [&](const StrayKeys& stray) { Clear(stray); });
    }
  }

  void Clear(const StrayKeys& stray) {
    // An id that is yet to be given out. A writer could take it at any moment.
    const bool ahead = stray.tree.serial() > audit_.marked.serial;
    if (ahead && mode_ == RepairMode::kBesideWriters) {
      strays_ahead_ = true;
      return log_.remaining.Add("no board owns " + stray.description + "; repair the store closed");
    }
    if (!stray.derived && mode_ != RepairMode::kSalvage) {
      strays_ahead_ |= ahead;
      return LeaveForSalvage("no board owns " + stray.description);
    }
    if (!stray.derived) log_.dropped.Add(stray.description);
    if (stray.tree) {
      engine_.database().EraseRange(stray.keys.family, stray.keys.range);
    } else {
      engine_.database().EraseKeys(stray.keys.family, {stray.keys.range.begin});
    }
  }

  // A mend is right only for the state that was checked, and one may bring the need for another.
  void MendLiveRecords() {
    constexpr int kMostAttemptsBesideWriters = 3;
    for (int overtaken = 0; overtaken < kMostAttemptsBesideWriters;) {
      std::vector<LiveProblem> mendable;
      ReportLines left;
      const uint64_t checked = FindLiveProblems(mendable, left);
      if (mendable.empty()) return log_.remaining.Add(left);
      bool mended = false;
      engine_.committer().Commit(/*sync=*/true, [&](Draft& draft) {
        draft.RequireNoRebuilds();
        mended = draft.last_commit() == checked;
        if (!mended) return;
        for (const LiveProblem& problem : mendable) problem.mend(engine_, draft);
      });
      if (!mended) ++overtaken;
      for (const LiveProblem& problem : mendable) {
        if (mended && problem.remedy == Remedy::kSalvage) log_.dropped.Add(problem.text);
      }
    }
    log_.remaining.Add("writers keep changing the records to mend; repair the store closed");
  }

  // Gives the commit that it checked.
  uint64_t FindLiveProblems(std::vector<LiveProblem>& mendable, ReportLines& left) {
    const Snapshot snapshot = engine_.TakeSnapshot();
    const uint64_t arrival =
        CheckLiveRecords(engine_, snapshot, progress_, [&](LiveProblem problem) {
          if (problem.remedy == Remedy::kRestore) {
            left.Add(problem.text + "; restore a backup");
          } else if (problem.remedy == Remedy::kSalvage && mode_ != RepairMode::kSalvage) {
            left.Add(problem.text + "; only salvage drops that");
          } else if (mendable.size() < kMaxCommitOperations) {
            mendable.push_back(std::move(problem));
          }
        });
    const Counters mark =
        DecodeMark(snapshot.Get(Family::kRecords, RecordKey(RecordKind::kMark)).value_or(""));
    // The audit of a store with damaged boards has not seen these numbers.
    if (arrival > mark.arrival) {
      mendable = {{"the arrival counter is behind", Remedy::kRebuild,
                   [missing = arrival - mark.arrival](Engine& /*engine*/, Draft& draft) {
                     draft.TakeArrivals(missing);
                     ForceCommit(draft);
                   }}};
    }
    return mark.commit;
  }

  void LeaveForSalvage(const std::string& problem) {
    log_.remaining.Add(problem + "; only salvage drops that");
  }

  void RaiseCounters() {
    const Counters& used = audit_.used;
    if (used.arrival <= audit_.marked.arrival && used.serial <= audit_.marked.serial) return;
    engine_.committer().Commit(/*sync=*/true, [&](Draft& draft) {
      draft.TakeArrivals(used.arrival - std::min(used.arrival, audit_.marked.arrival));
      while (draft.TakeSerial() < used.serial) {
      }
      ForceCommit(draft);
    });
  }

  void Mend(const DamagedBoard& board) {
    if (board.remedy == Remedy::kRestore) {
      log_.remaining.Add(board.gravest_problem + "; restore a backup");
    } else if (board.remedy == Remedy::kSalvage && mode_ != RepairMode::kSalvage) {
      LeaveForSalvage(board.gravest_problem);
    } else if (board.options) {
      const Status rebuilt = Guard([&] { RebuildFromMembers(board, *board.options); });
      if (rebuilt.code() != Code::kNotFound) Check(rebuilt);  // Or it was dropped meanwhile.
    } else {
      log_.dropped.Add("board " + Quote(board.name));
      engine_.committer().Commit(/*sync=*/true, [&](Draft& draft) {
        draft.SetRecord(RecordKey(RecordKind::kBoard, board.name), std::nullopt);
      });
    }
  }

  void RebuildFromMembers(const DamagedBoard& board, const BoardOptions& options) {
    const bool may_collide = !board.order_agrees && TiesByArrival(options.ties);
    Rebuild rebuild(engine_, board.name, options, 0,
                    [&](Draft& draft) { RequireBoard(draft, board.name); });
    BoardRecord old = rebuild.board();
    old.trees = rebuild.old_trees();

    const Snapshot snapshot = engine_.TakeSnapshot();
    const StoredTree tree(snapshot, old, old.trees.entries);
    const Cache::Loan loan(engine_.cache(), 2 * engine_.tuning().sort_bytes);
    ExternalSorter colliding(engine_.database().folder(), engine_.tuning().sort_bytes);
    if (may_collide) FindCollisions(tree, board.members, colliding);

    BoardBuilder builder(engine_, rebuild.new_trees());
    std::optional<ExternalSorter::Pair> collision = colliding.Next();
    uint64_t arrival = collision ? TakeArrivals(rebuild, colliding.size()) : 0;
    CopyMembers(board, tree, [&](Entry entry, std::string_view metadata) {
      if (collision && collision->key == entry.id) {
        log_.problems.Add("board " + Quote(board.name) + ": " + tree.Name(entry.id) +
                          " shared its place with another, and now counts as a new arrival");
        entry.place.tie = TieWord(options.ties, arrival++);
        collision = colliding.Next();
      }
      builder.Add(entry, metadata);
    });
    builder.Finish(progress_);
    RequireNoMemberMissed(tree, rebuild.new_trees().entries, builder.size());
    rebuild.Publish(Rebuild::Members::kSame);
    ++log_.rebuilt_boards;
  }

  // The counts of a damaged board may be what is wrong. So where they differ from the copy, every
  // member that the old order names, as far as it can be read, is looked up in both trees.
  void RequireNoMemberMissed(const StoredTree& old, TreeId copy, uint64_t copied) {
    const Result<uint64_t> counted = Guard([&] { return StoredSize(old.snapshot(), old.id()); });
    if (counted.ok() && *counted == copied) return;
    std::optional<std::string> missed;
    Findings().Attempt(Remedy::kNone, "", [&] {
      for (PrefixScan scan = old.Order(); scan.Valid() && !missed; scan.Next()) {
        progress_.Tick();
        const std::optional<Entry> entry = old.OrderEntryAt(scan);
        if (!entry || engine_.database().Get(Family::kMembers, TreeKey(copy, entry->id))) continue;
        const auto value = old.snapshot().Get(Family::kMembers, TreeKey(old.id(), entry->id));
        if (value && old.Member(entry->id, *value)) missed = old.Name(entry->id);
      }
    });
    if (missed) Fail(Code::kDamaged, "a scan of the members passed over " + *missed);
  }

  // Only as many as are needed: a replica that takes one no longer agrees with the others.
  uint64_t TakeArrivals(const Rebuild& rebuild, uint64_t count) {
    uint64_t first = 0;
    engine_.committer().Commit(/*sync=*/true, [&](Draft& draft) {
      first = draft.TakeArrivals(count);
      // Only a commit that changes something is written.
      MarkGarbage(draft, rebuild.new_trees(), true);
    });
    return first;
  }

  // The ids of members whose sort key an earlier member has too.
  void FindCollisions(const StoredTree& tree, uint64_t members, ExternalSorter& colliding) {
    progress_.Begin("sorting members", 2 * members);
    ExternalSorter by_sort_key(engine_.database().folder(), engine_.tuning().sort_bytes);
    for (PrefixScan scan = tree.Members(); scan.Valid(); scan.Next()) {
      progress_.Step();
      if (const std::optional<Entry> entry = tree.MemberAt(scan)) {
        by_sort_key.Add(SortKey(tree.id(), entry->id, entry->place), entry->id);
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
      log_.dropped.Add(what + " of board " + Quote(board.name));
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

  Engine& engine_;
  const RepairMode mode_;
  ProgressMeter& progress_;
  RepairLog& log_;
  Audit audit_;
  bool strays_ahead_ = false;  // A new tree could be given their id.
};

RepairReport ReportOf(const RepairLog& log) {
  return {log.problems.Lines(), log.dropped.Lines(), log.remaining.Lines(), log.rebuilt_boards};
}

}  // namespace

RepairReport RepairOpenStore(Engine& engine, ProgressMeter& progress) {
  engine.database().RequireWritable();
  RepairLog log;
  Repairer(engine, RepairMode::kBesideWriters, progress, log).Run();
  return ReportOf(log);
}

RepairReport RepairClosedStore(const std::filesystem::path& folder, const Tuning& tuning,
                               bool salvage, const ProgressFunction& progress) {
  RepairLog log;
  const Status status = Guard([&] {
    const std::unique_ptr<Engine> engine = OpenForRepair(folder, tuning, salvage, progress, log);
    ProgressMeter meter(engine->database(), progress);
    Repairer(*engine, salvage ? RepairMode::kSalvage : RepairMode::kAlone, meter, log).Run();
    engine->Close();
  });
  if (status.ok()) return ReportOf(log);
  // A second run would not know of it.
  std::string message = status.message();
  for (const std::string& line : log.dropped.Lines()) message += "; dropped so far: " + line;
  Fail(status.code(), message);
}

}  // namespace ladder::detail
