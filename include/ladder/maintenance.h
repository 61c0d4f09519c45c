// Checking, copying and mending a store. docs/maintenance.md says when to use which.
//
// A function that takes a Store works on one committed state, which holds every write acknowledged
// before the call, while readers and writers go on. It streams within the store's memory budget, in
// time that grows with the store. A progress function must not close the store.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/loader.h"
#include "ladder/score.h"
#include "ladder/status.h"
#include "ladder/store.h"

namespace ladder {

// The most lines in each list of a report.
inline constexpr std::size_t kMaxReportLines = 100;

struct VerifyReport {
  // Empty if the store is sound. One line each, for people, with control bytes escaped.
  std::vector<std::string> problems;
  uint64_t boards = 0;
  uint64_t members = 0;  // Summed over the boards.
};

// Reads every key, and checks that members, order, counts, distinct scores and metadata agree, that
// every key has an owner, and that the journal can be read. Damage is a report, not an error. It
// works on a read-only store.
Result<VerifyReport> Verify(const Store& store, const ProgressFunction& progress = {});
// The same for a store that is not open. It opens it read-only, and reports damage that prevents
// even that.
Result<VerifyReport> Verify(const std::filesystem::path& folder, const StoreOptions& options = {},
                            const ProgressFunction& progress = {});

struct RepairOptions {
  std::size_t memory_budget_bytes = StoreOptions().memory_budget_bytes;
  // Allows giving up what cannot be read or placed: the journal from its first damage on, a damaged
  // head file, malformed members and boards, and members or metadata that have no owner.
  bool salvage = false;
};

struct RepairReport {
  std::vector<std::string> problems;   // As they were found.
  std::vector<std::string> dropped;    // What salvage gave up.
  std::vector<std::string> remaining;  // Empty if the store is now sound.
  uint64_t rebuilt_boards = 0;
};

// Verifies, and rebuilds each damaged board's order, counts and distinct scores from its members.
// Only the writers of the board in hand wait. It never salvages.
Result<RepairReport> Repair(const Store& store, const ProgressFunction& progress = {});
// The same for a store that is not open, and perhaps cannot be opened. Fails with kDamaged if it
// still cannot, and says whether salvage would help. If it is interrupted, run it again: until then
// a board that is half done fails with kDamaged.
Result<RepairReport> Repair(const std::filesystem::path& folder, const RepairOptions& options = {},
                            const ProgressFunction& progress = {});

struct KeyRangeSize {
  std::string name;  // Such as "members" or "order".
  uint64_t keys = 0;
  uint64_t bytes = 0;  // Of keys and values, before compression.
};

struct StoreReport {
  uint32_t format_version = 0;
  uint64_t file_bytes = 0;
  uint64_t last_commit = 0;
  // What a restart would have replayed when the call began.
  uint64_t journal_commits = 0;
  uint64_t journal_bytes = 0;
  std::vector<KeyRangeSize> key_ranges;
  std::vector<BoardSummary> boards;
};

// A node or a segment of the count tree.
struct CountedRange {
  int depth = 0;  // Zero for the root.
  uint64_t first_position = 0;
  uint64_t count = 0;
  Score best{};  // Neither has any column if the count is zero.
  Score worst{};
};

// From `low` to `high`. A double that is on the edge between two bars is in the higher.
struct HistogramBar {
  Value low;
  Value high;
  uint64_t count = 0;
};

struct BoardReport {
  BoardSummary board;
  std::vector<KeyRangeSize> key_ranges;
  int depth = 0;  // Levels of count nodes.
  uint64_t nodes = 0;
  uint64_t segments = 0;
  double node_fill = 0;  // From 0 to 1.
  double segment_fill = 0;
  // Each is followed by its children. As many whole levels as fit in kMaxReportLines.
  std::vector<CountedRange> top_levels;
  // Of the first column, lowest first: at most 20 of one width, and one for each infinity.
  std::vector<HistogramBar> histogram;
};

// Exact figures, from reading every key of the store or of one board. Both work on a read-only
// store.
Result<StoreReport> Inspect(const Store& store, const ProgressFunction& progress = {});
Result<BoardReport> InspectBoard(const Store& store, std::string_view name,
                                 const ProgressFunction& progress = {});

// Writes everything that the store holds, tie order included, into one portable, checksummed file.
// Fails with kConflict if the file exists, and leaves none if it fails. It works on a read-only
// store.
Status Dump(const Store& store, const std::filesystem::path& file,
            const ProgressFunction& progress = {});

// The same as a stream, in pieces of about 64 KiB. `write` returns false to cancel. What it got
// before a failure is no whole dump, and Restore refuses it.
Status StreamDump(const Store& store, const std::function<bool(std::string_view bytes)>& write,
                  const ProgressFunction& progress = {});

// Makes a new store from a dump. Fails with kConflict unless the folder is missing or empty, with
// kDamaged for a damaged or shortened file, and with kNewerFormat for one from a later version. A
// failure leaves no store.
Status Restore(const std::filesystem::path& file, const std::filesystem::path& folder,
               const StoreOptions& options = {}, const ProgressFunction& progress = {});

// Copies the store into a folder, which is then a store of its own. Fails with kConflict unless the
// folder is missing or empty. A failure leaves no store. It works on a read-only store.
Status Backup(const Store& store, const std::filesystem::path& folder,
              const ProgressFunction& progress = {});

// Makes all that was erased, removed or dropped before the call leave the store's files, by
// rewriting every one. Readers and writers go on, except that a board with ties by id may have to
// be rebuilt. Fails with kBusy if a scan, dump or backup holds on to old files. Copies made earlier
// still hold the data.
Status Purge(const Store& store, const ProgressFunction& progress = {});

}  // namespace ladder
