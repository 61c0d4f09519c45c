#include "tree/node.h"

#include <utility>

#include "tree/search.h"

namespace ladder::detail {

NodePointer Node::Create(std::pmr::memory_resource& memory) {
  return NodePointer(std::pmr::polymorphic_allocator<>(&memory).new_object<Node>(&memory));
}

void NodeDeleter::operator()(Node* node) const { node->heads.get_allocator().delete_object(node); }

void Node::AddToCount(std::size_t child, int64_t delta) {
  uint64_t* const end = before.data() + before.size();
  for (uint64_t* sum = before.data() + child + 1; sum != end; ++sum) *sum += delta;
}

std::size_t Node::ChildHolding(std::string_view key) const {
  PrefetchHeads();
  const uint64_t head = PaddedWord(key);
  const uint64_t* later_heads = heads.data() + 1;
  const std::size_t last =
      CountLeading(size() - 1, [&](std::size_t i) { return later_heads[i] <= head; });
  if (last == 0 || std::is_lteq(CompareBoundary(last, key))) return last;
  return CountLeading(last - 1,
                      [&](std::size_t i) { return std::is_lteq(CompareBoundary(i + 1, key)); });
}

std::size_t Node::ChildAt(uint64_t offset) const {
  Prefetch(before.data(), before.size() * sizeof(uint64_t));
  if (level == 0) Prefetch(children.data(), size() * sizeof(Child));
  return CountLeading(size(), [&](std::size_t i) { return before[i + 1] <= offset; });
}

std::vector<CountedChild> Node::TakeChildren() {
  std::vector<CountedChild> counted;
  counted.reserve(size() + 1);
  for (std::size_t i = 0; i < size(); ++i) {
    counted.push_back({std::move(children[i]), std::move(labels[i]), CountOf(i)});
  }
  children.clear();
  return counted;
}

void Node::SetChildren(std::vector<CountedChild> counted) {
  std::pmr::memory_resource* memory = heads.get_allocator().resource();
  heads = std::pmr::vector<uint64_t>(counted.size(), memory);
  children = std::pmr::vector<Child>(counted.size(), memory);
  before = std::pmr::vector<uint64_t>(counted.size() + 1, memory);
  labels = std::vector<ChildLabel>(counted.size());
  whole_heads = 0;
  static_assert(kMaxNodeChildren <= 64, "a node about to split has one child more");
  for (std::size_t i = 0; i < counted.size(); ++i) {
    Child& child = children[i] = std::move(counted[i].child);
    labels[i] = std::move(counted[i].label);
    if (i == 0) labels[i].boundary.clear();
    heads[i] = PaddedWord(labels[i].boundary);
    if (labels[i].boundary.size() == kWordBytes) whole_heads |= uint64_t{1} << (i - 1);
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
    stored.children.push_back({labels[i].boundary, CountOf(i), labels[i].node_id});
  }
  return stored;
}

std::string_view Branch::LowerBound() const {
  for (Branch up = *this; up; up = Of(*up.node)) {
    if (up.index > 0) return up.label().boundary;
  }
  return {};
}

std::string_view Branch::UpperBound() const {
  for (Branch up = *this; up; up = Of(*up.node)) {
    if (up.index + 1 < up.node->size()) return up.node->labels[up.index + 1].boundary;
  }
  return {};
}

Node* Tree::LastNodeTowards(std::string_view key) const {
  Node* node = root.get();
  for (int level = node->level; level > 0; --level) {
    Node* child = node->children[node->ChildHolding(key)].node.get();
    if (child == nullptr) break;
    node = child;
    node->PrefetchHeader();
  }
  return node;
}

Branch Branch::Holding(Node& node, std::string_view key) {
  const Branch branch{&node, node.ChildHolding(key)};
  Prefetch(&branch.child());
  Prefetch(&node.before[branch.index]);
  return branch;
}

Branch Tree::Holding(std::string_view key) const {
  return Branch::Holding(*LastNodeTowards(key), key);
}

Branch Tree::At(uint64_t offset) const {
  for (Node* node = root.get();;) {
    const Branch branch{node, node->ChildAt(offset)};
    if (branch.is_segment() || !branch.child().node) return branch;
    offset -= node->before[branch.index];
    node = branch.child().node.get();
    node->PrefetchHeader();
  }
}

}  // namespace ladder::detail
