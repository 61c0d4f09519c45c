// Applies one checkpoint's changes to the stored segments.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <optional>
#include <string>
#include <vector>

#include "format/tree_shape.h"
#include "storage/header_cache.h"
#include "storage/page_writer.h"

namespace ladder::detail {

// It passes once over the changed segments, in order. A change joins its segment's delta. A full
// delta is folded into its page, and so is that of a segment which was split or merged.
class PageUpdater {
 public:
  // Both lists are sorted, and keyed by a tree's prefix and a sort key. A boundary without a value
  // has gone.
  PageUpdater(Database& database, HeaderCache& headers, TreeShape shape, const SortBuffer& entries,
              const SortBuffer& boundaries);

  // Writes the pages together with the rest of the image.
  void WriteWith(const Image& image);

 private:
  // A place in one of the lists, which sees only the current tree's part of it.
  struct Cursor {
    const SortBuffer& list;
    std::size_t next = 0;
    std::optional<Mutation> current{};  // Without the tree's prefix.

    void Look(std::string_view prefix);
  };
  struct StoredSegment {
    HeaderCache::Run run;  // It holds the header's bytes.
    PageHeader header;
  };

  void UpdateTree();
  void Advance(Cursor& cursor);
  std::optional<StoredSegment> TakeSegment(const std::string& key);
  void UpdateSegment(const StoredSegment& segment);
  Rows TakeChanges(std::string_view upper);
  void Recut(const std::vector<StoredSegment>& old, const std::vector<std::string_view>& cuts,
             const Rows& changes);
  void Keep(std::string_view key, std::string_view value);
  void KeepUpTo(std::size_t end);
  void CacheKept();

  Database& database_;
  HeaderCache& headers_;
  HeaderCache::Update update_;
  const TreeShape shape_;
  PageWriter writer_;
  Cursor entries_;
  Cursor boundaries_;
  TreeId tree_;
  std::string prefix_;

  // The headers from `position_` on have yet to be passed. Those before are in `kept_` as changed.
  HeaderCache::Run run_;
  std::size_t position_ = 0;
  HeaderRun kept_;

  std::vector<std::byte> scratch_;
  std::pmr::monotonic_buffer_resource memory_;  // For one segment at a time.
};

}  // namespace ladder::detail
