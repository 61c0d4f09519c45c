#include "format/page.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "format/stored_node.h"

namespace ladder::detail {
namespace {

constexpr int kRowFlagBits = 3;
constexpr char kBounded = 0;
constexpr char kUnbounded = 1;

// A removal is named by its sort key, which has no id in it where a tie word breaks ties.
bool StoresId(TreeId tree, const Entry& row) { return !tree.has_tie_word() || !IsRemoved(row); }

std::string_view SharedIdPrefix(TreeId tree, std::span<const Entry> rows) {
  std::optional<std::string_view> prefix;
  for (const Entry& row : rows) {
    if (!StoresId(tree, row) || (prefix && row.id.starts_with(*prefix))) continue;
    prefix = prefix ? prefix->substr(0, SharedPrefix(*prefix, row.id)) : row.id;
  }
  return prefix.value_or("");
}

std::string PagePrefix(PagePart part, TreeId tree) {
  std::string key(1, static_cast<char>(part));
  PutTreePrefix(key, tree);
  return key;
}

}  // namespace

void PutRows(std::string& out, TreeId tree, std::span<const Entry> rows) {
  if (rows.empty()) return;
  const std::string_view prefix = SharedIdPrefix(tree, rows);
  PutVarint(out, rows.size());
  PutString(out, prefix);
  const std::size_t begin = out.size();
  std::size_t most_bytes = rows.size() * (tree.columns() + 2) * kMaxVarintBytes;
  for (const Entry& row : rows) most_bytes += row.id.size();
  out.resize(begin + most_bytes);
  char* at = &out[begin];
  const Entry* previous = nullptr;
  for (const Entry& row : rows) {
    const std::string_view suffix = StoresId(tree, row) ? row.id.substr(prefix.size()) : "";
    const ScoreWords& score = row.value.score;
    at = StoreVarint(at, suffix.size() << kRowFlagBits | row.value.flags);
    at = StoreVarint(at, previous != nullptr ? score[0] - previous->value.score[0]
                                             : ZigZag(score[0] ^ kMiddleWord));
    for (std::size_t i = 1; i < tree.columns(); ++i) {
      at = StoreVarint(at, ZigZag(score[i] ^ kMiddleWord));
    }
    if (tree.has_tie_word()) at = StoreVarint(at, ZigZag(row.value.tie));
    at = CopyShort(suffix, at);
    previous = &row;
  }
  out.resize(at - out.data());
}

Rows DecodeRows(TreeId tree, std::string_view bytes, std::pmr::memory_resource& memory) {
  if (bytes.empty()) return Rows(&memory);
  ByteReader in(bytes, "a page of the order");
  const uint64_t count = in.Varint();
  const std::string_view prefix = in.String();
  in.Require(count >= 1 && count <= kMaxSegmentEntries && prefix.size() <= kMaxIdBytes);
  Rows rows(count, &memory);
  auto* ids = static_cast<char*>(memory.allocate(count * prefix.size() + in.remaining(), 1));
  const Entry* previous = nullptr;
  for (Entry& row : rows) {
    const uint64_t lead = in.Varint();
    row.value.flags = lead % (1U << kRowFlagBits);
    ScoreWords& score = row.value.score;
    score[0] = previous != nullptr ? previous->value.score[0] + in.Varint()
                                   : UnZigZag(in.Varint()) ^ kMiddleWord;
    for (std::size_t i = 1; i < tree.columns(); ++i) score[i] = UnZigZag(in.Varint()) ^ kMiddleWord;
    if (tree.has_tie_word()) row.value.tie = UnZigZag(in.Varint());
    const std::string_view suffix = in.Bytes(lead >> kRowFlagBits);
    if (StoresId(tree, row)) {
      row.id = {ids, prefix.size() + suffix.size()};
      ids = CopyShort(suffix, CopyShort(prefix, ids));
    }
    in.Require(row.id.size() <= kMaxIdBytes &&
               (previous == nullptr || std::is_lt(CompareEntries(tree, *previous, row))));
    previous = &row;
  }
  in.Require(in.done());
  return rows;
}

Rows MergeRows(TreeId tree, std::span<const Entry> rows, std::span<const Entry> changes,
               Removals removals, std::pmr::memory_resource& memory) {
  Rows merged(&memory);
  merged.reserve(rows.size() + changes.size());
  auto row = rows.begin();
  for (const Entry& change : changes) {
    const auto first = row;
    while (row != rows.end() && std::is_lt(CompareEntries(tree, *row, change))) ++row;
    merged.insert(merged.end(), first, row);
    if (row != rows.end() && std::is_eq(CompareEntries(tree, *row, change))) ++row;
    if (removals == Removals::kKeep || !IsRemoved(change)) merged.push_back(change);
  }
  merged.insert(merged.end(), row, rows.end());
  return merged;
}

Entry RowOfChange(TreeId tree, std::string_view sort_key, std::optional<std::string_view> value) {
  Entry row = DecodeOrderEntry(tree, sort_key, value.value_or(std::string_view("\0", 1)));
  if (!value) row.value.flags = kRemovedRow;
  return row;
}

std::size_t RowsBefore(TreeId tree, std::span<const Entry> rows, std::string_view key) {
  const auto is_before = [&](const Entry& row) {
    return std::string_view(SortKey(tree, row.id, row.value)) < key;
  };
  return std::ranges::partition_point(rows, is_before) - rows.begin();
}

std::string PageKey(PagePart part, TreeId tree, std::string_view upper) {
  return (PagePrefix(part, tree) + (upper.empty() ? kUnbounded : kBounded)).append(upper);
}

std::string PageKeyAfter(PagePart part, TreeId tree, std::string_view sort_key) {
  std::string key = PagePrefix(part, tree) + kBounded;
  key.append(sort_key).push_back('\0');
  return key;
}

KeyRange PageKeysOf(PagePart part, TreeId tree) { return PrefixRange(PagePrefix(part, tree)); }

void FailBrokenOrder() { Fail(Code::kDamaged, "a page of the order is missing or out of place"); }

uint64_t PageChecksum(std::string_view page) { return XXH3_64bits(page.data(), page.size()) | 1; }

std::optional<Rows> RowsOfSegment(TreeId tree, const PageHeader& header, std::string_view page,
                                  std::pmr::memory_resource& memory) {
  if (header.page_checksum != (page.empty() ? 0 : PageChecksum(page))) return std::nullopt;
  Rows rows = DecodeRows(tree, page, memory);
  if (std::ranges::any_of(rows, IsRemoved)) FailBrokenOrder();
  if (header.delta.empty()) return rows;
  return MergeRows(tree, rows, DecodeRows(tree, header.delta, memory), Removals::kApply, memory);
}

void PutPageHeader(std::string& out, const PageHeader& header) {
  PutString(out, header.lower);
  PutWord(out, header.page_checksum);
  out.append(header.delta);
}

PageHeader DecodePageHeader(std::string_view key, std::string_view value) {
  constexpr const char* kWhat = "a page's header";
  ByteReader key_in(key.substr(1), kWhat);
  const TreeId tree = ReadTreePrefix(key_in);
  const uint8_t bound = key_in.Byte();
  ByteReader in(value, kWhat);
  const PageHeader header{in.String(), key_in.Rest(), in.Word(), in.Rest()};
  in.Require(header.upper.empty() ? bound == kUnbounded
                                  : bound == kBounded && header.lower < header.upper &&
                                        header.upper.size() >= tree.score_bytes());
  return header;
}

}  // namespace ladder::detail
