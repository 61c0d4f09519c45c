// One of a board's trees in a snapshot, read without trusting any of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "board/progress_meter.h"
#include "format/catalog.h"
#include "storage/segment_store.h"
#include "storage/snapshot.h"

namespace ladder::detail {

// No node is encoded as this. As a root it makes every use of the tree fail until it is rebuilt.
inline constexpr std::string_view kVoidedRoot = "void";

class StoredTree {
 public:
  // The arguments must outlive it. `id` is one of the board's trees.
  StoredTree(const Snapshot& snapshot, const BoardRecord& board, TreeId id);

  const Snapshot& snapshot() const { return snapshot_; }
  TreeId id() const { return id_; }
  bool holds_members() const { return id_ == board_.trees.entries; }
  bool holds_scores() const { return id_ == board_.trees.distinct; }
  // What one of its entries is.
  const char* noun() const {
    if (holds_members()) return "member";
    return holds_scores() ? "distinct score" : "side entry";
  }

  PrefixScan Members() const { return {snapshot_, Family::kMembers, TreeKey(id_)}; }
  SegmentStore::Scan Order() const { return {snapshot_, id_}; }
  PrefixScan Records(RecordKind kind) const {
    return {snapshot_, Family::kRecords, RecordKey(kind, id_)};
  }

  // Nothing for a key and value that no write could have left.
  std::optional<Entry> Member(std::string_view id, std::string_view value) const;
  std::optional<Entry> MemberAt(const PrefixScan& members) const {
    return Member(members.key(), members.value());
  }

  // For messages: `member "ana"`, or in the tree of distinct scores `distinct score 12`.
  std::string Name(std::string_view id) const;
  std::string ScoreText(const ScoreWords& score) const;

 private:
  void RequirePossible(const Entry& entry) const;

  const Snapshot& snapshot_;
  const BoardRecord& board_;
  TreeId id_;
  bool has_doubles_;
};

// Sums of these compare two sets without putting them in one order.
uint64_t HashOfEntry(const Entry& entry);
uint64_t HashOfScore(const ScoreWords& score);
uint64_t HashOfBytes(std::string_view bytes);

}  // namespace ladder::detail
