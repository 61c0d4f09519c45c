// The changes of the commits that have been resolved and not yet journaled. Readers never see them.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <string_view>
#include <vector>

#include "format/journal_batch.h"
#include "format/keys.h"

namespace ladder::detail {

class Pending {
 public:
  using Records = std::map<std::string_view, std::optional<std::string_view>>;

  // One change to one entry, and what to put back if it is undone.
  struct EntryStep {
    std::size_t entry;  // In entries().
    std::optional<EntryValue> previous;
  };

  struct Savepoint {
    std::size_t entry_steps;
    std::size_t record_steps;
    uint64_t arrival;
  };

  Pending() { Clear(); }

  // Goes on from the last commit that was applied.
  void Resume(const Counters& counters);
  Counters& counters() { return record_.counters; }
  bool has_commits() const { return record_.counters.commit != record_.previous_commit; }

  const EntryChange* FindEntry(TreeId tree, std::string_view id) const;
  // `current` is the value that the entry has just now, whether pending or committed.
  void SetEntry(TreeId tree, std::string_view id, const std::optional<EntryValue>& current,
                const std::optional<EntryValue>& next);
  // By how many entries the tree is larger than as committed.
  int64_t GrowthOf(TreeId tree) const;
  const std::vector<EntryChange>& entries() const { return record_.entries; }
  const std::vector<EntryStep>& entry_steps() const { return entry_steps_; }

  const Records& records() const { return records_; }
  void SetRecord(std::string_view key, std::optional<std::string_view> value);
  bool Changes(RecordKind kind, std::string_view rest) const {
    return changed_kinds_[static_cast<uint8_t>(kind)] && records_.contains(RecordKey(kind, rest));
  }

  // The ids, keys and values held, and the changes' own size.
  std::size_t bytes() const { return bytes_; }
  // Changes whenever entry_steps() loses steps, so that what was derived from them can start again.
  uint64_t revision() const { return revision_; }

  Savepoint Save() const {
    return {entry_steps_.size(), record_steps_.size(), record_.counters.arrival};
  }
  bool ChangedSince(const Savepoint& savepoint) const {
    return entry_steps_.size() > savepoint.entry_steps ||
           record_steps_.size() > savepoint.record_steps;
  }
  // Serials are not taken back, so a handle made meanwhile can never name another board.
  void RollBack(const Savepoint& savepoint);

  // The net changes. Only Resume may follow.
  const JournalBatch& Seal();

 private:
  struct RecordStep {
    Records::iterator record;
    bool added;
    std::optional<std::string_view> previous;
  };

  void Clear();
  std::string_view Keep(std::string_view bytes);
  std::size_t SlotOf(TreeId tree, std::string_view id) const;
  void SetAfter(EntryChange& change, const std::optional<EntryValue>& after);

  std::array<char, 4096> first_bytes_{};
  std::pmr::monotonic_buffer_resource kept_{first_bytes_.data(), first_bytes_.size()};
  std::size_t bytes_ = 0;
  uint64_t revision_ = 0;

  JournalBatch record_;
  std::vector<uint32_t> slots_;  // A hash table of 1 + the index in record_.entries.
  std::vector<EntryStep> entry_steps_;
  std::map<TreeId, int64_t> growth_;
  Records records_;
  std::vector<RecordStep> record_steps_;
  std::bitset<256> changed_kinds_;  // By the first byte of a key.
};

}  // namespace ladder::detail
