// The bytes of a dump: a start frame, chunks of keys and values, and an end frame. Each frame after
// the first holds the checksum of the one before, so none can be lost, repeated or moved.
//
// A dump holds only what cannot be derived: records, then members, each in the order of its keys.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "format/frame.h"
#include "format/journal_batch.h"
#include "format/keys.h"

namespace ladder::detail {

class ArchiveReader;
class ArchiveWriter;

// Twice what one commit can put in a record. It bounds what a damaged length makes a reader hold.
inline constexpr std::size_t kMaxDumpFrameBytes = 2 * kMaxCommitBytes;

struct StoredPair {
  Family family = Family::kRecords;
  std::string_view key;
  std::string_view value;
};

bool BelongsInDump(Family family, std::string_view key);

// What a dump may hold. The writer checks it too, so that a fault shows while the store still
// exists.
class DumpRules {
 public:
  explicit DumpRules(const Counters& counters) : counters_(counters) {}

  const Counters& counters() const { return counters_; }
  uint64_t pairs() const { return pairs_; }
  // Fails with kDamaged unless the pair can follow the earlier ones.
  void Admit(const StoredPair& pair);

 private:
  void RequireIssued(uint64_t serial) const;

  Counters counters_;
  uint64_t pairs_ = 0;
  Family family_ = Family::kRecords;
  std::string key_;
};

class DumpWriter {
 public:
  using Sink = std::function<void(std::string_view frame)>;

  DumpWriter(const Counters& counters, Sink sink);
  ~DumpWriter();

  void Add(const StoredPair& pair);
  void Finish();

 private:
  void EndChunk();
  void Emit(const std::string& frame);

  Sink sink_;
  DumpRules rules_;
  uint64_t previous_checksum_ = 0;
  std::unique_ptr<ArchiveWriter> chunk_;
  Family chunk_family_ = Family::kRecords;
  std::size_t chunk_bytes_ = 0;
};

// Holds one frame at a time. Fails with kDamaged or kNewerFormat.
class DumpReader {
 public:
  // Fills the buffer, unless the input ends first, and gives the number of bytes.
  using Source = std::function<std::size_t(char* buffer, std::size_t bytes)>;

  explicit DumpReader(Source source);
  ~DumpReader();

  const Counters& counters() const { return rules_.counters(); }
  uint64_t bytes_read() const { return bytes_read_; }

  // Use one of these two, until it gives nothing. Only then is the dump known to be whole.
  // The pair lasts until the next call.
  const StoredPair* Next();
  // Checks a chunk's checksum and place, and not its pairs.
  bool SkipChunk();
  // As the end frame states it.
  uint64_t total_pairs() const { return total_pairs_; }

 private:
  Counters ReadStart();
  FrameKind ReadFrame();
  bool ReadUpTo(std::size_t frame_bytes);

  Source source_;
  uint64_t bytes_read_ = 0;
  std::string frame_;
  std::string frame_name_;
  DumpRules rules_;  // Made by ReadStart, which uses the members above.
  std::unique_ptr<ArchiveReader> chunk_;
  std::string key_;
  std::string value_;
  StoredPair pair_;
  uint64_t total_pairs_ = 0;
};

}  // namespace ladder::detail
