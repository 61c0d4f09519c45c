#include "tree/node_cache.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/scope_exit.h"

namespace ladder::detail {
namespace {

// What malloc adds to a node's blocks, and for a root the tree and its place in the map.
constexpr std::size_t kNodeOverheadBytes = 192;

std::size_t BytesOfNode(const Node& node) {
  std::size_t bytes =
      sizeof(Node) + kNodeOverheadBytes + node.size() * (sizeof(Child) + sizeof(ChildLabel) + 16);
  for (const ChildLabel& label : node.labels) {
    if (label.boundary.capacity() >= sizeof(std::string) / 2)
      bytes += label.boundary.capacity() + 16;
  }
  return bytes;
}

std::vector<CountedChild> ChildrenOf(StoredNode& stored) {
  std::vector<CountedChild> children(stored.children.size());
  for (std::size_t i = 0; i < children.size(); ++i) {
    children[i].label.boundary = std::move(stored.children[i].boundary);
    children[i].label.node_id = stored.children[i].node_id;
    children[i].count = stored.children[i].count;
  }
  return children;
}

NodeImage ImageOf(const Node& node) {
  return {NodeKey(node.tree->id, node.id), EncodeNode(node.ToStored())};
}

bool AgreesWithParent(Branch branch, const StoredNode& stored) {
  uint64_t total = 0;
  for (const StoredChild& child : stored.children) total += child.count;
  if (stored.level + 1 != branch.node->level || total != branch.count()) return false;
  if (stored.children.size() == 1) return true;
  const std::string_view end = branch.UpperBound();
  return stored.children[1].boundary > branch.LowerBound() &&
         (end.empty() || stored.children.back().boundary < end);
}

}  // namespace

void NodeCache::InstallRoot(TreeId id, std::optional<StoredNode> stored) {
  if (!stored) stored = StoredNode{.children = {StoredChild{}}};
  auto tree = std::make_unique<Tree>();
  tree->id = id;
  tree->last_node_id = stored->last_node_id;
  Tree& added = *trees_.emplace(id.bits(), std::move(tree)).first->second;
  ScopeExit undo([&] { trees_.erase(id.bits()); });
  added.root = Admit(added, kRootNodeId, stored->level, ChildrenOf(*stored));
  undo.Cancel();
}

void NodeCache::InstallChild(Branch branch, StoredNode stored) {
  if (!AgreesWithParent(branch, stored)) {
    Fail(Code::kDamaged, "a count node disagrees with its parent");
  }
  Child& child = branch.child();
  child.node = Admit(*branch.node->tree, branch.label().node_id, stored.level, ChildrenOf(stored));
  child.node->parent = branch.node;
  child.node->index = static_cast<uint32_t>(branch.index);
}

NodePointer NodeCache::Admit(Tree& tree, uint64_t id, uint8_t level,
                             std::vector<CountedChild> children) {
  // Room first, so that a node is never counted and then lost.
  resident_.push_back(nullptr);
  resident_.pop_back();
  NodePointer node = Node::Create(id == kRootNodeId && level == 0 ? shared_ : arena_);
  node->tree = &tree;
  node->id = id;
  node->level = level;
  node->used.Raise(clock_.tick);
  SetChildren(*node, std::move(children));
  node->resident_slot = resident_.size();
  resident_.push_back(node.get());
  return node;
}

void NodeCache::Forget(Node& node) {
  bytes_ -= node.bytes;
  resident_.back()->resident_slot = node.resident_slot;
  resident_[node.resident_slot] = resident_.back();
  resident_.pop_back();
}

void NodeCache::SetChildren(Node& node, std::vector<CountedChild> children) {
  node.SetChildren(std::move(children));
  bytes_ -= node.bytes;
  node.bytes = BytesOfNode(node);
  bytes_ += node.bytes;
}

CountedChild NodeCache::Create(Tree& tree, uint8_t level, std::vector<CountedChild> children) {
  Touch(*tree.root);
  CountedChild created;
  created.label.boundary = children.front().label.boundary;
  created.label.node_id = ++tree.last_node_id;
  created.child.node = Admit(tree, created.label.node_id, level, std::move(children));
  created.count = created.child.node->total();
  Touch(*created.child.node);
  return created;
}

void NodeCache::Delete(NodePointer node) {
  Touch(*node);
  for (Child& child : node->children) {
    if (child.node) Delete(std::move(child.node));
  }
  dirty_[node->dirty_slot] = nullptr;
  deleted_.push_back({NodeKey(node->tree->id, node->id), std::nullopt});
  Forget(*node);
}

void NodeCache::MakeDirty(Node& node) {
  if (node.dirty_slot < frozen_.size() && frozen_[node.dirty_slot] == &node) {
    Encode(frozen_[node.dirty_slot]);
  }
  node.dirty_generation = clock_.active_generation;
  node.dirty_slot = dirty_.size();
  dirty_.push_back(&node);
  dirty_bytes_ += node.bytes;
}

void NodeCache::Encode(Node*& frozen) {
  frozen_images_.push_back(ImageOf(*frozen));
  frozen = nullptr;
}

void NodeCache::Freeze() {
  frozen_ = std::exchange(dirty_, {});
  frozen_images_ = std::exchange(deleted_, {});
  frozen_next_ = 0;
  dirty_bytes_ = 0;
}

bool NodeCache::EncodeFrozen(std::size_t most) {
  for (; most > 0 && frozen_next_ < frozen_.size(); ++frozen_next_) {
    if (frozen_[frozen_next_] == nullptr) continue;
    Encode(frozen_[frozen_next_]);
    --most;
  }
  return frozen_next_ < frozen_.size();
}

std::vector<NodeImage> NodeCache::TakeFrozen() {
  frozen_ = {};
  return std::exchange(frozen_images_, {});
}

std::vector<NodeImage> NodeCache::CopyDirty() const {
  std::vector<NodeImage> images = deleted_;
  for (const Node* node : dirty_) {
    if (node != nullptr) images.push_back(ImageOf(*node));
  }
  return images;
}

bool NodeCache::CanEvict(const Node& node) const {
  // A node serves many leaves and is small, so it gets longer than they do.
  return !clock_.IsDirty(node.dirty_generation) &&
         clock_.IsIdle(node.used, CacheClock::kTicksPerLap) &&
         std::ranges::none_of(node.children, [](const Child& child) {
           return child.leaf != nullptr || child.node != nullptr;
         });
}

std::size_t NodeCache::Sweep() {
  const std::size_t visits = CacheClock::VisitsPerTick(resident_.size());
  for (std::size_t visit = 0; visit < visits && !resident_.empty(); ++visit) {
    if (++hand_ >= resident_.size()) hand_ = 0;
    Node& node = *resident_[hand_];
    if (!CanEvict(node)) continue;
    ++evictions_;
    Forget(node);
    if (node.parent == nullptr) {
      trees_.erase(node.tree->id.bits());
    } else {
      node.parent->used.Raise(node.used.tick());
      Branch::Of(node).child().node.reset();
    }
  }
  return visits;
}

}  // namespace ladder::detail
