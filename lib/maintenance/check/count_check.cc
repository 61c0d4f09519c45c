#include "maintenance/check/count_check.h"

#include <optional>
#include <string>

#include "format/stored_node.h"

namespace ladder::detail {
namespace {

class CountWalk {
 public:
  CountWalk(const StoredTree& tree, ProgressMeter& progress, Findings& findings)
      : tree_(tree), progress_(progress), findings_(findings), order_(tree.Order()) {}

  EntrySum Run() {
    if (const std::optional<StoredNode> root = Load(kRootNodeId)) {
      last_node_id_ = root->last_node_id;
      Visit(kRootNodeId, *root, {});
    }
    const uint64_t uncounted = ReadOrderUpTo({});
    if (whole_ && uncounted > 0) Report(kRootNodeId, "is missing");
    if (whole_) findings_.Attempt(Remedy::kRebuild, "the counts", [&] { CheckAllWereReached(); });
    return entries_;
  }

 private:
  // The sort keys that a node covers. An empty `end` is unbounded.
  struct Span {
    std::string_view begin;
    std::string_view end;
  };

  std::string NodeName(uint64_t id) const {
    return "count node " + std::to_string(id) +
           (tree_.holds_members()  ? ""
            : tree_.holds_scores() ? " of the distinct scores"
                                   : " of a side tree");
  }

  void Report(uint64_t id, const std::string& problem) {
    findings_.Add(Remedy::kRebuild, NodeName(id) + " " + problem);
  }

  // For a problem that leaves a part of the tree unvisited.
  void Abandon(uint64_t id, const std::string& problem) {
    Report(id, problem);
    whole_ = false;
  }

  std::optional<StoredNode> Load(uint64_t id) {
    std::optional<StoredNode> node;
    const std::string key = NodeKey(tree_.id(), id);
    whole_ &= findings_.Attempt(Remedy::kRebuild, NodeName(id), [&] {
      if (const auto bytes = tree_.snapshot().Record(key)) {
        node = DecodeNode(tree_.id(), *bytes);
        ++nodes_;
        node_keys_ += HashOfBytes(key);
      } else if (id != kRootNodeId) {
        Abandon(id, "is missing");
      }
    });
    return node;
  }

  void Visit(uint64_t id, const StoredNode& node, Span span) {
    const std::vector<StoredChild>& children = node.children;
    if (children.size() > 1 && (children[1].boundary <= span.begin ||
                                (!span.end.empty() && children.back().boundary >= span.end))) {
      return Abandon(id, "has a boundary outside the range that its parent gives it");
    }
    for (std::size_t i = 0; i < children.size(); ++i) {
      const Span part = {i == 0 ? span.begin : children[i].boundary,
                         i + 1 == children.size() ? span.end : children[i + 1].boundary};
      if (node.level > 0) {
        VisitChild(children[i], node.level - 1, part);
        continue;
      }
      // Whatever lies before the segment belongs to a node that was abandoned.
      if (!whole_ && !part.begin.empty()) ReadOrderUpTo(part.begin);
      const uint64_t held = ReadOrderUpTo(part.end);
      if (held == children[i].count) continue;
      Report(id, "counts " + std::to_string(children[i].count) + " in segment " +
                     std::to_string(i) + ", where the order holds " + std::to_string(held));
    }
  }

  void VisitChild(const StoredChild& child, int level, Span span) {
    const uint64_t id = child.node_id;
    const std::optional<StoredNode> node = Load(id);
    if (!node) return;
    if (node->level != level) {
      return Abandon(id, "is at level " + std::to_string(node->level) + " and belongs at level " +
                             std::to_string(level));
    }
    if (id > last_node_id_) Report(id, "has an id that the root would give out again");
    uint64_t sum = 0;
    for (const StoredChild& grandchild : node->children) sum += grandchild.count;
    if (sum != child.count) {
      Report(id, "adds up to " + std::to_string(sum) + ", and its parent counts " +
                     std::to_string(child.count));
    }
    Visit(id, *node, span);
  }

  uint64_t ReadOrderUpTo(std::string_view end) {
    uint64_t keys = 0;
    for (; order_.Valid() && (end.empty() || order_.sort_key() < end); order_.Next(), ++keys) {
      progress_.Step();
      entries_.Add(order_.entry());
    }
    return keys;
  }

  void CheckAllWereReached() {
    const std::string prefix = RecordKey(RecordKind::kCountNode, tree_.id());
    uint64_t stored = 0;
    uint64_t stored_keys = 0;
    for (Scanner scan = tree_.snapshot().Scan(Family::kRecords, PrefixRange(prefix)); scan.Valid();
         scan.Next()) {
      ++stored;
      stored_keys += HashOfBytes(scan.key());
    }
    if (stored == nodes_ && stored_keys == node_keys_) return;
    Report(kRootNodeId, "leads to " + Counted(nodes_, "node") + ", which are not the " +
                            std::to_string(stored) + " that are stored");
  }

  const StoredTree& tree_;
  ProgressMeter& progress_;
  Findings& findings_;
  SegmentStore::Scan order_;
  EntrySum entries_;
  bool whole_ = true;
  uint64_t last_node_id_ = 0;
  uint64_t nodes_ = 0;
  uint64_t node_keys_ = 0;  // The sum of their hashes.
};

}  // namespace

EntrySum CheckCounts(const StoredTree& tree, ProgressMeter& progress, Findings& findings) {
  return CountWalk(tree, progress, findings).Run();
}

}  // namespace ladder::detail
