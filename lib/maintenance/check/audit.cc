#include "maintenance/check/audit.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "board/board_scan.h"
#include "board/record_audit.h"
#include "maintenance/check/board_check.h"
#include "maintenance/check/stray_keys.h"
#include "storage/journal_scan.h"

namespace ladder::detail {
namespace {

class Auditor {
 public:
  Auditor(StoreCore& core, const Snapshot& snapshot, ProgressMeter& progress)
      : core_(core), snapshot_(snapshot), progress_(progress) {}

  Audit Run() {
    progress_.Begin("listing boards", 0);
    Attempt("the journal", [&] { CheckJournal(); });
    // Without the whole catalog, every board that is missed would pass for stray keys.
    if (!Attempt("the list of boards", [&] { ReadCatalog(); })) return std::move(audit_);
    progress_.Begin("checking boards", expected_steps_);
    for (PrefixScan scan = Records(RecordKind::kBoard); scan.Valid(); scan.Next()) {
      CheckOneBoard(scan.key(), scan.value());
    }
    // What follows from a damaged board would only repeat its problems.
    if (audit_.damaged_boards.empty()) Attempt("seasons, votes and bans", [&] { CheckRecords(); });
    Attempt("the checkpoint mark", [&] { CheckCounters(); });
    for (const Family family : kEveryDataFamily) {
      const std::string name = kFamilyNames.at(static_cast<std::size_t>(family));
      Attempt("the column family " + name, [&] { CheckOwnership(family); });
    }
    return std::move(audit_);
  }

 private:
  PrefixScan Records(RecordKind kind) const {
    return {snapshot_, Family::kRecords, RecordKey(kind)};
  }

  template <typename Step>
  bool Attempt(std::string_view subject, const Step& step) {
    Findings findings;
    if (findings.Attempt(Remedy::kRestore, subject, step)) return true;
    audit_.problems.Add(findings.gravest());
    audit_.unreadable.push_back(findings.gravest());
    return false;
  }

  // Opening has proved that it has no gap before a commit that was promised.
  void CheckJournal() {
    for (JournalScan scan(core_.database(), core_.engine().GetMetrics().checkpointed_commit);;
         scan.Next()) {
      Check(scan.damage());
      if (!scan.Valid()) return;
    }
  }

  void ReadCatalog() {
    for (PrefixScan scan = Records(RecordKind::kBoard); scan.Valid(); scan.Next()) {
      progress_.Tick();
      // What is wrong here is named when the board's turn comes.
      Findings().Attempt(Remedy::kNone, "", [&] { NoteBoard(DecodeBoard(scan.value())); });
    }
    for (PrefixScan scan = Records(RecordKind::kGarbage); scan.Valid(); scan.Next()) {
      const auto tree = TreeOfGarbageKey(RecordKey(RecordKind::kGarbage, scan.key()));
      if (tree) NoteTree(*tree);
    }
    std::ranges::sort(audit_.owned_trees);
  }

  void NoteBoard(const BoardRecord& board) {
    NoteTree(OwnerOf(board.id));
    const std::vector<TreeId> trees = board.trees.All();
    for (const TreeId tree : trees) NoteTree(tree);
    for (const TreeId tree : trees) expected_steps_ += 2 * StoredSize(snapshot_, tree);
  }

  void NoteTree(TreeId tree) {
    audit_.owned_trees.push_back(tree);
    audit_.used.serial = std::max(audit_.used.serial, tree.serial());
  }

  void CheckOneBoard(std::string_view name, std::string_view record) {
    progress_.Tick();
    BoardVerdict verdict;
    BoardRecord board;
    const bool readable = verdict.findings.Attempt(Remedy::kSalvage, "its options",
                                                   [&] { board = DecodeBoard(record); });
    if (readable) {
      verdict = CheckBoard(snapshot_, board, core_.tuning().sort_bytes / 4, progress_);
      for (const TreeId tree : board.trees.All()) CheckSoleOwner(tree, verdict.findings);
    }
    ++audit_.boards;
    audit_.members += verdict.members;
    audit_.used.arrival = std::max(audit_.used.arrival, verdict.last_arrival);

    const Findings& findings = verdict.findings;
    if (findings.remedy() == Remedy::kNone) return;
    const std::string subject = "board " + Quote(name) + ": ";
    for (const std::string& line : findings.Lines()) audit_.problems.Add(subject + line);
    audit_.damaged_boards.push_back({std::string(name), findings.remedy(),
                                     subject + findings.gravest(),
                                     readable ? std::optional(board.options) : std::nullopt,
                                     verdict.members, verdict.order_agrees});
  }

  void CheckSoleOwner(TreeId tree, Findings& findings) const {
    const std::vector<TreeId>& owned = audit_.owned_trees;
    const auto [first, last] = std::equal_range(owned.begin(), owned.end(), tree);
    if (last - first == 1) return;
    const std::string name = "tree " + std::to_string(tree.serial());
    if (snapshot_.Record(RecordKey(RecordKind::kGarbage, tree))) {
      findings.Add(Remedy::kRebuild, name + " is marked for deletion");
    } else {
      findings.Add(Remedy::kRestore, name + " belongs to another board too");
    }
  }

  void CheckRecords() {
    const ProblemVisitor report = [&](const RecordProblem& problem) {
      audit_.problems.Add(problem.text);
      audit_.has_record_problems = true;
    };
    const uint64_t arrival = RecordAudit(core_, snapshot_, progress_, report).Run();
    audit_.used.arrival = std::max(audit_.used.arrival, arrival);
  }

  void CheckCounters() {
    audit_.marked = DecodeMark(snapshot_.Record(RecordKey(RecordKind::kMark)).value_or(""));
    const auto check = [&](const std::string& counter, uint64_t marked, uint64_t used) {
      if (used <= marked) return;
      audit_.problems.Add("the " + counter + " counter is at " + std::to_string(marked) + ", but " +
                          std::to_string(used) + " is in use");
    };
    check("arrival", audit_.marked.arrival, audit_.used.arrival);
    check("tree", audit_.marked.serial, audit_.used.serial);
  }

  void CheckOwnership(Family family) {
    FindStrayKeys(core_.features(), snapshot_, family, audit_.owned_trees, progress_,
                  [&](const StrayKeys& stray) {
                    audit_.has_stray_keys = true;
                    audit_.problems.Add("no board owns " + stray.description);
                  });
  }

  StoreCore& core_;
  const Snapshot& snapshot_;
  ProgressMeter& progress_;
  Audit audit_;
  uint64_t expected_steps_ = 0;
};

}  // namespace

Audit AuditStore(StoreCore& core, const Snapshot& snapshot, ProgressMeter& progress) {
  return Auditor(core, snapshot, progress).Run();
}

}  // namespace ladder::detail
