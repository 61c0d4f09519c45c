// Keeping stores equal by applying one ordered log to each. ladder/replica.h does this over NATS
// JetStream; these are the parts for doing it over any other log. docs/replicas.md explains both.
//
// What a store holds and what becomes of each write depend only on the entries and their times.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ladder/loader.h"
#include "ladder/status.h"
#include "ladder/store.h"
#include "ladder/write.h"

namespace ladder {

// A write as bytes, without `sync`. A handle stands for its name, which is looked up when the write
// is applied.
Result<std::string> EncodeWrite(const Batch& batch, const WriteOptions& write = {});

// An entry may be appended any number of times. It is applied only if its number is above all that
// its writer has had applied, so a writer appends one entry at a time.
struct EntryId {
  uint64_t writer = 0;  // Random, and new whenever the numbers start again.
  uint64_t number = 0;
  uint64_t seen = 0;  // The writer's LogPosition::sequence when it made the entry.
};

// At most this much larger than its writes, which come from EncodeWrite.
inline constexpr std::size_t kEntryOverheadBytes = 64;
inline constexpr std::size_t kWriteOverheadBytes = 4;
Result<std::string> EncodeEntry(const EntryId& id, const std::vector<std::string_view>& writes);

// A store remembers this many writers. Then it forgets the half that wrote longest ago, and from an
// unknown writer it ignores any entry that is old enough to be a retry of theirs.
inline constexpr std::size_t kMaxLogWriters = 4096;

struct AppliedEntry {
  EntryId id;
  bool ignored = false;  // It is a retry, or may be one.
  // Otherwise, what Store::Write would have returned for each write. A rejection is a result.
  std::vector<Result<std::vector<Change>>> results;
};

struct LogPosition {
  std::string log;
  uint64_t sequence = 0;  // Of the last entry that is wholly applied. The first is 1.
  bool partial = false;   // The store also holds some of the next.
  Time time{};            // The latest of the entries' times.

  friend bool operator==(const LogPosition&, const LogPosition&) = default;
};

// A store that changes only through a log. Direct writes fail with kUnavailable, and seasons and
// expiry go by LogPosition::time. After Join, that holds however it is opened and in every backup
// and dump, until Detach. One thread at a time may use a Follower, and any number its store.
class Follower {
 public:
  static Result<Follower> Open(const std::filesystem::path& folder,
                               const StoreOptions& options = {});

  const Store& store() const { return store_; }
  // Nullopt until Join.
  Result<std::optional<LogPosition>> Position() const;

  // A unique name for a log that starts from what this store holds: letters, digits and a dash.
  Result<std::string> NameNewLog();
  // Succeeds if the store follows this log, or has applied no entry and holds exactly what the log
  // starts from. Otherwise it fails with kConflict. The first call of these two reads every key.
  Status Join(std::string_view log);

  // Takes the entry after the position, or the one at it, which is only compared. Anything else
  // fails with kConflict. First it meets the deadlines up to `time`, from 1970 to 9999. Each write
  // is committed together with the position that it reaches.
  //
  // A failure is this store's or this log's, and never a write's. The entry must not be skipped.
  Result<AppliedEntry> Apply(uint64_t sequence, Time time, std::string_view entry);

  // Nothing ends or expires before this time, or until an entry with such a time is applied. On a
  // quiet log, append an empty write then.
  Result<std::optional<Time>> NextDeadline() const;

 private:
  friend struct detail::Access;
  explicit Follower(Store store) : store_(std::move(store)) {}

  Store store_;
  std::string origin_;  // The digest, once it is known and until an entry is applied.
};

// Makes a store that is not open an ordinary one again, with all it holds. It cannot go back.
Status Detach(const std::filesystem::path& folder, const StoreOptions& options = {});

struct StoreDigest {
  std::string digest;                   // 32 hexadecimal digits. It finds accidents, not forgeries.
  std::optional<LogPosition> position;  // Of the same state, if the store follows a log.
};

// Of all that a read or a later write can tell, and nothing of how it is stored. It is the same for
// all stores at one position of a log. It works as the functions of maintenance.h do.
Result<StoreDigest> Digest(const Store& store, const ProgressFunction& progress = {});

}  // namespace ladder
