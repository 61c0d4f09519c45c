#include "tree/forest.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"

namespace ladder::detail {
namespace {

// The edge between two scores that is nearest the middle, or the middle if all are tied.
std::size_t ChooseCut(const Leaf& leaf) {
  const std::size_t middle = leaf.size() / 2;
  const std::size_t begin = leaf.RunBegin(middle);
  const std::size_t end = leaf.RunEnd(middle);
  if (begin == 0) return end == leaf.size() ? middle : end;
  return end == leaf.size() || middle - begin <= end - middle ? begin : end;
}

// A line of nodes, all in memory, that ends in one empty segment.
bool IsBareStem(const Node& node) {
  if (node.total() != 0 || node.size() != 1) return false;
  return node.level == 0 || (node.children[0].node && IsBareStem(*node.children[0].node));
}

auto ChildPosition(std::vector<CountedChild>& children, std::size_t index) {
  return children.begin() + static_cast<std::ptrdiff_t>(index);
}

// The cache misses of a change start this many changes before it is applied.
constexpr std::size_t kChangesAhead = 3;

void PrefetchSegments(const Route& route) {
  for (const Branch& segment : {route.from, route.to}) {
    if (!segment) continue;
    const auto counts = std::span(segment.node->before).subspan(segment.index);
    Prefetch(counts.data(), counts.size_bytes());
    if (segment.leaf() != nullptr) segment.leaf()->PrefetchKeys(segment.count());
  }
  const bool all_cached = route.tree->indexed_entries == route.tree->size();
  if (route.from && !all_cached) Prefetch(&route.from.label().departures);
}

}  // namespace

Route Forest::RouteOf(Tree& tree, const EntryChange& change) const {
  Route route{.tree = &tree, .from = {}, .to = {}};
  FindRoutes({&change, 1}, {&route, 1});
  return route;
}

void Forest::FindRoutes(std::span<const EntryChange> changes, std::span<Route> routes) const {
  constexpr std::size_t kStillToFind = SIZE_MAX;
  const auto new_key = [](const EntryChange& change) {
    return SortKey(change.tree, change.id, *change.after);
  };
  const auto old_key = [](const EntryChange& change) {
    return SortKey(change.tree, change.id, *change.before);
  };
  for (std::size_t i = 0; i < changes.size(); ++i) {
    routes[i].hash = leaves_.Hash(changes[i].tree, changes[i].id);
    leaves_.PrefetchIndex(routes[i].hash);
    if (changes[i].after) routes[i].to.node = routes[i].tree->LastNodeTowards(new_key(changes[i]));
  }
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (changes[i].after) routes[i].to.node->PrefetchHeads();
    if (!changes[i].before) continue;
    routes[i].from = CachedOrigin(changes[i], routes[i]);
    // Recovery has read no entry, so there the way down is the rule.
    if (!routes[i].from) {
      routes[i].from = {routes[i].tree->LastNodeTowards(old_key(changes[i])), kStillToFind};
    }
  }
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (routes[i].from.index == kStillToFind) routes[i].from.node->PrefetchHeads();
    if (changes[i].after) routes[i].to = Branch::Holding(*routes[i].to.node, new_key(changes[i]));
  }
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (routes[i].from.index != kStillToFind) continue;
    routes[i].from = Branch::Holding(*routes[i].from.node, old_key(changes[i]));
  }
}

// A commit has just read the entry, so its leaf is nearer than the way down.
Branch Forest::CachedOrigin(const EntryChange& change, const Route& route) const {
  const std::optional<CachedEntry> entry = leaves_.Find(change.tree, change.id, route.hash);
  if (entry && entry->leaf->ValueAt(entry->index) == change.before) return Branch::Of(*entry->leaf);
  return {};
}

void Forest::PrefetchFirst(std::span<const Route> routes) {
  for (const Route& route : routes.first(std::min(routes.size(), kChangesAhead))) {
    PrefetchSegments(route);
  }
}

