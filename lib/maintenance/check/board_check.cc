#include "maintenance/check/board_check.h"

#include <algorithm>
#include <optional>

#include "format/score_codec.h"
#include "format/stored_node.h"
#include "maintenance/check/count_check.h"
#include "maintenance/check/differences.h"

namespace ladder::detail {
namespace {

class BoardCheck {
 public:
  BoardCheck(const Snapshot& snapshot, const BoardRecord& board, std::size_t memory_bytes,
             ProgressMeter& progress)
      : board_(board),
        entries_(snapshot, board, board.trees.entries),
        memory_bytes_(memory_bytes),
        progress_(progress) {}

  BoardVerdict Run() {
    if (!findings().Attempt(Remedy::kRestore, "the members", [&] { ReadMembers(); })) {
      return verdict_;
    }
    findings().Attempt(Remedy::kRebuild, "the order", [&] {
      if (std::ranges::any_of(board_.trees.All(), [this](TreeId tree) { return IsVoided(tree); })) {
        return findings().Add(Remedy::kRebuild, "a repair has set its order and counts aside");
      }
      verdict_.order_agrees = CheckOrder(entries_, members_);
    });
    if (board_.trees.distinct && verdict_.order_agrees) {
      findings().Attempt(Remedy::kRebuild, "the distinct scores", [&] { CheckDistinct(); });
    }
    for (const TreeId side : board_.trees.sides) {
      if (side && !IsVoided(side)) CheckSide(side);
    }
    return verdict_;
  }

 private:
  Findings& findings() { return verdict_.findings; }

  bool IsVoided(TreeId tree) const {
    return entries_.snapshot().Record(NodeKey(tree, kRootNodeId)) == kVoidedRoot;
  }

  void ReadMembers() {
    PrefixScan metadata = entries_.Records(RecordKind::kMetadata);
    for (PrefixScan scan = entries_.Members(); scan.Valid(); scan.Next()) {
      progress_.Step();
      const bool has_metadata = SkipMetadataThrough(metadata, scan.key());
      const std::optional<Entry> entry = entries_.MemberAt(scan);
      if (!entry) {
        findings().Add(Remedy::kSalvage, entries_.Name(scan.key()) + " is malformed");
        continue;
      }
      if (entry->value.has_metadata() != has_metadata) {
        findings().Add(Remedy::kRebuild,
                       entries_.Name(entry->id) + (has_metadata ? " has metadata and no flag for it"
                                                                : " has lost its metadata"));
      }
      members_.Add(*entry);
      if (board_.trees.distinct) scores_ += HashOfScore(entry->value.score);
      // TieWord is its own inverse.
      verdict_.last_arrival =
          std::max(verdict_.last_arrival, TieWord(board_.options.ties, entry->value.tie));
    }
    SkipMetadataThrough(metadata, std::nullopt);
    verdict_.members = members_.count;
  }

  // Says whether `id` has some. Any before it belongs to nobody.
  bool SkipMetadataThrough(PrefixScan& metadata, std::optional<std::string_view> id) {
    bool found = false;
    for (; metadata.Valid() && (!id || metadata.key() <= *id); metadata.Next()) {
      found = metadata.key() == id;
      if (!found) {
        findings().Add(Remedy::kSalvage,
                       entries_.Name(metadata.key()) + " has metadata and no score");
      } else if (metadata.value().empty()) {
        findings().Add(Remedy::kRebuild, entries_.Name(*id) + " has an empty metadata record");
      }
    }
    return found;
  }

  bool CheckOrder(const StoredTree& tree, const EntrySum& members) {
    const EntrySum order = CheckCounts(tree, progress_, findings());
    if (order == members) return true;
    findings().Add(Remedy::kRebuild, "the order, of " + Counted(order.count, "key") +
                                         ", differs from the " +
                                         Counted(members.count, tree.noun()));
    NameOrderDifferences(tree, std::max(order.count, members.count), memory_bytes_, progress_,
                         findings());
    return false;
  }

  // Whether its entries are the right ones is for its feature to say.
  void CheckSide(TreeId id) {
    const StoredTree side(entries_.snapshot(), board_, id);
    EntrySum listed;
    const bool readable = findings().Attempt(Remedy::kRestore, "a side tree", [&] {
      for (PrefixScan scan = side.Members(); scan.Valid(); scan.Next()) {
        progress_.Step();
        if (const std::optional<Entry> entry = side.MemberAt(scan)) {
          listed.Add(*entry);
        } else {
          findings().Add(Remedy::kSalvage, side.Name(scan.key()) + " is malformed");
        }
      }
    });
    if (!readable) return;
    findings().Attempt(Remedy::kRebuild, "a side tree's order", [&] { CheckOrder(side, listed); });
  }

  void CheckDistinct() {
    const StoredTree distinct(entries_.snapshot(), board_, board_.trees.distinct);
    EntrySum listed;
    uint64_t scores = 0;
    for (PrefixScan scan = distinct.Members(); scan.Valid(); scan.Next()) {
      progress_.Step();
      if (const std::optional<Entry> entry = distinct.MemberAt(scan)) {
        listed.Add(*entry);
        scores += entry->value.tie * HashOfScore(entry->value.score);
      } else {
        findings().Add(Remedy::kRebuild, distinct.Name(scan.key()) + " is malformed");
      }
    }
    if (distinct.Records(RecordKind::kMetadata).Valid()) {
      findings().Add(Remedy::kRebuild, "the distinct scores have metadata");
    }
    CheckOrder(distinct, listed);
    if (scores != scores_) NameDistinctDifferences(entries_, distinct, progress_, findings());
  }

  const BoardRecord& board_;
  const StoredTree entries_;
  const std::size_t memory_bytes_;
  ProgressMeter& progress_;
  BoardVerdict verdict_;
  EntrySum members_;
  uint64_t scores_ = 0;  // The sum of the hashes of every member's score.
};

}  // namespace

BoardVerdict CheckBoard(const Snapshot& snapshot, const BoardRecord& board,
                        std::size_t memory_bytes, ProgressMeter& progress) {
  return BoardCheck(snapshot, board, memory_bytes, progress).Run();
}

}  // namespace ladder::detail
