#include "maintenance/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "features/replication/records.h"
#include "format/live_records.h"
#include "maintenance/check/stored_tree.h"

namespace ladder::detail {
namespace {

// Without a default, so that the compiler asks about each new kind.
bool IsHashedAsStored(RecordKind kind) {
  using enum RecordKind;
  switch (kind) {
    case kBan:
    case kRequest:
    case kSeries:
    case kZone:
      return true;
    case kBoard:  // These are hashed board by board.
    case kMetadata:
    case kOwned:
    case kCountNode:  // These follow from others.
    case kDeadline:
    case kRequestExpiry:
    case kMemberIndex:
    case kUnlisted:
    case kGarbage:  // These are bookkeeping.
    case kLog:
    case kLogWriter:
    case kMark:
      break;
  }
  return false;
}

class ContentHasher {
 public:
  ContentHasher(const Snapshot& snapshot, ProgressMeter& progress)
      : snapshot_(snapshot), progress_(progress) {
    XXH3_128bits_reset(&state_);
  }

  std::string Run() {
    progress_.Begin("computing the digest", 0);
    const auto mark = snapshot_.Get(Family::kRecords, RecordKey(RecordKind::kMark));
    Add({}, EncodeNumber(DecodeMark(mark.value_or("")).arrival));
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      const auto kind = static_cast<RecordKind>(letter);
      if (IsHashedAsStored(kind)) AddRange(Family::kRecords, RecordKey(kind));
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
    const TreeId tree = std::exchange(board.trees, {}).entries;
    const TreeId owner = OwnerOf(std::exchange(board.id, 0));
    Add(name, EncodeBoard(board));
    AddRange(Family::kMembers, TreeKey(tree));
    AddRange(Family::kRecords, RecordKey(RecordKind::kMetadata, tree));
    AddRange(Family::kRecords, RecordKey(RecordKind::kOwned, owner));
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

StoreDigest DigestOf(Engine& engine, ProgressMeter& progress) {
  const Snapshot snapshot = engine.TakeSnapshot();
  const auto log = snapshot.Get(Family::kRecords, RecordKey(RecordKind::kLog));
  return {ContentHasher(snapshot, progress).Run(),
          log ? std::optional(DecodeLog(*log).position) : std::nullopt};
}

}  // namespace ladder::detail
