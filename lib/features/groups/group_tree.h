// The groups of one grouping on one board: their rows, as partitions of a side tree, and for a
// rollup their totals, in another.
#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "board/partition.h"

namespace ladder::detail {

struct GroupRanking {
  // Its rows are then shares, which stays.h describes. Otherwise they are the board's entries.
  bool points_stay() const { return rollup != nullptr && rollup->points_stay; }
  Side totals() const { return Side(static_cast<uint8_t>(rows) + 1); }

  Side rows;
  const std::string& grouping;
  const Rollup* rollup = nullptr;
};
using GroupRankings = boost::container::static_vector<GroupRanking, kMaxSplits + kMaxRollups>;
// They point into the options.
GroupRankings RankingsOf(const BoardOptions& options);

// A group has a partition for as long as it has rows. These two records lead from one to the other.
struct GroupNumber {
  Partition partition = 0;
  uint64_t rows = 0;
  std::string excess{};  // Of its total: see Total::Excess.
};
std::string GroupNumberKey(uint64_t board_id, const GroupRanking& ranking, std::string_view group);
GroupNumber DecodeGroupNumber(std::optional<std::string_view> value);
std::string GroupNameKey(uint64_t board_id, const GroupRanking& ranking,
                         std::optional<Partition> partition);

// Adds or subtracts scores whose columns are whole numbers. The sums are exact, so every step can
// be taken back.
class Total {
 public:
  explicit Total(const BoardOptions& options) : options_(options) {}

  Total& Add(const ScoreWords& score, int sign = 1);
  void AddExcess(std::string_view excess);
  void Clear() { sums_ = {}; }
  // Modulo 2^64.
  ScoreWords score() const;
  // With each sum held within an int64, and the bytes of what that leaves out. Mostly there are
  // none.
  ScoreWords Clamped() const;
  std::string Excess() const;
  bool is_zero() const {
    return std::ranges::all_of(sums_, [](Wide sum) { return sum == 0; });
  }
  bool is_at_limit() const;

 private:
  __extension__ using Wide = __int128;
  using Sums = std::array<Wide, kMaxColumns>;

  static Wide Clamp(Wide sum) { return std::clamp<Wide>(sum, INT64_MIN, INT64_MAX); }

  const BoardOptions& options_;
  Sums sums_{};
};

class GroupTree {
 public:
  // If `refuses_overflow`, a change that would take a total past an int64 fails. Otherwise the
  // group ranks as if at the limit.
  GroupTree(StoreTxn& txn, const BoardCell& board, const BoardTrees& trees,
            const GroupRanking& ranking, bool refuses_overflow = false);

  // With its partition.
  std::optional<EntryValue> Find(std::string_view id) { return txn_.Find(rows_, id); }
  // `row` is what Find gave.
  void Add(std::string_view id, std::string_view group, const EntryValue& value);
  void Change(std::string_view id, const EntryValue& row, const EntryValue& value);
  void Remove(std::string_view id, const EntryValue& row);
  // The row stays, and counts, under an id that is nobody's.
  void Anonymize(std::string_view id, const EntryValue& row);

 private:
  std::string NameOf(Partition partition);
  GroupNumber CountRow(std::string_view group, int change);
  void Retotal(std::string_view group, Partition partition, const ScoreWords* before,
               const ScoreWords* after);

  StoreTxn& txn_;
  const BoardCell& board_;
  const GroupRanking& ranking_;
  const TreeId rows_;
  const TreeId totals_;
  const bool refuses_overflow_;
};

// Gives the board empty trees for the ranking, and forgets its groups. The caller writes the
// record.
void RenewRanking(StoreTxn& txn, BoardRecord& board, const GroupRanking& ranking);

}  // namespace ladder::detail
