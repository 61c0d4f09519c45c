#include "features/groups/group_audit.h"

#include "board/catalog.h"
#include "features/groups/memberships.h"
#include "features/groups/stays.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

// A mend runs after the audit's copy of the options has gone.
template <typename Mend>
std::function<void(StoreTxn&)> MendRanking(const BoardAudit& audit, const GroupRanking& ranking,
                                           Mend mend) {
  return [name = audit.name, side = ranking.rows, mend](StoreTxn& txn) {
    const std::shared_ptr<BoardCell> board = FindBoard(txn, name);
    for (const GroupRanking& same : RankingsOf(board->options)) {
      if (same.rows == side) mend(txn, *board, same);
    }
  };
}

class RankingAudit {
 public:
  RankingAudit(const BoardAudit& audit, const GroupRanking& ranking)
      : audit_(audit),
        board_(audit.board),
        ranking_(ranking),
        rows_(board_.trees[ranking.rows]),
        // Later moves have not reached such a board, so only its own rows know their groups.
        is_final_(audit.state.writable != BoardState::Writable::kFully) {}

  void Run() {
    // A member's stays follow from nothing else, so what is thrown for those calls for a backup.
    const Result<bool> has_groups = Guard([&] { return rows_ && AreGroupsSound(); });
    if (has_groups.status().code() != Code::kDamaged) Check(has_groups.status());
    if (has_groups.ok() && *has_groups && AreRowsSound(false)) {
      if (is_row_missing_) AreRowsSound(true);
      return;
    }
    const bool loses_groups = is_final_ && !ranking_.points_stay();
    audit_.Report(
        {"its groups of " + Quote(ranking_.grouping) + " disagree with its members",
         loses_groups ? Remedy::kRestore : Remedy::kRebuild,
         MendRanking(audit_, ranking_,
                     [](StoreTxn& txn, const BoardCell& board, const GroupRanking& ranking) {
                       BoardRecord record = *PeekBoard(txn, board.name);
                       RenewRanking(txn, record, ranking);
                       WriteBoard(txn, board.name, record);
                     })});
  }

 private:
  std::optional<std::string> NameOf(Partition partition) const {
    return audit_.store.Get(GroupNameKey(board_.id, ranking_, partition));
  }
  uint64_t CountRecords(const std::string& prefix) const {
    uint64_t count = 0;
    for (PrefixScan scan(audit_.store.snapshot(), prefix); scan.Valid(); scan.Next()) ++count;
    return count;
  }

  // The names, counts and totals, against the rows.
  bool AreGroupsSound() {
    const Snapshot& snapshot = audit_.store.snapshot();
    const Rollup* rollup = ranking_.rollup;
    const TreeId totals = rollup != nullptr ? board_.trees[ranking_.totals()] : TreeId();
    uint64_t groups = 0;
    for (SegmentStore::Scan scan(snapshot, rows_); scan.Valid(); ++groups) {
      const Partition partition = PartitionOf(scan.entry().value);
      Total total(board_.options);
      uint64_t count = 0;
      for (; scan.Valid() && PartitionOf(scan.entry().value) == partition; scan.Next(), ++count) {
        audit_.store.progress().Tick();
        if (totals && (rollup->best == 0 || count < rollup->best))
          total.Add(WithoutPartition(scan.entry().value).score);
        if (scan.entry().value.anonymous() && ranking_.points_stay()) ++explained_rows_;
      }
      const std::string name = NameOf(partition).value_or("");
      const GroupNumber number =
          DecodeGroupNumber(audit_.store.Get(GroupNumberKey(board_.id, ranking_, name)));
      if (name.size() > kMaxNameBytes || number.partition != partition || number.rows != count ||
          number.excess != total.Excess())
        return false;
      if (totals && audit_.Find(totals, StoredId(Ties::kId, name)) != EntryValue{total.Clamped()})
        return false;
    }
    return CountRecords(GroupNumberKey(board_.id, ranking_, {})) == groups &&
           CountRecords(GroupNameKey(board_.id, ranking_, std::nullopt)) == groups &&
           (!totals || StoredSize(snapshot, totals) == groups);
  }

  // Whether each row is one that an entry calls for.
  bool AreRowsSound(bool reports) {
    audit_.VisitEntries(board_.trees.entries, [&](const Entry& entry) {
      const std::string member = MemberOf(board_.options.ties, entry);
      const bool is_whole =
          ranking_.points_stay() ? HasShares(member, entry) : HasRow(member, entry);
      is_row_missing_ |= !is_whole;
      if (!is_whole && reports) ReportMissing(member, entry.value);
    });
    return explained_rows_ == StoredSize(audit_.store.snapshot(), rows_);
  }

  std::string GroupOf(std::string_view member) const {
    const auto groups =
        audit_.store.Get(SpaceKey(kMembershipRecord, board_.options.id_space, member));
    // Another check reports a record that is malformed.
    const Result<std::string> group = Guard([&] { return GroupIn(groups, ranking_.grouping); });
    return group.ok() ? *group : "";
  }

  bool HasRow(std::string_view member, const Entry& entry) {
    const std::optional<EntryValue> row = audit_.Find(rows_, entry.id);
    if (!row) return is_final_ || GroupOf(member).empty();
    if (*row == InPartition(PartitionOf(*row), entry.value) &&
        (is_final_ || NameOf(PartitionOf(*row)) == GroupOf(member)))
      ++explained_rows_;
    return true;
  }

  bool HasShares(std::string_view member, const Entry& entry) {
    if (entry.value.anonymous()) return true;
    const std::vector<Stay> stays =
        DecodeStays(board_.options, audit_.store.Get(StaysKey(board_.id, ranking_, member)));
    if (stays.empty()) return false;
    bool is_whole = true;
    for (const auto& [group, share] : SharesOf(board_.options, stays.back(), entry.value.score)) {
      if (group.empty()) continue;
      const std::optional<EntryValue> row = audit_.Find(rows_, ShareId(group, member));
      is_whole &= row.has_value();
      if (row && *row == InPartition(PartitionOf(*row), {share, row->tie}) &&
          NameOf(PartitionOf(*row)) == group)
        ++explained_rows_;
    }
    return is_whole;
  }

  void ReportMissing(const std::string& member, const EntryValue& value) const {
    const auto add = [member, value, group = GroupOf(member)](StoreTxn& txn, const BoardCell& board,
                                                              const GroupRanking& ranking) {
      GroupTree tree(txn, board, txn.PeekState(board).trees, ranking);
      if (ranking.points_stay()) return Stays(txn, board, ranking, tree, member).Restore(value);
      tree.Add(StoredId(board.options.ties, member), group, value);
    };
    audit_.Report(
        {"member " + Quote(member) + " is missing from its group of " + Quote(ranking_.grouping),
         Remedy::kRebuild, MendRanking(audit_, ranking_, add)});
  }

  const BoardAudit& audit_;
  const BoardRecord& board_;
  const GroupRanking& ranking_;
  const TreeId rows_;
  const bool is_final_;
  uint64_t explained_rows_ = 0;
  bool is_row_missing_ = false;
};

}  // namespace

void VerifyRanking(const BoardAudit& audit, const GroupRanking& ranking) {
  RankingAudit(audit, ranking).Run();
}

}  // namespace ladder::detail
