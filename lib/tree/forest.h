// The cached parts of all count trees, and the changes to them. It does no I/O and takes no locks.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "format/journal_batch.h"
#include "format/tree_shape.h"
#include "tree/leaf_cache.h"
#include "tree/node_cache.h"

namespace ladder::detail {

// The segments that a change leaves and enters.
struct Route {
  Tree* tree = nullptr;
  Branch from;
  Branch to;
  uint64_t hash = 0;
};

// A boundary between two segments that a split made, or a merge took away.
struct BoundaryChange {
  std::string key;  // Its TreeKey.
  bool added = false;
};

class Forest {
 public:
  Forest(const CacheClock& clock, TreeShape shape)
      : shape_(shape), leaves_(clock), nodes_(clock, leaves_.memory()) {}

  const TreeShape& shape() const { return shape_; }
  NodeCache& nodes() { return nodes_; }
  const NodeCache& nodes() const { return nodes_; }
  LeafCache& leaves() { return leaves_; }
  const LeafCache& leaves() const { return leaves_; }

  // Either branch may stop short, at a node that is not in memory.
  Route RouteOf(Tree& tree, const EntryChange& change) const;
  // The same for routes that have only their trees, in steps whose cache misses overlap.
  void FindRoutes(std::span<const EntryChange> changes, std::span<Route> routes) const;

  // Starts the cache misses with which Apply will begin.
  static void PrefetchFirst(std::span<const Route> routes);
  // Requires that every route ends at segments, and that a segment which these changes could take
  // past its maximum is complete. Fails with kDamaged if a change takes from an empty segment.
  void Apply(const std::vector<EntryChange>& changes, const std::vector<Route>& routes);
  // Those since the last call, oldest first.
  std::vector<BoundaryChange> TakeBoundaryChanges() { return std::exchange(boundaries_, {}); }

 private:
  void NoteBoundary(const Node& node, std::string_view boundary, bool added) {
    boundaries_.push_back({TreeKey(node.tree->id, boundary), added});
  }
  Branch CachedOrigin(const EntryChange& change, const Route& route) const;
  void ApplyOne(const EntryChange& change, const Route& route);
  void MoveCount(Branch from, Branch to);
  void SplitSegment(Branch segment);
  void SplitNode(Node& node);
  void Rebalance(Tree& tree, std::string_view key);
  void MergeSegment(Branch segment);
  void MergeNode(Branch branch);
  void MergeNodes(Node& parent, std::size_t left);
  void CollapseRoot(Tree& tree);

  const TreeShape shape_;
  LeafCache leaves_;
  NodeCache nodes_;
  std::vector<std::pair<Tree*, std::string>> shrunk_;
  std::vector<BoundaryChange> boundaries_;
  bool routes_moved_ = false;
};

}  // namespace ladder::detail
