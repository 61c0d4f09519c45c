// Owns the count nodes that are in memory, and knows which of them a checkpoint has to write.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/arena.h"
#include "tree/node.h"

namespace ladder::detail {

struct NodeImage {
  std::string key;
  std::optional<std::string> value;  // nullopt for a node that was deleted.
};

class NodeCache {
 public:
  // The nodes of large trees lie together in memory of their own. A tree of one node takes `shared`
  // memory, because a host of small boards would otherwise add to what the leaves had mapped.
  NodeCache(const CacheClock& clock, std::pmr::memory_resource& shared)
      : clock_(clock), shared_(shared) {}

  // Null if its root is not in memory.
  Tree* Find(TreeId id) const {
    const auto found = trees_.find(id.bits());
    return found != trees_.end() ? found->second.get() : nullptr;
  }

  // A tree with no stored root is empty.
  void InstallRoot(TreeId id, std::optional<StoredNode> stored);
  // Fails with kDamaged unless the node agrees with what its parent says of it.
  void InstallChild(Branch branch, StoredNode stored);

  // Must come before any change to a node.
  void Touch(Node& node) {
    if (node.dirty_generation != clock_.active_generation) MakeDirty(node);
  }
  void SetChildren(Node& node, std::vector<CountedChild> children);
  // A dirty node with a fresh id, described as its parent will hold it.
  CountedChild Create(Tree& tree, uint8_t level, std::vector<CountedChild> children);
  // For a node that has left its tree, along with the nodes still below it.
  void Delete(NodePointer node);

  // Closes the active generation in constant time. Its nodes are encoded later: a few at a time by
  // EncodeFrozen, or by Touch just before they would change.
  void Freeze();
  // Returns false when none are left. It may run beside readers.
  bool EncodeFrozen(std::size_t most);
  std::vector<NodeImage> TakeFrozen();
  // The active generation, which stays as it is.
  std::vector<NodeImage> CopyDirty() const;

  // One tick of eviction. Returns how many nodes it looked at.
  std::size_t Sweep();

  std::size_t bytes() const { return bytes_; }
  std::size_t dirty_bytes() const { return dirty_bytes_; }
  uint64_t evictions() const { return evictions_; }

 private:
  NodePointer Admit(Tree& tree, uint64_t id, uint8_t level, std::vector<CountedChild> children);
  void Forget(Node& node);
  void MakeDirty(Node& node);
  void Encode(Node*& frozen);
  bool CanEvict(const Node& node) const;

  const CacheClock& clock_;
  std::pmr::memory_resource& shared_;
  Arena arena_;
  std::unordered_map<uint64_t, std::unique_ptr<Tree>> trees_;
  std::vector<Node*> resident_;
  std::size_t hand_ = 0;
  std::size_t bytes_ = 0;
  uint64_t evictions_ = 0;

  // A node's dirty_slot indexes whichever of these lists its generation is in. A deleted or encoded
  // node leaves a null.
  std::vector<Node*> dirty_;
  std::vector<Node*> frozen_;
  std::size_t frozen_next_ = 0;
  std::size_t dirty_bytes_ = 0;
  std::vector<NodeImage> deleted_;
  std::vector<NodeImage> frozen_images_;
};

}  // namespace ladder::detail
