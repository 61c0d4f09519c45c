#include "features/groups/groups.h"

#include "board/catalog.h"
#include "board/member_board_index.h"
#include "features/groups/group_audit.h"
#include "features/groups/stays.h"

namespace ladder::detail {
namespace {

bool HasGroups(const BoardOptions& options) {
  return !options.split_by.empty() || !options.rollups.empty();
}

class LensOnGroups final : public Lens {
 public:
  LensOnGroups(std::string_view grouping, std::optional<std::string_view> group)
      : grouping_(grouping), group_(group) {}

  Focus FocusOn(View& view, const BoardCell& board, const BoardTrees& trees) const override {
    for (const GroupRanking& ranking : RankingsOf(board.options)) {
      if (ranking.grouping != grouping_) continue;
      if (!group_ && ranking.rollup != nullptr)
        return {trees[ranking.totals()], std::nullopt, ranking.grouping};
      if (!group_ || ranking.points_stay()) continue;
      // No row is in partition 0, which is that of an unknown group.
      return {trees[ranking.rows],
              DecodeGroupNumber(view.Record(GroupNumberKey(board.id, ranking, *group_))).partition};
    }
    Fail(Code::kInvalidArgument, "board " + Quote(board.name) +
                                     (group_ ? " is not split by " : " has no rollup of ") +
                                     Quote(grouping_));
  }

 private:
  const std::string grouping_;
  const std::optional<std::string> group_;
};

void FollowEntry(StoreTxn& txn, const GroupRanking& ranking, GroupTree& tree,
                 const EntryEvent& event) {
  const BoardOptions& options = event.board.options;
  const StoredId id(options.ties, event.member);
  const std::optional<EntryValue> after = event.visible_after();
  if (const std::optional<EntryValue> row = tree.Find(id)) {
    return after ? tree.Change(id, *row, *after) : tree.Remove(id, *row);
  }
  // A member that was there without a row is in no group.
  if (!after || event.visible_before()) return;
  const std::string group = GroupIn(
      txn.Record(SpaceKey(kMembershipRecord, options.id_space, event.member)), ranking.grouping);
  if (!group.empty()) tree.Add(id, group, *after);
}

// Says whether the member is on the board.
bool MoveOnBoard(StoreTxn& txn, const BoardCell& board, std::string_view member,
                 const SetGroupCommand& move) {
  bool moved = false;
  for (const GroupRanking& ranking : RankingsOf(board.options)) {
    if (ranking.grouping != move.grouping) continue;
    Mutator entries(txn, board);
    if (entries.state().writable != BoardState::Writable::kFully) return false;
    // Even without an entry, because a job may be about to give it one.
    txn.RequireUnlocked(RecordKind::kBoard, board.name);
    MemberSlot slot(board.options.ties, member);
    entries.Locate(slot);
    if (!slot.value) return false;
    moved = true;
    GroupTree tree(txn, board, entries.state().trees, ranking, /*refuses_overflow=*/true);
    if (ranking.points_stay()) {
      Stays(txn, board, ranking, tree, member).MoveTo(move.group, slot);
    } else if (!slot.hidden) {
      if (const std::optional<EntryValue> row = tree.Find(slot.id)) tree.Remove(slot.id, *row);
      if (!move.group.empty()) tree.Add(slot.id, move.group, *slot.value);
    }
  }
  return moved;
}

}  // namespace

std::vector<RecordType> Groups::RecordTypes() const {
  return {{kMembershipRecord, RecordType::Role::kContent, "groups"}};
}

void Groups::Configure(const BoardRecord& board, BoardState& state) const {
  if (!HasGroups(board.options)) return;
  state.needs_every_event = true;
  for (const GroupRanking& ranking : RankingsOf(board.options)) {
    if (!ranking.points_stay() && board.trees[ranking.rows]) state.AddMirror(ranking.rows);
  }
}

bool Groups::Listens(const BoardState& /*state*/, const BoardOptions& options) const {
  return HasGroups(options);
}

void Groups::OnEntryChanged(StoreTxn& txn, const EntryEvent& event) {
  const BoardTrees trees = txn.PeekState(event.board).trees;
  for (const GroupRanking& ranking : RankingsOf(event.board.options)) {
    // Nothing may keep a ban or an erasure from going through.
    GroupTree tree(txn, event.board, trees, ranking,
                   /*refuses_overflow=*/event.cause == Cause::kWrite);
    if (ranking.points_stay()) {
      Stays(txn, event.board, ranking, tree, event.member).Follow(event);
    } else {
      FollowEntry(txn, ranking, tree, event);
    }
  }
}

void Groups::OnBoardChanging(StoreTxn& txn, const BoardEvent& event) {
  if (event.kind != BoardEvent::Kind::kCreate) return;
  for (const GroupRanking& ranking : RankingsOf(event.board.options))
    RenewRanking(txn, event.board, ranking);
}

bool Groups::KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) {
  return std::ranges::any_of(RankingsOf(board.options), [&](const GroupRanking& ranking) {
    return ranking.points_stay() && txn.HasRecord(StaysKey(board.id, ranking, member));
  });
}

