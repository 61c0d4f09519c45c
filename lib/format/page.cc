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

// One number for each row, as its excess over the least, in as few bytes as the greatest needs.
template <typename NumberOf>
void PutNumbers(std::string& out, std::span<const Entry> rows, NumberOf number_of) {
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  for (const Entry& row : rows) {
    least = std::min(least, number_of(row));
    greatest = std::max(greatest, number_of(row));
  }
  const std::size_t width = SignificantBytes(greatest - least);
  PutVarint(out, least);
  PutByte(out, width);
  if (width == 0) return;
  const std::size_t begin = out.size();
  out.resize(begin + rows.size() * width + kWordBytes);
  char* at = &out[begin];
  for (const Entry& row : rows) {
    StoreWord(at, (number_of(row) - least) << 8 * (kWordBytes - width));
    at += width;
  }
  out.resize(at - out.data());
}

class PackedNumbers {
 public:
  PackedNumbers() = default;
  PackedNumbers(ByteReader& in, std::size_t rows) : least_(in.Varint()), width_(in.Byte()) {
    in.Require(width_ <= kWordBytes);
    // With what follows it, so that nearly every number can be loaded as a whole word.
    bytes_ = ByteReader(in).Rest();
    in.Bytes(rows * width_);
  }

  uint64_t operator[](std::size_t row) const {
    if (width_ == 0) return least_;
    return least_ + (PaddedWord(bytes_, row * width_) >> 8 * (kWordBytes - width_));
  }

 private:
  uint64_t least_ = 0;
  std::size_t width_ = 0;
  std::string_view bytes_;
};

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
  const auto suffix = [&](const Entry& row) {
    return StoresId(tree, row) ? row.id.substr(prefix.size()) : std::string_view();
  };
  PutNumbers(out, rows, [&](const Entry& row) {
    return uint64_t{suffix(row).size()} << kRowFlagBits | row.value.flags;
  });
  for (std::size_t i = 0; i < tree.columns(); ++i) {
    PutNumbers(out, rows,
               [i](const Entry& row) { return ZigZag(row.value.score[i] ^ kMiddleWord); });
  }
  if (tree.has_tie_word()) {
    PutNumbers(out, rows, [](const Entry& row) { return ZigZag(row.value.tie); });
  }
  const std::size_t begin = out.size();
  std::size_t end = begin;
  for (const Entry& row : rows) end += suffix(row).size();
  out.resize(end);
  char* at = &out[begin];
  for (const Entry& row : rows) at = CopyShort(suffix(row), at);
}

Rows DecodeRows(TreeId tree, std::string_view bytes, std::pmr::memory_resource& memory) {
  if (bytes.empty()) return Rows(&memory);
  ByteReader in(bytes, "a page of the order");
  const uint64_t count = in.Varint();
  const std::string_view prefix = in.String();
  in.Require(count >= 1 && count <= kMaxSegmentEntries && prefix.size() <= kMaxIdBytes);
  Rows rows(count, &memory);
  const PackedNumbers leads(in, count);
  for (std::size_t column = 0; column < tree.columns(); ++column) {
    const PackedNumbers scores(in, count);
    for (std::size_t i = 0; i < count; ++i) {
      rows[i].value.score[column] = UnZigZag(scores[i]) ^ kMiddleWord;
    }
  }
  const PackedNumbers ties = tree.has_tie_word() ? PackedNumbers(in, count) : PackedNumbers();
  auto* ids = static_cast<char*>(memory.allocate(count * prefix.size() + in.remaining(), 1));
  const Entry* previous = nullptr;
  for (std::size_t i = 0; i < count; ++i) {
    Entry& row = rows[i];
    const uint64_t lead = leads[i];
    row.value.flags = lead % (1U << kRowFlagBits);
    row.value.tie = UnZigZag(ties[i]);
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
