// Builds a count tree bottom-up from sort keys in ascending order, in memory that grows with its
// depth alone.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "format/stored_node.h"
#include "format/tree_shape.h"

namespace ladder::detail {

class TreeBuilder {
 public:
  // Gets each finished node in ascending order of ids, except the root, which Finish returns.
  using NodeSink = std::function<void(uint64_t id, const StoredNode&)>;
  // Gets the size and the upper bound of each finished segment.
  using SegmentSink = std::function<void(uint64_t count, std::string_view upper)>;

  TreeBuilder(TreeId tree, TreeShape shape, SegmentSink segment_sink, NodeSink sink);

  void Add(std::string_view sort_key);
  StoredNode Finish();

 private:
  // Ends the open segment after `count` entries. The rest begin the next one, at `boundary`.
  void Cut(uint64_t count, std::string_view boundary);
  void AddChild(std::size_t level, StoredChild child);
  void CloseNode(std::size_t level);

  const TreeId tree_;
  const TreeShape shape_;
  const SegmentSink segment_sink_;
  const NodeSink sink_;
  std::string previous_key_;
  StoredChild segment_;
  uint64_t run_length_ = 0;             // Of the last score, within the open segment.
  std::vector<StoredNode> open_nodes_;  // By level.
  uint64_t last_node_id_ = kRootNodeId;
};

}  // namespace ladder::detail
