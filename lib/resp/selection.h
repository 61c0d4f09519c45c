// The rows that ZRANGE and its relatives choose, and how to get them from one state of a board.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "resp/keyspace.h"
#include "resp/scale.h"

namespace ladder::resp {

// A row may come with its metadata, so one read takes no more than this.
inline constexpr uint64_t kRowsAtOnce = 4096;

struct Selection {
  bool descending = false;
  // By rank: from 0, or back from -1, with both ends included.
  int64_t start = 0;
  int64_t stop = -1;
  // Or by score, or by member where all scores are equal. A negative limit is none.
  std::optional<Interval> interval{};
  std::optional<NameInterval> names{};
  int64_t offset = 0;
  int64_t limit = -1;
};

// Consecutive rows in the board's own order.
struct Span {
  uint64_t offset = 0;
  uint64_t count = 0;
};

// What is selected of `candidates` rows: the whole board, or those in the interval.
Span SpanOf(const Selection& selection, const Scale& scale, uint64_t candidates);

// The rows whose members are in the interval. It takes O(log n) reads.
Span SpanOfNames(const Key& key, const NameInterval& names);

// Usually one read of the board is enough. Otherwise it calls Keyspace::RequireOneState.
class SelectedRows {
 public:
  SelectedRows(Keyspace& keys, const Key& key, const Selection& selection);

  const Scale& scale() const { return scale_; }
  const Span& span() const { return span_; }  // The offset only if it was chosen by rank.
  uint64_t size() const { return span_.count; }
  // In the selection's order, holding a bounded number at a time.
  void ForEach(const std::function<void(const Standing&)>& visit) const;
  // Within a transaction.
  void Remove(Keyspace& keys) const;

 private:
  bool ReadByRank(const Selection& selection);
  bool ReadByScore(const Selection& selection, const ScoreRange& range);
  void Visit(const std::vector<Standing>& rows,
             const std::function<void(const Standing&)>& visit) const;

  const Key& key_;
  const Scale scale_;
  const bool backwards_;  // Against the board's order.
  Span span_;
  std::vector<Standing> rows_;  // All of them, or none.
};

}  // namespace ladder::resp
