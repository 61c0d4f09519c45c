#include "format/stored_node.h"

namespace ladder::detail {

std::string EncodeNode(const StoredNode& node) {
  std::string out;
  PutByte(out, node.level);
  PutVarint(out, node.last_node_id);
  PutVarint(out, node.children.size());
  std::string_view previous;
  for (const StoredChild& child : node.children) {
    const std::string_view boundary = child.boundary;
    const std::size_t shared = SharedPrefix(previous, boundary);
    PutVarint(out, shared);
    PutString(out, boundary.substr(shared));
    PutVarint(out, child.count);
    if (node.level > 0) PutVarint(out, child.node_id);
    previous = boundary;
  }
  return out;
}

StoredNode DecodeNode(TreeId tree, std::string_view bytes) {
  constexpr uint8_t kHighestLevel = 64;
  // Low enough that the counts of one node cannot overflow when they are added.
  constexpr uint64_t kLargestCount = uint64_t{1} << 56;
  ByteReader in(bytes, "a count node");
  StoredNode node;
  node.level = in.Byte();
  node.last_node_id = in.Varint();
  const uint64_t children = in.Varint();
  in.Require(node.level <= kHighestLevel && children >= 1 && children <= kMaxNodeChildren);
  node.children.resize(children);
  std::string_view previous;
  for (StoredChild& child : node.children) {
    const uint64_t shared = in.Varint();
    in.Require(shared <= previous.size());
    child.boundary.assign(previous.substr(0, shared)).append(in.String());
    const std::size_t length = child.boundary.size();
    in.Require(&child == node.children.data()
                   ? length == 0
                   : child.boundary > previous && length >= tree.score_bytes() &&
                         length <= kMaxSortKeyBytes);
    child.count = in.Varint();
    in.Require(child.count <= (node.level == 0 ? kMaxSegmentEntries : kLargestCount));
    if (node.level > 0) {
      child.node_id = in.Varint();
      in.Require(child.node_id != kRootNodeId);
    }
    previous = child.boundary;
  }
  in.Require(in.done());
  return node;
}

}  // namespace ladder::detail
