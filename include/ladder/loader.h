// Loading any number of rows into one board, atomically.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "ladder/score.h"
#include "ladder/status.h"

namespace ladder {

namespace detail {
struct Access;
struct LoaderState;
}  // namespace detail

struct Progress {
  std::string_view stage;  // A few words, such as "writing members".
  uint64_t done = 0;
  uint64_t total = 0;  // Zero if not known.
};

// Called now and then during long work, on the caller's thread. Returning false cancels the work.
using ProgressFunction = std::function<bool(const Progress&)>;

struct LoadRow {
  std::string_view member;
  Score score;
  std::optional<std::string_view> metadata{};  // As in SubmitOptions.
  uint64_t line = 0;                           // The caller's own label, for RejectedRow.
};

// A row whose fault shows only beside other rows: a repeated member, or a sum that overflows.
struct RejectedRow {
  std::string_view member;
  uint64_t line = 0;
  std::optional<uint64_t> first_line;  // For a repeated member, where it first appeared.
  Status reason;
};

struct LoadOptions {
  // How each row combines with earlier rows and with the board. The board's own if left out.
  std::optional<Op> op{};
  // Reject every row of a member but its first.
  bool unique_members = false;
  // Returns true to skip the row and go on. Otherwise, or if unset, the load fails with the row's
  // reason. Rows are reported in no particular order. It must not write to the store.
  std::function<bool(const RejectedRow&)> on_rejected{};
  ProgressFunction progress{};
};

struct LoadReport {
  uint64_t rows = 0;  // Added and not skipped.
  uint64_t skipped = 0;
  uint64_t members = 0;  // On the board afterwards.
};

// Gives the result of submitting its rows one by one, as a single commit, except that a board's cap
// applies only at the end. It sorts within the store's memory budget and spills into the store's
// folder. Until Finish succeeds nothing is visible, not even a new board, and destroying the loader
// discards it all. One thread at a time.
class Loader {
 public:
  // A row that is refused is left out, and the loader stays usable.
  Status Add(const LoadRow& row);
  Status Add(std::string_view member, const Score& score) { return Add(LoadRow{member, score}); }

  // Publishes the rows, synced. A load that is large beside the board rebuilds it, in time
  // O(rows log rows + members); its readers go on meanwhile and its writers wait.
  //
  // A board with groups, cohorts, times, marks, history or a feed takes more than 4,096 rows as a
  // long write (see Store), at the speed of batches. That cannot be cancelled once it has begun, so
  // it skips a row whose sum overflows, and counts it without asking on_rejected.
  Result<LoadReport> Finish();

  // The one call that any thread may make at any time. Unless the rows are published already, Add
  // and Finish then fail with kCancelled, a running Finish soon, and the board stays as it was.
  void Cancel() const;

 private:
  friend struct detail::Access;
  Loader() = default;

  std::shared_ptr<detail::LoaderState> state_;
};

}  // namespace ladder