bool Groups::ApplyToIdInStore(StoreTxn& txn, IdWork& work) {
  if (work.action == IdWork::Action::kErase) EraseRecordOfId(txn, kMembershipRecord, work);
  return true;
}

void Groups::DescribeIdInStore(StoreTxn& txn, std::string_view space, std::string_view id,
                               MemberReport& report) {
  report.groups = DecodeMemberships(txn.Record(SpaceKey(kMembershipRecord, space, id)));
}

void Groups::VerifyRecords(RecordAudit& audit) const {
  audit.CheckEach(kMembershipRecord, [&](const std::string& key, std::string_view value) {
    if (IsIdKey(key) && !value.empty() && Guard([&] { DecodeMemberships(value); }).ok()) return;
    audit.Report(MendableRecord("the groups of " + Quote(key) + " are malformed", Remedy::kSalvage,
                                RecordKey(kMembershipRecord, key)));
  });
}

void Groups::VerifyBoard(const BoardAudit& audit) const {
  for (const GroupRanking& ranking : RankingsOf(audit.board.options)) VerifyRanking(audit, ranking);
}

std::shared_ptr<const Lens> GroupLens(std::string_view grouping,
                                      std::optional<std::string_view> group) {
  return std::make_shared<LensOnGroups>(grouping, group);
}

Change SetGroupCommand::Apply(CommandContext& context, const Operation& operation) const {
  StoreTxn& txn = context.txn;
  const std::string& space = operation.name();
  txn.Charge(grouping.size() + group.size(), 0);
  // It waits for a job that is erasing the id.
  txn.Hides(space, operation.member);
  const std::string key = SpaceKey(kMembershipRecord, space, operation.member);
  Memberships groups = DecodeMemberships(txn.Record(key));
  const std::string old = std::exchange(groups[grouping], group);
  if (old == group) return {.outcome = Outcome::kUnchanged};
  if (group.empty()) groups.erase(grouping);
  if (groups.size() > kMaxGroupings) {
    Fail(Code::kInvalidArgument,
         "an id is in at most " + std::to_string(kMaxGroupings) + " groupings");
  }
  ReplaceRecord(txn, key, EncodeMemberships(groups));
  Change change{.outcome = old.empty() ? Outcome::kInserted : Outcome::kUpdated};
  if (group.empty()) change.outcome = Outcome::kRemoved;
  // Finding them takes a scan of the disk, and no move adds one.
  using Boards = std::pair<std::string, std::set<std::string>>;
  const auto* boards = std::any_cast<Boards>(&context.memo);
  if (boards == nullptr || boards->first != space)
    boards = &context.memo.emplace<Boards>(space, UnlistedBoards(txn, space));
  for (const std::string& name : boards->second) {
    const std::shared_ptr<BoardCell> board = FindBoard(txn, name);
    if (board && board->options.id_space == space &&
        MoveOnBoard(txn, *board, operation.member, *this))
      ++change.count;
  }
  return change;
}

}  // namespace ladder::detail
