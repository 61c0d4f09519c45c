#include "tree/node.h"

#include <utility>

#include "tree/search.h"

namespace ladder::detail {

void Node::AddToCount(std::size_t child, int64_t delta) {
  uint64_t* const end = before.data() + before.size();
  for (uint64_t* sum = before.data() + child + 1; sum != end; ++sum) *sum += delta;
}

std::size_t Node::ChildHolding(std::string_view key) const {
  const uint64_t head = PaddedWord(key);
  const uint64_t* later_heads = heads.data() + 1;
  const std::size_t last =
      CountLeading(size() - 1, [&](std::size_t i) { return later_heads[i] <= head; });
  if (heads[last] != head) return last;
  return CountLeading(last, [&](std::size_t i) {
    return later_heads[i] < head || std::string_view(children[i + 1].boundary) <= key;
  });
}

std::size_t Node::ChildAt(uint64_t offset) const {
  return CountLeading(size(), [&](std::size_t i) { return before[i + 1] <= offset; });
}

std::vector<CountedChild> Node::TakeChildren() {
  std::vector<CountedChild> counted;
  counted.reserve(size() + 1);
  for (std::size_t i = 0; i < size(); ++i) counted.push_back({std::move(children[i]), CountOf(i)});
  children.clear();
  return counted;
}

void Node::SetChildren(std::vector<CountedChild> counted) {
  children = std::vector<Child>(counted.size());
  heads = std::vector<uint64_t>(counted.size());
  before = std::vector<uint64_t>(counted.size() + 1);
  for (std::size_t i = 0; i < counted.size(); ++i) {
    Child& child = children[i] = std::move(counted[i].child);
    if (i == 0) child.boundary.clear();
    heads[i] = PaddedWord(child.boundary);
    before[i + 1] = before[i] + counted[i].count;
    if (child.leaf != nullptr) {
      child.leaf->parent = this;
      child.leaf->index = static_cast<uint16_t>(i);
    }
    if (child.node) {
      child.node->parent = this;
      child.node->index = static_cast<uint32_t>(i);
    }
  }
}

StoredNode Node::ToStored() const {
  StoredNode stored{level, parent == nullptr ? tree->last_node_id : 0, {}};
  stored.children.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) {
    stored.children.push_back({children[i].boundary, CountOf(i), children[i].node_id});
  }
  return stored;
}

std::string_view Branch::LowerBound() const {
  for (Branch up = *this; up; up = Of(*up.node)) {
    if (up.index > 0) return up.child().boundary;
  }
  return {};
}

std::string_view Branch::UpperBound() const {
  for (Branch up = *this; up; up = Of(*up.node)) {
    if (up.index + 1 < up.node->size()) return up.node->children[up.index + 1].boundary;
  }
  return {};
}

Branch Tree::Holding(std::string_view key) const {
  for (Node* node = root.get();;) {
    const Branch branch{node, node->ChildHolding(key)};
    if (branch.is_segment() || !branch.child().node) return branch;
    node = branch.child().node.get();
  }
}

Branch Tree::At(uint64_t offset) const {
  for (Node* node = root.get();;) {
    const Branch branch{node, node->ChildAt(offset)};
    if (branch.is_segment() || !branch.child().node) return branch;
    offset -= node->before[branch.index];
    node = branch.child().node.get();
  }
}

}  // namespace ladder::detail
