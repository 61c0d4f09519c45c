#include "maintenance/check/stray_keys.h"

#include <algorithm>
#include <array>

#include "maintenance/check/findings.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

std::optional<TreeId> LeadingTree(std::string_view key) {
  const Result<TreeId> tree = Guard([&] {
    ByteReader in(key, "a key");
    return ReadTreePrefix(in);
  });
  return tree.ok() && key.starts_with(TreeKey(*tree)) ? std::optional(*tree) : std::nullopt;
}

// A key, and those after it that have the same owner.
struct KeyGroup {
  KeyRange range;
  TreeId tree{};
  const char* noun = nullptr;  // Null for keys that need no tree.
  bool derived = false;
};

KeyGroup GroupOf(const Features& features, Family family, const std::string& key) {
  KeyGroup group{.range = {key, key + '\0'}, .noun = "unknown key"};
  std::size_t kind_bytes =
      family == SegmentStore::family() ? SegmentStore::BytesBeforeTree(key) : 0;
  const char* noun = family == SegmentStore::family() ? "order key" : "member";
  group.derived = family == SegmentStore::family();
  if (family == Family::kRecords) {
    // Other checks read every record of these.
    if (IsRecordOf(RecordKind::kBoard, key)) return {PrefixRange(RecordKey(RecordKind::kBoard))};
    for (const RecordType& type : features.record_types()) {
      if (!type.is_single && IsRecordOf(type.kind, key)) return {PrefixRange(RecordKey(type.kind))};
      if (key == RecordKey(type.kind)) return {group.range};
    }
    if (key == RecordKey(RecordKind::kMark) || TreeOfGarbageKey(key)) return {group.range};
    const bool node = IsRecordOf(RecordKind::kCountNode, key);
    group.derived = node || IsRecordOf(RecordKind::kGarbage, key);
    const bool owned = IsRecordOf(RecordKind::kOwned, key);
    if (!node && !owned && !IsRecordOf(RecordKind::kMetadata, key)) return group;
    noun = node ? "count node" : "metadata record";
    if (owned) noun = "vote, payout or hidden record";
    kind_bytes = 1;
  }
  const std::optional<TreeId> tree = LeadingTree(std::string_view(key).substr(kind_bytes));
  if (!tree) return group;
  return {PrefixRange(key.substr(0, kind_bytes) + TreeKey(*tree)), *tree, noun, group.derived};
}

std::string DescribeGroup(const Snapshot& snapshot, Family family, const KeyGroup& group,
                          ProgressMeter& progress) {
  if (!group.tree) {
    return "the unknown key " + Quote(group.range.begin) + " in the column family " +
           kFamilyNames.at(static_cast<std::size_t>(family));
  }
  uint64_t keys = 0;
  for (Scanner scan = snapshot.Scan(family, group.range); scan.Valid(); scan.Next(), ++keys) {
    progress.Tick();
  }
  return Counted(keys, group.noun) + " of tree " + std::to_string(group.tree.serial());
}

std::optional<std::string> FirstKeyFrom(const Snapshot& snapshot, Family family,
                                        const std::string& from) {
  const Scanner scan = snapshot.Scan(family, {from, {}});
  return scan.Valid() ? std::optional<std::string>(scan.key()) : std::nullopt;
}

}  // namespace

std::optional<TreeId> TreeOfGarbageKey(std::string_view key) {
  if (!IsRecordOf(RecordKind::kGarbage, key)) return std::nullopt;
  const std::optional<TreeId> tree = LeadingTree(key.substr(1));
  return tree && key == RecordKey(RecordKind::kGarbage, *tree) ? tree : std::nullopt;
}

void FindStrayKeys(const Features& features, const Snapshot& snapshot, Family family,
                   const std::vector<TreeId>& owned, ProgressMeter& progress,
                   const std::function<void(const StrayKeys&)>& visit) {
  std::string from;
  while (const std::optional<std::string> key = FirstKeyFrom(snapshot, family, from)) {
    progress.Tick();
    const KeyGroup group = GroupOf(features, family, *key);
    from = group.range.end;
    if (group.noun == nullptr || std::ranges::binary_search(owned, group.tree)) continue;
    visit({{family, group.range},
           group.tree,
           group.derived,
           DescribeGroup(snapshot, family, group, progress)});
  }
}

}  // namespace ladder::detail
