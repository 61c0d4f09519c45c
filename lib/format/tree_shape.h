// How large segments and nodes grow. Tests shrink them, so that a few keys force splits and merges.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "format/stored_node.h"

namespace ladder::detail {

struct TreeShape {
  std::size_t max_entries = kMaxSegmentEntries;  // At least 4.
  std::size_t max_children = kMaxNodeChildren;   // At least 4.

  // Below these a segment or node joins a neighbour, if the two are within the next pair.
  std::size_t min_entries() const { return std::max<std::size_t>(2, max_entries / 16); }
  std::size_t min_children() const { return std::max<std::size_t>(2, max_children / 4); }
  std::size_t packed_entries() const { return max_entries * 3 / 4; }
  std::size_t packed_children() const { return max_children * 3 / 4; }
  bool Merges(uint64_t small, uint64_t neighbour) const {
    return small == 0 || small + neighbour <= packed_entries();
  }

  // A stored segment's delta is folded into its page once it has more changes than this. It varies
  // with the page's checksum, or all the segments of a load would fill and fold at the same time.
  std::size_t most_changes(uint64_t checksum) const {
    const std::size_t usual = std::max<std::size_t>(2, max_entries / 8);
    return usual / 2 + (checksum >> 1) % (usual + 1);
  }

  // A bulk load starts a segment at the first new score past this size, and at every run of ties
  // as long as the next. The shared rank of a score that starts a segment needs only counts.
  std::size_t usual_entries() const { return max_entries / 2; }
  std::size_t long_run() const { return std::max<std::size_t>(2, max_entries / 8); }
};

}  // namespace ladder::detail
