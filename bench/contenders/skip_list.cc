// Design 5: a hash map, and a skip list whose links know how many members they pass.
#include <algorithm>
#include <array>
#include <bit>
#include <new>

#include "contenders/in_memory.h"

namespace ladder::bench {
namespace {

class SkipListBoard final : public Client {
 public:
  SkipListBoard(uint64_t members, const Population& population) {
    nodes_.reserve(members);
    // Enough levels that the top one holds a member or so.
    while (levels_ < kMaxLevels && (uint64_t{1} << (2 * levels_)) < members) ++levels_;
    head_ = NewNode(levels_);
    population([this](std::span<const Update> chunk) { WriteBatch(chunk); });
  }

  uint64_t Rank(std::string_view member) override {
    return PositionOf({nodes_.find(member)->second->key.score, 0});
  }

  Place Find(std::string_view member) override {
    const OrderKey key = nodes_.find(member)->second->key;
    return {PositionOf({key.score, 0}), PositionOf(key)};
  }

  void Page(uint64_t offset, std::size_t count, const RowVisitor& visit) override {
    Node* node = head_.get();
    for (int level = levels_ - 1; level >= 0; --level) {
      while (node->link(level).next != nullptr && node->link(level).width <= offset) {
        offset -= node->link(level).width;
        node = node->link(level).next;
      }
    }
    for (; count > 0 && node->link(0).next != nullptr; --count) {
      node = node->link(0).next;
      visit(*node->member, node->key.score);
    }
  }

  void Write(const Update& update) override {
    auto entry = nodes_.find(update.member.view());
    if (entry == nodes_.end()) {
      // A quarter of the nodes of each level reach the next.
      const int height = std::min(levels_, 1 + std::countr_zero(Mix(arrivals_)) / 2);
      entry = nodes_.emplace(update.member.view(), NewNode(height)).first;
      entry->second->member = &entry->first;
    } else {
      if (ScoreAfter(update, entry->second->key.score) == entry->second->key.score) return;
      Unlink(*entry->second);
    }
    Node& node = *entry->second;
    node.key = {ScoreAfter(update, node.key.score), ++arrivals_};
    Insert(node);
  }

  std::string RemoveTop() override {
    Node& top = *head_->link(0).next;
    std::string member = *top.member;
    Unlink(top);
    nodes_.erase(member);
    return member;
  }

 private:
  static constexpr int kMaxLevels = 16;

  struct Node;
  struct Link {
    Node* next = nullptr;
    uint64_t width = 1;  // The position of `next`, or of the end, less this node's.
  };
  // Its links follow it in the same allocation.
  struct Node {
    OrderKey key;
    const std::string* member = nullptr;
    int height = 0;

    Link& link(int level) { return reinterpret_cast<Link*>(this + 1)[level]; }
  };
  struct FreeNode {
    void operator()(Node* node) const { ::operator delete(node); }
  };
  using OwnedNode = std::unique_ptr<Node, FreeNode>;

  // On each level, the last node before a key and that node's position.
  struct Path {
    std::array<Node*, kMaxLevels> nodes{};
    std::array<uint64_t, kMaxLevels> positions{};
  };

  static OwnedNode NewNode(int height) {
    void* memory = ::operator new(sizeof(Node) + height * sizeof(Link));
    OwnedNode node(new (memory) Node{.height = height});
    std::uninitialized_default_construct_n(&node->link(0), height);
    return node;
  }

  Path PathTo(OrderKey key) const {
    Path path;
    Node* node = head_.get();
    uint64_t position = 0;
    for (int level = levels_ - 1; level >= 0; --level) {
      while (node->link(level).next != nullptr && node->link(level).next->key < key) {
        position += node->link(level).width;
        node = node->link(level).next;
      }
      path.nodes[level] = node;
      path.positions[level] = position;
    }
    return path;
  }

  uint64_t PositionOf(OrderKey key) const { return 1 + PathTo(key).positions[0]; }

  void Insert(Node& node) {
    const Path path = PathTo(node.key);
    for (int level = 0; level < levels_; ++level) {
      Link& before = path.nodes[level]->link(level);
      ++before.width;
      if (level >= node.height) continue;
      const uint64_t distance = 1 + path.positions[0] - path.positions[level];
      node.link(level) = {before.next, before.width - distance};
      before = {&node, distance};
    }
  }

  void Unlink(Node& node) {
    const Path path = PathTo(node.key);
    for (int level = 0; level < levels_; ++level) {
      Link& before = path.nodes[level]->link(level);
      if (level < node.height) {
        before = {node.link(level).next, before.width + node.link(level).width};
      }
      --before.width;
    }
  }

  int levels_ = 1;
  OwnedNode head_;
  MemberMap<OwnedNode> nodes_;
  uint64_t arrivals_ = 0;
};

}  // namespace

std::unique_ptr<Contender> StartSkipList(const Setting& /*setting*/) {
  return std::make_unique<InMemory<SkipListBoard>>("indexed skip list with std::unordered_map");
}

}  // namespace ladder::bench
