#include "format/keys.h"

#include <algorithm>
#include <utility>

namespace ladder::detail {

KeyRange PrefixRange(std::string prefix) {
  std::string end = prefix;
  while (end.ends_with('\xff')) end.pop_back();
  if (!end.empty()) end.back() = static_cast<char>(static_cast<uint8_t>(end.back()) + 1);
  return {std::move(prefix), std::move(end)};
}

void PutTreePrefix(std::string& out, TreeId tree) { PutOrdered(out, tree.bits()); }

std::string TreeKey(TreeId tree, std::string_view rest) {
  std::string key;
  PutTreePrefix(key, tree);
  key.append(rest);
  return key;
}

TreeId ReadTreePrefix(ByteReader& key) { return TreeId::FromBits(key.Ordered()); }

std::string RecordKey(RecordKind kind, std::string_view rest) {
  std::string key(1, static_cast<char>(kind));
  key.append(rest);
  return key;
}

std::string RecordKey(RecordKind kind, TreeId tree, std::string_view rest) {
  std::string key = RecordKey(kind);
  PutTreePrefix(key, tree);
  key.append(rest);
  return key;
}

std::string NodeKey(TreeId tree, uint64_t node) {
  std::string key = RecordKey(RecordKind::kCountNode, tree);
  PutOrdered(key, node);
  return key;
}

std::size_t PortableSize(std::string_view record_key) {
  using enum RecordKind;
  const auto is = [&](RecordKind kind) { return IsRecordOf(kind, record_key); };
  if (record_key.size() < 2 || !(is(kMetadata) || is(kOwned) || is(kGarbage) || is(kCountNode))) {
    return record_key.size();
  }
  return record_key.size() -
         std::min<std::size_t>(record_key.size(), static_cast<uint8_t>(record_key[1]));
}

std::string JournalKey(uint64_t last_commit) {
  std::string key;
  PutWord(key, last_commit);
  return key;
}

std::array<FamilyRange, 4> RangesBesideOrder(TreeId tree) {
  return {{{Family::kMembers, PrefixRange(TreeKey(tree))},

           {Family::kRecords, PrefixRange(RecordKey(RecordKind::kCountNode, tree))},
           {Family::kRecords, PrefixRange(RecordKey(RecordKind::kMetadata, tree))},
           {Family::kRecords, PrefixRange(RecordKey(RecordKind::kOwned, tree))}}};
}

std::string OwnedKey(uint64_t board_id, Owned kind, std::string_view rest) {
  std::string key = RecordKey(RecordKind::kOwned, OwnerOf(board_id));
  key.push_back(static_cast<char>(kind));
  return key.append(rest);
}

std::string SpaceKey(RecordKind kind, std::string_view space, std::string_view rest) {
  std::string key = RecordKey(kind);
  PutString(key, space);
  return key.append(rest);
}

}  // namespace ladder::detail
