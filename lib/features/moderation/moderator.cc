#include "features/moderation/moderator.h"

#include <algorithm>
#include <deque>

#include "board/board_options.h"
#include "board/catalog.h"
#include "board/member_board_index.h"
#include "features/moderation/anonymous_rows.h"
#include "features/moderation/moderation.h"

namespace ladder::detail {

namespace {

bool FeatureKnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view id) {
  return std::ranges::any_of(
      txn.features(), [&](const auto& feature) { return feature->KnowsMember(txn, board, id); });
}

using Action = IdWork::Action;

void ValidateId(std::string_view space, std::string_view id) {
  ValidateName(space, "an id space's name");
  ValidateMember(id);
}

// A job may have removed the id from a board on which readers still see it.
void AwaitJobOn(StoreTxn& txn, std::string_view space, std::string_view id) {
  constexpr std::size_t kMostLookups = 64;
  const std::shared_ptr<const ReadFence::Before> before = txn.core().fence().Current();
  if (!before) return;
  if (before->boards.size() > kMostLookups) return txn.RequireUnlocked(kJobRecord, {});
  SnapshotView view(before->snapshot);
  for (const auto& [board_id, board] : before->boards) {
    const BoardOptions& options = board.record.options;
    if (options.id_space == space &&
        view.Find(board.record.trees.entries, StoredId(options.ties, id))) {
      txn.RequireUnlocked(RecordKind::kBoard, board.name);
    }
  }
}

// Each step can be repeated, so after a crash the job simply starts again.
class IdJob final : public Job {
 public:
  IdJob(StoreTxn& txn, IdWork work, bool keep_ban, bool begun)
      : work_(std::move(work)), keep_ban_(keep_ban), begun_(begun) {
    const bool banned = txn.Hides(work_.space, work_.id);
    has_effect_ = begun || !SetsBan() || banned != (work_.action == Action::kHide);
    if (!has_effect_) return;
    txn.core().loads().Revisit(work_.space, work_.id, banned);
    for (const std::string& name : BoardsThatMayKnow(txn, work_.space, work_.id))
      boards_.push_back(name);
  }

  bool Step(StoreTxn& txn, std::size_t units, Change& change) override {
    auto& moderation = txn.features().Get<Moderation>();
    if (SetsBan()) change.outcome = has_effect_ ? Outcome::kUpdated : Outcome::kUnchanged;
    if (!std::exchange(begun_, true) && SetsBan() && has_effect_) {
      moderation.SetBanned(txn, work_.space, work_.id, work_.action == Action::kHide);
    }
    work_.units = units;
    while (!boards_.empty() && work_.units > 0 && StepOnBoard(txn, boards_.front()))
      boards_.pop_front();
    const bool finished = boards_.empty() && StepInStore(txn);
    change.count += std::exchange(work_.changed, 0);
    if (!finished || SetsBan()) return finished;
    // Last, because the ban is what leads to hidden entries.
    const bool lifts_ban =
        work_.action == Action::kErase && !keep_ban_ && txn.Hides(work_.space, work_.id);
    if (lifts_ban) moderation.SetBanned(txn, work_.space, work_.id, false);
    change.outcome = change.count > 0 || lifts_ban ? Outcome::kRemoved : Outcome::kSkipped;
    return true;
  }

  Scope Prepare(StoreTxn& txn) override {
    Scope scope{{}, {SpaceKey(kBanRecord, work_.space, work_.id)}};
    std::vector<std::string> loading;
    for (std::string& name : std::exchange(boards_, {})) {
      std::shared_ptr<BoardCell> board = FindBoard(txn, name);
      if (!board || !Concerns(txn, *board)) continue;
      if (PassesLoadOf(txn, name)) {
        loading.push_back(std::move(name));
      } else {
        boards_.push_back(std::move(name));
        scope.boards.push_back(std::move(board));
      }
    }
    // These are not behind the fence, so they change as it is lowered.
    boards_.insert(boards_.end(), loading.begin(), loading.end());
    return scope;
  }

  std::string Save() const override { return begun_ ? "begun" : ""; }

 private:
  bool SetsBan() const { return work_.action == Action::kHide || work_.action == Action::kUnhide; }
  bool PassesLoadOf(StoreTxn& txn, const std::string& board) const {
    return SetsBan() && txn.core().loads().Has(board);
  }

  bool IsMemberWork(const BoardCell& board, const Mutator& entries) const {
    return board.options.id_space == work_.space &&
           (work_.action == Action::kErase || (SetsBan() && !entries.is_frozen()));
  }

