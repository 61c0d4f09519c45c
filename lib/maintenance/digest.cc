#include "maintenance/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "maintenance/check/stored_tree.h"

namespace ladder::detail {
namespace {

class ContentHasher {
 public:
  ContentHasher(const Snapshot& snapshot, ProgressMeter& progress)
      : snapshot_(snapshot), progress_(progress) {
    XXH3_128bits_reset(&state_);
  }

  std::string Run(const Features& features) {
    progress_.Begin("computing the digest", 0);
    const auto mark = snapshot_.Record(RecordKey(RecordKind::kMark));
    Add({}, EncodeNumber(DecodeMark(mark.value_or("")).arrival));
    for (const RecordType& type : features.record_types()) {
      if (type.role != RecordType::Role::kContent) continue;
      // So that a new kind leaves alone the digest of a store that does not use it.
      const std::string prefix = RecordKey(type.kind);
      if (type.in_version_1 || PrefixScan(snapshot_, prefix).Valid())
        AddRange(Family::kRecords, prefix);
    }
    for (PrefixScan scan(snapshot_, Family::kRecords, RecordKey(RecordKind::kBoard)); scan.Valid();
         scan.Next()) {
      AddBoard(scan.key(), DecodeBoard(scan.value()));
    }
    const XXH128_hash_t hash = XXH3_128bits_digest(&state_);
    std::string bytes;
    PutWord(bytes, hash.high64);
    PutWord(bytes, hash.low64);
    return ToHex(bytes);
  }

 private:
  void AddBoard(std::string_view name, BoardRecord board) {
    const BoardTrees trees = std::exchange(board.trees, {});
    const TreeId tree = trees.entries;
    const TreeId owner = OwnerOf(std::exchange(board.id, 0));
    Add(name, EncodeBoard(board));
    AddRange(Family::kMembers, TreeKey(tree));
    AddRange(Family::kRecords, RecordKey(RecordKind::kMetadata, tree));
    AddRange(Family::kRecords, RecordKey(RecordKind::kOwned, owner));
    for (const TreeId side : trees.sides) {
      if (side) AddRange(Family::kMembers, TreeKey(side));
    }
  }

  void AddRange(Family family, const std::string& prefix) {
    for (PrefixScan scan(snapshot_, family, prefix); scan.Valid(); scan.Next()) {
      Add(scan.key(), scan.value());
    }
    XXH3_128bits_update(&state_, "E", 1);
  }

  void Add(std::string_view key, std::string_view value) {
    progress_.Step();
    pair_ = "P";
    PutString(pair_, key);
    PutString(pair_, value);
    XXH3_128bits_update(&state_, pair_.data(), pair_.size());
  }

  XXH3_state_t state_{};
  const Snapshot& snapshot_;
  ProgressMeter& progress_;
  std::string pair_;
};

}  // namespace

std::string DigestOf(const Features& features, const Snapshot& snapshot, ProgressMeter& progress) {
  return ContentHasher(snapshot, progress).Run(features);
}

}  // namespace ladder::detail
