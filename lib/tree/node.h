// A count tree in memory, and the ways down it.
//
// Invariants:
//  1. The children of a node divide its range of sort keys, and each count is the number of entries
//     in that child's range. All segments are at the same depth.
//  2. A node is in memory only if its parent is, and a leaf only if its node is.
//  3. A leaf holds only current entries of its segment, so it is complete exactly when its size
//     equals the segment's count.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "format/keys.h"
#include "format/stored_node.h"
#include "tree/cache_clock.h"
#include "tree/leaf.h"

namespace ladder::detail {

struct Tree;

struct NodeDeleter {
  void operator()(Node* node) const;
};
using NodePointer = std::unique_ptr<Node, NodeDeleter>;

struct Child {
  Leaf* leaf = nullptr;  // At level 0, if any of the segment is in memory.
  NodePointer node;      // Above it, if the node is in memory.
};

// A hint of the last few entries that left a segment while it was incomplete. The disk may still
// have them there, and with this they are found without a lookup for every row.
class Departures {
 public:
  void Add(const EntryValue& value) { marks_ = {MarkOf(value), marks_[0], marks_[1], marks_[2]}; }
  bool MayHold(const EntryValue& value) const {
    return std::ranges::count(marks_, MarkOf(value)) > 0;
  }

 private:
  static uint16_t MarkOf(const EntryValue& value) {
    return static_cast<uint16_t>(value.score[0] * 31 + value.tie);
  }

  std::array<uint16_t, 4> marks_{};
};

// The part of a child that a descent seldom reads, kept apart so that it stays out of its way.
struct ChildLabel {
  std::string boundary;
  uint64_t node_id = 0;
  Departures departures{};
};

// A child on its way from one node to another.
struct CountedChild {
  Child child;
  ChildLabel label;
  uint64_t count = 0;
};

struct Node {
  // Nodes lie close together in `memory`, where descents keep them in the processor's cache.
  static NodePointer Create(std::pmr::memory_resource& memory);
  explicit Node(std::pmr::memory_resource* memory)
      : before(memory), children(memory), heads(memory) {}

  Node* parent = nullptr;
  uint32_t index = 0;  // Among the parent's children.
  uint8_t level = 0;
  std::pmr::vector<uint64_t> before;  // The entries left of each child, and then the total.
  std::pmr::vector<Child> children;
  // The first word of each boundary, for a search in few cache lines.
  std::pmr::vector<uint64_t> heads;
  uint64_t whole_heads = 0;  // Bit i - 1: the head of child i is all of its boundary.

  UseStamp used;
  uint64_t dirty_generation = 0;
  Tree* tree = nullptr;
  std::vector<ChildLabel> labels;
  uint64_t id = kRootNodeId;
  // NodeCache's bookkeeping.
  std::size_t dirty_slot = 0;
  std::size_t resident_slot = 0;
  std::size_t bytes = 0;

  std::size_t size() const { return children.size(); }
  uint64_t total() const { return before.back(); }
  uint64_t CountOf(std::size_t child) const { return before[child + 1] - before[child]; }
  void AddToCount(std::size_t child, int64_t delta);

  // What a descent or a change reads of the node itself. It does not wait.
  void PrefetchHeader() const { Prefetch(this, 3 * kCacheLineBytes); }
  void PrefetchHeads() const { Prefetch(heads.data(), size() * sizeof(uint64_t)); }

  // Not for the first child, whose boundary is its parent's business.
  std::strong_ordering CompareBoundary(std::size_t child, std::string_view key) const {
    const uint64_t head = PaddedWord(key);
    if (heads[child] != head) return heads[child] <=> head;
    if ((whole_heads >> (child - 1) & 1) != 0) return kWordBytes <=> key.size();
    return std::string_view(labels[child].boundary) <=> key;
  }
  std::size_t ChildHolding(std::string_view key) const;
  // Requires offset < total().
  std::size_t ChildAt(uint64_t offset) const;

  // Every change of shape takes the children out, edits the list and puts it back.
  std::vector<CountedChild> TakeChildren();
  void SetChildren(std::vector<CountedChild> counted);

  StoredNode ToStored() const;
};

// One child of one node. A descent ends at a segment, or at a node that is not in memory.
struct Branch {
  Node* node = nullptr;
  std::size_t index = 0;

  static Branch Of(const Leaf& leaf) { return {leaf.parent, leaf.index}; }
  static Branch Of(const Node& child) { return {child.parent, child.index}; }

  static Branch Holding(Node& node, std::string_view key);

  explicit operator bool() const { return node != nullptr; }
  Child& child() const { return node->children[index]; }
  ChildLabel& label() const { return node->labels[index]; }
  Leaf* leaf() const { return child().leaf; }
  uint64_t count() const { return node->CountOf(index); }
  bool is_segment() const { return node->level == 0; }
  bool is_complete() const { return count() == (leaf() != nullptr ? leaf()->size() : 0); }
  // For a segment that is not its node's only one.
  Branch MergePartner() const { return {node, index > 0 ? index - 1 : 1}; }

  // The entries of the whole tree that are left of it.
  uint64_t EntriesBefore() const {
    uint64_t entries = 0;
    for (Branch up = *this; up; up = Of(*up.node)) entries += up.node->before[up.index];
    return entries;
  }
  // LowerBound() <=> key, in fewer cache misses.
  std::strong_ordering CompareLowerBound(std::string_view key) const {
    for (Branch up = *this; up; up = Of(*up.node)) {
      if (up.index > 0) return up.node->CompareBoundary(up.index, key);
    }
    return std::string_view() <=> key;
  }
  // Its range of sort keys. Either end is empty at the edge of the tree.
  std::string_view LowerBound() const;
  std::string_view UpperBound() const;

  friend auto operator<=>(const Branch&, const Branch&) = default;
};

struct Tree {
  TreeId id;
  NodePointer root;
  uint64_t last_node_id = kRootNodeId;
  uint64_t indexed_entries = 0;

  uint64_t size() const { return root->total(); }
  Branch Holding(std::string_view key) const;
  // The node in which that descent ends. It does not wait for a node of level 0.
  Node* LastNodeTowards(std::string_view key) const;
  // Requires offset < size().
  Branch At(uint64_t offset) const;
};

}  // namespace ladder::detail
