// The committed state, as far as the cache holds it. Requires the cache lock.
#pragma once

#include <array>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/cache.h"
#include "engine/view.h"
#include "format/page.h"

namespace ladder::detail {

struct Miss {
  enum class Kind : uint8_t { kNode, kSegment, kMember, kRecord };

  Kind kind;
  TreeId tree{};
  std::string key{};  // Of a member or a record. For a node or a segment, its lower bound.
  std::string end{};  // A segment's upper bound.
  uint64_t node_id = kRootNodeId;

  // What a descent that ended at `branch` lacks.
  static Miss Of(Branch branch);
  friend auto operator<=>(const Miss&, const Miss&) = default;
};

// What one query has read from the disk, and does not bring into the cache. No checkpoint may have
// landed since.
struct Passing {
  struct Segment {
    Miss place;
    Rows stored;
  };
  struct Member {
    TreeId tree;
    std::string id;
    std::optional<EntryValue> stored;
  };

  std::vector<Segment> segments;
  std::vector<Member> members;
};

struct TreeMember {
  TreeId tree;
  std::string_view id;
};

class CacheView final : public View {
 public:
  explicit CacheView(const CacheContents& contents, const Passing* passing = nullptr)
      : contents_(contents), passing_(passing) {}

  bool missed() const override { return !misses_.empty(); }
  bool MayDiffer(RecordKind /*kind*/, std::string_view /*rest*/) const override { return false; }
  std::optional<std::string_view> Record(std::string_view key) override;
  uint64_t Size(TreeId tree) override;
  std::optional<EntryValue> Find(TreeId tree, std::string_view id) override;
  std::optional<RankedValue> Rank(TreeId tree, std::string_view id, bool with_before) override;
  uint64_t CountBefore(TreeId tree, std::string_view key) override;
  std::optional<uint64_t> Rows(TreeId tree, uint64_t offset, std::size_t count,
                               EntryList& rows) override;

  // Whether no lookup by id in this tree can miss.
  bool HoldsAllOf(TreeId tree);
  // Starts the first cache miss of a lookup, and does not wait for it.
  void Expect(TreeId tree, std::string_view id) const;
  // Looks for all of them at once, so that their cache misses and their disk reads go together.
  void Warm(std::span<const TreeMember> members);
  // Finds where the changes go, and misses their nodes and any segment that could split or merge.
  void PlanRoutes(const std::vector<EntryChange>& changes, std::vector<Route>& routes);

  std::vector<Miss> TakeMisses() { return std::move(misses_); }

 private:
  // A leaf holds an id in two parts, so rows point here.
  struct Ids {
    Ids() : memory(first_bytes.data(), first_bytes.size()) {}

    std::array<char, 1024> first_bytes;
    std::pmr::monotonic_buffer_resource memory;
  };

  Tree* Root(TreeId tree);
  // Sets `passing` instead if the entry is among those.
  std::optional<CachedEntry> Locate(TreeId tree, std::string_view id, uint64_t hash,
                                    std::optional<EntryValue>& passing);
  std::optional<EntryValue> FindPassing(TreeId tree, std::string_view id);
  // Whether a descent reached a segment, and whether that is complete too. Each notes a miss.
  bool Reached(Branch branch);
  bool Whole(Branch branch);
  void PlanSplits(std::span<const Route> routes);
  void PlanMerges(std::span<const Route> routes);
  // The current entries of a passing segment that the cache lacks. Empty for any other branch.
  std::span<const Entry> PassingRows(Branch branch) {
    return passing_ == nullptr ? std::span<const Entry>() : FindPassing(branch);
  }
  std::span<const Entry> FindPassing(Branch branch);
  std::pmr::memory_resource& Memory() { return (ids_ ? *ids_ : ids_.emplace()).memory; }

  const CacheContents& contents_;
  const Passing* const passing_;
  std::vector<std::pair<Branch, std::span<const Entry>>> passed_;
  std::vector<Miss> misses_;
  std::optional<Ids> ids_;
};

}  // namespace ladder::detail