void Forest::Apply(const std::vector<EntryChange>& changes, const std::vector<Route>& routes) {
  routes_moved_ = false;
  shrunk_.clear();
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (routes_moved_) {
      ApplyOne(changes[i], RouteOf(*routes[i].tree, changes[i]));
      continue;
    }
    if (i + kChangesAhead < routes.size()) PrefetchSegments(routes[i + kChangesAhead]);
    if (const Branch to = routes[i].to; to && to.leaf() != nullptr) to.leaf()->PrefetchFreeTail();
    ApplyOne(changes[i], routes[i]);
  }
  // Only now: a merge can join a complete segment to one that is not, which could not be split.
  for (const auto& [tree, key] : shrunk_) Rebalance(*tree, key);
}

void Forest::ApplyOne(const EntryChange& change, const Route& route) {
  leaves_.Move(route.from, route.to, change, route.hash);
  MoveCount(route.from, route.to);
  if (route.from && route.from.count() < shape_.min_entries()) {
    shrunk_.emplace_back(route.tree, SortKey(change.tree, change.id, *change.before));
  }
  if (route.to && route.to.count() > shape_.max_entries) SplitSegment(route.to);
}

// Both paths have the same length, and counts change only below the point where they meet.
void Forest::MoveCount(Branch from, Branch to) {
  const auto step = [this](Branch& branch, int64_t delta) {
    if (!branch) return;
    nodes_.Touch(*branch.node);
    branch.node->AddToCount(branch.index, delta);
    branch = branch.node->parent != nullptr ? Branch::Of(*branch.node) : Branch{};
  };
  while (from != to) {
    step(from, -1);
    step(to, 1);
  }
}

void Forest::SplitSegment(Branch segment) {
  routes_moved_ = true;
  const Leaf& leaf = *segment.leaf();
  const std::size_t cut = ChooseCut(leaf);
  CountedChild right;
  right.count = leaf.size() - cut;
  Leaf::IdBuffer id;
  const auto key_of = [&](std::size_t i) {
    return SortKey(leaf.tree(), leaf.Id(i, id), leaf.ValueAt(i));
  };
  right.label.boundary = BoundaryBetween(leaf.tree(), key_of(cut - 1), key_of(cut));
  NoteBoundary(*segment.node, right.label.boundary, /*added=*/true);
  right.child.leaf = leaves_.SplitOff(segment, cut);

  Node& node = *segment.node;
  nodes_.Touch(node);
  std::vector<CountedChild> children = node.TakeChildren();
  children[segment.index].count = cut;
  children.insert(ChildPosition(children, segment.index + 1), std::move(right));
  nodes_.SetChildren(node, std::move(children));
  if (node.size() > shape_.max_children) SplitNode(node);
}

void Forest::SplitNode(Node& node) {
  Tree& tree = *node.tree;
  // Before any children leave it, because a touch may encode the root as it stands.
  nodes_.Touch(*tree.root);
  std::vector<CountedChild> left = node.TakeChildren();
  const auto middle = ChildPosition(left, left.size() / 2);
  CountedChild right = nodes_.Create(
      tree, node.level, {std::make_move_iterator(middle), std::make_move_iterator(left.end())});
  left.erase(middle, left.end());

  if (node.parent == nullptr) {
    // The root keeps its id, so both halves move down.
    std::vector<CountedChild> halves;
    halves.push_back(nodes_.Create(tree, node.level, std::move(left)));
    halves.push_back(std::move(right));
    ++node.level;
    nodes_.SetChildren(node, std::move(halves));
    return;
  }
  nodes_.SetChildren(node, std::move(left));
  Node& parent = *node.parent;
  nodes_.Touch(parent);
  std::vector<CountedChild> siblings = parent.TakeChildren();
  siblings[node.index].count = node.total();
  siblings.insert(ChildPosition(siblings, node.index + 1), std::move(right));
  nodes_.SetChildren(parent, std::move(siblings));
  if (parent.size() > shape_.max_children) SplitNode(parent);
}

