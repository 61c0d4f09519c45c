#include "format/entry.h"

#include <algorithm>

#include "base/error.h"

namespace ladder::detail {
namespace {

uint8_t ReadFlags(ByteReader& in) {
  const uint8_t flags = in.Byte();
  in.Require((flags & ~EntryValue::kAllFlags) == 0);
  return flags;
}

}  // namespace

TreeId TreeId::FromBits(uint64_t bits) {
  TreeId tree;
  tree.bits_ = bits;
  if (tree.columns() < 1 || tree.columns() > kMaxColumns) {
    Fail(Code::kDamaged, "a tree id is malformed");
  }
  return tree;
}

std::optional<ScoreWords> NextScore(TreeId tree, ScoreWords score) {
  for (std::size_t i = tree.columns(); i-- > 0;) {
    if (++score[i] != 0) return score;
  }
  return std::nullopt;
}

std::string_view BoundaryBetween(TreeId tree, std::string_view left, std::string_view right) {
  return right.substr(0, std::max(SharedPrefix(left, right) + 1, tree.score_bytes()));
}

void PutScoreWords(std::string& out, const ScoreWords& score, std::size_t columns) {
  for (std::size_t i = 0; i < columns; ++i) PutVarint(out, ZigZag(score[i] ^ kMiddleWord));
}

ScoreWords ReadScoreWords(ByteReader& in, std::size_t columns) {
  ScoreWords score{};
  for (std::size_t i = 0; i < columns; ++i) score[i] = UnZigZag(in.Varint()) ^ kMiddleWord;
  return score;
}

void PutEntryValue(std::string& out, TreeId tree, const EntryValue& entry_value) {
  std::array<char, 1 + (kMaxColumns + 1) * kMaxVarintBytes> bytes;
  bytes[0] = static_cast<char>(entry_value.flags);
  char* at = &bytes[1];
  for (std::size_t i = 0; i < kMaxColumns && i < tree.columns(); ++i) {
    at = StoreVarint(at, ZigZag(entry_value.score[i] ^ kMiddleWord));
  }
  if (tree.has_tie_word()) at = StoreVarint(at, ZigZag(entry_value.tie));
  out.append(bytes.data(), at - bytes.data());
}

EntryValue ReadEntryValue(ByteReader& in, TreeId tree) {
  EntryValue entry_value;
  entry_value.flags = ReadFlags(in);
  for (std::size_t i = 0; i < tree.columns(); ++i) {
    entry_value.score[i] = UnZigZag(in.Varint()) ^ kMiddleWord;
  }
  if (tree.has_tie_word()) entry_value.tie = UnZigZag(in.Varint());
  return entry_value;
}

EntryValue DecodeEntryValue(TreeId tree, std::string_view value) {
  ByteReader in(value, "a member's score");
  const EntryValue entry_value = ReadEntryValue(in, tree);
  in.Require(in.done());
  return entry_value;
}

void PutOrderValue(std::string& out, TreeId tree, const Entry& entry) {
  PutByte(out, entry.value.flags);
  if (tree.has_tie_word()) out.append(entry.id);
}

Entry DecodeOrderEntry(TreeId tree, std::string_view sort_key, std::string_view value) {
  ByteReader key(sort_key, "an order key");
  ByteReader rest(value, "an order value");
  Entry entry;
  for (std::size_t i = 0; i < tree.columns(); ++i) entry.value.score[i] = key.Word();
  if (tree.has_tie_word()) entry.value.tie = key.Word();
  entry.value.flags = ReadFlags(rest);
  entry.id = tree.has_tie_word() ? rest.Rest() : key.Rest();
  key.Require(key.done() && rest.done() && entry.id.size() <= kMaxIdBytes);
  return entry;
}

std::string EncodeHidden(TreeId tree, const HiddenEntry& entry) {
  std::string value;
  PutEntryValue(value, tree, entry.value);
  return value.append(entry.metadata);
}

HiddenEntry DecodeHidden(TreeId tree, std::string_view value) {
  ByteReader in(value, "a hidden entry");
  HiddenEntry entry{ReadEntryValue(in, tree), std::string(in.Rest())};
  in.Require(entry.value.flags == (entry.metadata.empty() ? 0 : EntryValue::kHasMetadata));
  return entry;
}

}  // namespace ladder::detail
