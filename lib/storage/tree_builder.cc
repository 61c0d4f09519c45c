#include "storage/tree_builder.h"

#include <utility>

namespace ladder::detail {

TreeBuilder::TreeBuilder(TreeId tree, TreeShape shape, SegmentSink segment_sink, NodeSink sink)
    : tree_(tree), shape_(shape), segment_sink_(std::move(segment_sink)), sink_(std::move(sink)) {}

void TreeBuilder::Add(std::string_view sort_key) {
  const std::string_view score = sort_key.substr(0, tree_.score_bytes());
  const bool tied = previous_key_.starts_with(score);
  if (segment_.count >= (tied ? shape_.packed_entries() : shape_.usual_entries())) {
    Cut(segment_.count, BoundaryBetween(tree_, previous_key_, sort_key));
  }
  run_length_ = tied && segment_.count > 0 ? run_length_ + 1 : 1;
  ++segment_.count;
  if (run_length_ == shape_.long_run() && segment_.count > run_length_) {
    Cut(segment_.count - run_length_, score);
  }
  previous_key_ = sort_key;
}

void TreeBuilder::Cut(uint64_t count, std::string_view boundary) {
  StoredChild closed =
      std::exchange(segment_, {std::string(boundary), segment_.count - count, kRootNodeId});
  closed.count = count;
  segment_sink_(count, boundary);
  AddChild(0, std::move(closed));
}

void TreeBuilder::AddChild(std::size_t level, StoredChild child) {
  if (level == open_nodes_.size()) open_nodes_.push_back({static_cast<uint8_t>(level), 0, {}});
  if (open_nodes_[level].children.size() == shape_.packed_children()) CloseNode(level);
  open_nodes_[level].children.push_back(std::move(child));
}

void TreeBuilder::CloseNode(std::size_t level) {
  StoredNode& node = open_nodes_[level];
  StoredChild summary{std::exchange(node.children.front().boundary, {}), 0, ++last_node_id_};
  for (const StoredChild& child : node.children) summary.count += child.count;
  sink_(summary.node_id, node);
  node.children.clear();
  AddChild(level + 1, std::move(summary));
}

StoredNode TreeBuilder::Finish() {
  segment_sink_(segment_.count, {});
  AddChild(0, std::move(segment_));
  for (std::size_t level = 0; level + 1 < open_nodes_.size(); ++level) CloseNode(level);
  open_nodes_.back().last_node_id = last_node_id_;
  return std::move(open_nodes_.back());
}

}  // namespace ladder::detail