void Forest::Rebalance(Tree& tree, std::string_view key) {
  const Branch segment = tree.Holding(key);
  // An earlier merge may have given this key to a neighbour that is not in memory.
  if (!segment.is_segment() || segment.count() >= shape_.min_entries()) return;
  MergeSegment(segment);
  for (Node* node = segment.node; node->parent != nullptr;) {
    const Branch branch = Branch::Of(*node);
    MergeNode(branch);
    node = branch.node;
  }
  CollapseRoot(tree);
}

// Neither segment has to be complete: the union of two subsets is a subset of the union.
void Forest::MergeSegment(Branch segment) {
  Node& node = *segment.node;
  if (node.size() == 1) return;
  const Branch partner = segment.MergePartner();
  if (!shape_.Merges(segment.count(), partner.count())) return;
  const auto [left, right] = std::minmax(segment, partner);
  nodes_.Touch(node);
  NoteBoundary(node, right.label().boundary, /*added=*/false);
  leaves_.Absorb(left, right);
  std::vector<CountedChild> children = node.TakeChildren();
  children[left.index].count += children[right.index].count;
  children.erase(ChildPosition(children, right.index));
  nodes_.SetChildren(node, std::move(children));
}

// It reads nothing, so a thin node between cold neighbours stays until it is empty.
void Forest::MergeNode(Branch branch) {
  Node& parent = *branch.node;
  const Node& node = *branch.child().node;
  if (parent.size() == 1 || node.size() >= shape_.min_children()) return;
  if (IsBareStem(node)) {
    nodes_.Touch(parent);
    // Its range goes to the child before it, or else to the one after it.
    NoteBoundary(parent, parent.labels[std::max<std::size_t>(branch.index, 1)].boundary, false);
    std::vector<CountedChild> children = parent.TakeChildren();
    nodes_.Delete(std::move(children[branch.index].child.node));
    children.erase(ChildPosition(children, branch.index));
    nodes_.SetChildren(parent, std::move(children));
    return;
  }
  const auto has_room = [&](std::size_t sibling) {
    const Node* other = sibling < parent.size() ? parent.children[sibling].node.get() : nullptr;
    return other != nullptr && other->size() + node.size() <= shape_.packed_children();
  };
  if (branch.index > 0 && has_room(branch.index - 1)) {
    MergeNodes(parent, branch.index - 1);
  } else if (has_room(branch.index + 1)) {
    MergeNodes(parent, branch.index);
  }
}

void Forest::MergeNodes(Node& parent, std::size_t left) {
  Node& kept = *parent.children[left].node;
  Node& emptied = *parent.children[left + 1].node;
  for (Node* node : {&parent, &kept, &emptied}) nodes_.Touch(*node);
  std::vector<CountedChild> siblings = parent.TakeChildren();
  std::vector<CountedChild> joined = kept.TakeChildren();
  std::vector<CountedChild> moved = emptied.TakeChildren();
  moved.front().label.boundary = std::move(siblings[left + 1].label.boundary);
  std::ranges::move(moved, std::back_inserter(joined));
  nodes_.SetChildren(kept, std::move(joined));
  nodes_.Delete(std::move(siblings[left + 1].child.node));
  siblings[left].count = kept.total();
  siblings.erase(ChildPosition(siblings, left + 1));
  nodes_.SetChildren(parent, std::move(siblings));
}

void Forest::CollapseRoot(Tree& tree) {
  Node& root = *tree.root;
  while (root.size() == 1 && root.children[0].node) {
    nodes_.Touch(root);
    nodes_.Touch(*root.children[0].node);
    NodePointer only = std::move(root.children[0].node);
    root.level = only->level;
    nodes_.SetChildren(root, only->TakeChildren());
    nodes_.Delete(std::move(only));
  }
}

}  // namespace ladder::detail
