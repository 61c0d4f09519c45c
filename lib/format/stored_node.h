// A node of the count tree as it is stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "format/entry.h"

namespace ladder::detail {

// A tree without a root is empty.
inline constexpr uint64_t kRootNodeId = 0;
inline constexpr std::size_t kMaxSegmentEntries = 256;
inline constexpr std::size_t kMaxNodeChildren = 64;

struct StoredChild {
  // The least sort key that the child may hold. Empty for the first, which begins with its parent.
  std::string boundary;
  uint64_t count = 0;
  uint64_t node_id = 0;  // Above level 0 only.
};

struct StoredNode {
  uint8_t level = 0;          // At level 0 the children are segments.
  uint64_t last_node_id = 0;  // In the root: the highest id that the tree has used.
  std::vector<StoredChild> children;
};

std::string EncodeNode(const StoredNode& node);
StoredNode DecodeNode(TreeId tree, std::string_view bytes);

}  // namespace ladder::detail