  bool Concerns(StoreTxn& txn, const BoardCell& board) const {
    Mutator entries(txn, board);
    if (IsMemberWork(board, entries) &&
        (entries.Has(work_.id) || FeatureKnowsMember(txn, board, work_.id)))
      return true;
    return std::ranges::any_of(txn.features(), [&](const auto& feature) {
      return feature->HoldsRecordsOf(txn, board, work_);
    });
  }

  // Says whether it has finished with the board.
  bool StepOnBoard(StoreTxn& txn, const std::string& name) {
    const std::shared_ptr<BoardCell> board = FindBoard(txn, name);
    if (board && !feature_) {
      if (txn.IsLocked(RecordKind::kBoard, name) && !PassesLoadOf(txn, name) &&
          Concerns(txn, *board)) {
        txn.RequireUnlocked(RecordKind::kBoard, name);
      }
      work_.changed += ChangeEntry(txn, *board) ? 1 : 0;
      feature_ = 0;
    }
    for (; board && txn.PeekState(*board).trees.entries && *feature_ < txn.features().size();
         ++*feature_) {
      if (!txn.features()[*feature_].ApplyToId(txn, *board, work_)) return false;
      work_.cursor.clear();
    }
    // A board costs several lookups.
    constexpr std::size_t kUnitsOfBoard = 4;
    work_.units -= std::min(work_.units, kUnitsOfBoard);
    work_.cursor.clear();
    feature_.reset();
    return true;
  }

  bool StepInStore(StoreTxn& txn) {
    for (; store_feature_ < txn.features().size(); ++store_feature_) {
      if (!txn.features()[store_feature_].ApplyToIdInStore(txn, work_)) return false;
    }
    return true;
  }

  bool ChangeEntry(StoreTxn& txn, const BoardCell& board) const {
    Mutator entries(txn, board);
    if (!IsMemberWork(board, entries)) return false;
    if (SetsBan()) return entries.SetHidden(work_.id, work_.action == Action::kHide);
    MemberSlot slot(board.options.ties, work_.id);
    entries.Locate(slot);
    const bool known = slot.value || FeatureKnowsMember(txn, board, work_.id);
    if (slot.visible() && entries.is_frozen()) {
      if (Anonymize(txn, board, slot)) txn.features().Get<Moderation>().NoteUnsettledRows();
    } else if (known) {
      entries.Replace(slot, std::nullopt, std::nullopt, Cause::kErasure);
      if (slot.value) entries.DropIfEmpty();
    }
    return known;
  }

  IdWork work_;
  const bool keep_ban_;
  bool begun_;
  bool has_effect_ = false;
  std::deque<std::string> boards_;
  std::optional<std::size_t> feature_;  // The next on the first board, once its entry is done.
  std::size_t store_feature_ = 0;
};

}  // namespace

std::unique_ptr<Job> PlanModeration(StoreTxn& txn, const Operation& operation, Action action,
                                    std::string_view saved, bool keep_ban) {
  ValidateId(operation.name(), operation.member);
  AwaitJobOn(txn, operation.name(), operation.member);
  return std::make_unique<IdJob>(txn, IdWork{action, operation.name(), operation.member}, keep_ban,
                                 !saved.empty());
}

MemberReport DescribeId(StoreTxn& txn, std::string_view space, std::string_view id) {
  ValidateId(space, id);
  AwaitJobOn(txn, space, id);
  MemberReport report;
  report.hidden = txn.Hides(space, id);
  for (const std::string& name : BoardsThatMayKnow(txn, space, id)) {
    const std::shared_ptr<BoardCell> board = FindBoard(txn, name);
    if (!board) continue;
    txn.RequireWhole(*board);
    Mutator entries(txn, *board);
    MemberSlot slot(board->options.ties, id);
    if (board->options.id_space == space) entries.Locate(slot);
    if (slot.value) {
      report.entries.push_back({name, DecodeScore(board->options, slot.value->score),
                                entries.MetadataOf(slot), entries.RankAt(slot.visible())});
    }
    for (const auto& feature : txn.features()) feature->DescribeId(txn, *board, space, id, report);
    const bool is_remembered =
        board->options.id_space == space && FeatureKnowsMember(txn, *board, id);
    if (is_remembered && board->options.votes == Votes::kNone) report.remembered_by.push_back(name);
  }
  for (const auto& feature : txn.features()) feature->DescribeIdInStore(txn, space, id, report);
  return report;
}

}  // namespace ladder::detail
