// One segment of the order as it is stored: a page of packed entries, and a small header that holds
// the segment's range and its delta, which is the changes since the page was written.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/keys.h"

namespace ladder::detail {

// Entries in sort order. Their ids are in memory that the maker of the list was given.
using Rows = std::pmr::vector<Entry>;

// Among a row's flags: whatever has its sort key is gone. Only a list of changes has such rows.
inline constexpr uint8_t kRemovedRow = 4;
inline bool IsRemoved(const Entry& row) { return (row.value.flags & kRemovedRow) != 0; }

// The row, with a copy of its id.
inline Entry KeepRow(const Entry& row, std::pmr::memory_resource& memory) {
  auto* id = static_cast<char*>(memory.allocate(row.id.size(), 1));
  return {{id, row.id.copy(id, row.id.size())}, row.value};
}

// At most kMaxSegmentEntries of them.
void PutRows(std::string& out, TreeId tree, std::span<const Entry> rows);
Rows DecodeRows(TreeId tree, std::string_view bytes, std::pmr::memory_resource& memory);

enum class Removals : uint8_t { kApply, kKeep };
// Each change replaces the row that has its sort key.
Rows MergeRows(TreeId tree, std::span<const Entry> rows, std::span<const Entry> changes,
               Removals removals, std::pmr::memory_resource& memory);

// The row for a change of one sort key, whose value is as PutOrderValue writes it. It points into
// the arguments.
Entry RowOfChange(TreeId tree, std::string_view sort_key, std::optional<std::string_view> value);
// The index of the first row that does not sort before `key`.
std::size_t RowsBefore(TreeId tree, std::span<const Entry> rows, std::string_view key);

// The first byte of a key in Family::kOrder. Version 1's keys begin with a byte below 9.
enum class PagePart : char { kHeader = 'h', kPage = 'p' };

// Both parts are stored under the segment's upper bound, which is empty for a tree's last segment.
std::string PageKey(PagePart part, TreeId tree, std::string_view upper);
// The least key of a segment that holds this sort key or a later one.
std::string PageKeyAfter(PagePart part, TreeId tree, std::string_view sort_key);
KeyRange PageKeysOf(PagePart part, TreeId tree);

struct PageHeader {
  std::string_view lower;
  std::string_view upper;
  // Ties the delta to the page that it changes. Zero if there is none, and the delta is everything.
  uint64_t page_checksum = 0;
  std::string_view delta;
};

// For segments that do not fit together, or a page that is not its header's.
[[noreturn]] void FailBrokenOrder();

// Never zero.
uint64_t PageChecksum(std::string_view page);
// A segment's entries. Nullopt if the page is not the header's.
std::optional<Rows> RowsOfSegment(TreeId tree, const PageHeader& header, std::string_view page,
                                  std::pmr::memory_resource& memory);
void PutPageHeader(std::string& out, const PageHeader& header);
// It points into its arguments.
PageHeader DecodePageHeader(std::string_view key, std::string_view value);

}  // namespace ladder::detail
