#include "features/groups/group_tree.h"

#include <algorithm>

#include "board/catalog.h"

namespace ladder::detail {
namespace {

constexpr uint8_t kFirstSplitSide = 1;
constexpr uint8_t kFirstRollupSide = kFirstSplitSide + kMaxSplits;
constexpr Owned kGroupNumberRecord{'c'};
constexpr Owned kGroupNameRecord{'d'};
constexpr Owned kLastGroupRecord{'e'};

std::string RankingKey(uint64_t board_id, Owned kind, const GroupRanking& ranking) {
  return OwnedKey(board_id, kind) + static_cast<char>(ranking.rows);
}

std::string EncodeGroupNumber(const GroupNumber& number) {
  return EncodeNumber(number.partition) + EncodeNumber(number.rows) + number.excess;
}

}  // namespace

GroupRankings RankingsOf(const BoardOptions& options) {
  GroupRankings rankings;
  uint8_t side = kFirstRollupSide;
  for (const Rollup& rollup : options.rollups) {
    rankings.push_back({Side(side), rollup.grouping, &rollup});
    side += 2;
  }
  side = kFirstSplitSide;
  for (const std::string& grouping : options.split_by) {
    const bool is_there = std::ranges::any_of(options.rollups, [&](const Rollup& rollup) {
      return rollup.grouping == grouping && !rollup.points_stay;
    });
    if (!is_there) rankings.push_back({Side(side++), grouping});
  }
  return rankings;
}

std::string GroupNumberKey(uint64_t board_id, const GroupRanking& ranking, std::string_view group) {
  return RankingKey(board_id, kGroupNumberRecord, ranking).append(group);
}

GroupNumber DecodeGroupNumber(std::optional<std::string_view> value) {
  if (!value) return {};
  ByteReader in(*value, "a group's number");
  const uint64_t partition = in.Varint();
  const uint64_t rows = in.Varint();
  in.Require(partition > 0 && partition <= UINT32_MAX);
  return {static_cast<Partition>(partition), rows, std::string(in.Rest())};
}

std::string GroupNameKey(uint64_t board_id, const GroupRanking& ranking,
                         std::optional<Partition> partition) {
  std::string key = RankingKey(board_id, kGroupNameRecord, ranking);
  if (partition) PutOrdered(key, *partition);
  return key;
}

Total& Total::Add(const ScoreWords& score, int sign) {
  const Score values = DecodeScore(options_, score);
  for (std::size_t i = 0; i < values.size(); ++i) sums_.at(i) += Wide{values[i].AsInt()} * sign;
  return *this;
}

ScoreWords Total::score() const {
  Score values;
  for (std::size_t i = 0; i < options_.columns.size(); ++i)
    values.Append(static_cast<int64_t>(sums_.at(i)));
  return EncodeScore(options_, values);
}

bool Total::is_at_limit() const {
  return std::ranges::any_of(sums_, [](Wide sum) { return sum <= INT64_MIN || sum >= INT64_MAX; });
}

ScoreWords Total::Clamped() const {
  Total clamped = *this;
  for (Wide& sum : clamped.sums_) sum = Clamp(sum);
  return clamped.score();
}

std::string Total::Excess() const {
  std::string bytes;
  if (std::ranges::all_of(sums_, [](Wide sum) { return sum == Clamp(sum); })) return bytes;
  for (std::size_t i = 0; i < options_.columns.size(); ++i) {
    const Wide excess = sums_.at(i) - Clamp(sums_.at(i));
    PutWord(bytes, static_cast<uint64_t>(excess >> 64));
    PutWord(bytes, static_cast<uint64_t>(excess));
  }
  return bytes;
}

void Total::AddExcess(std::string_view excess) {
  ByteReader in(excess, "a group's total");
  for (std::size_t i = 0; i < options_.columns.size() && !in.done(); ++i) {
    const auto high = static_cast<int64_t>(in.Word());
    in.Require(high > INT64_MIN / 2 && high < INT64_MAX / 2);
    sums_.at(i) += (Wide{high} << 64) + in.Word();
  }
}

GroupTree::GroupTree(StoreTxn& txn, const BoardCell& board, const BoardTrees& trees,
                     const GroupRanking& ranking, bool refuses_overflow)
    : txn_(txn),
      board_(board),
      ranking_(ranking),
      rows_(trees[ranking.rows]),
      totals_(ranking.rollup != nullptr ? trees[ranking.totals()] : TreeId()),
      refuses_overflow_(refuses_overflow) {}

std::string GroupTree::NameOf(Partition partition) {
  std::optional<std::string> name = txn_.Record(GroupNameKey(board_.id, ranking_, partition));
  if (!name) Fail(Code::kDamaged, "a group of board " + Quote(board_.name) + " has lost its name");
  return std::move(*name);
}

GroupNumber GroupTree::CountRow(std::string_view group, int change) {
  const std::string key = GroupNumberKey(board_.id, ranking_, group);
  GroupNumber number = DecodeGroupNumber(txn_.Record(key));
  if (number.partition == 0) {
    const std::string last = RankingKey(board_.id, kLastGroupRecord, ranking_);
    const uint64_t next = DecodeNumber(txn_.Record(last)) + 1;
    if (next > UINT32_MAX)
      Fail(Code::kConflict, "board " + Quote(board_.name) + " has had too many groups");
    txn_.SetCount(last, next);
    number.partition = static_cast<Partition>(next);
    txn_.SetRecord(GroupNameKey(board_.id, ranking_, number.partition), group);
  }
  number.rows += change;
  if (number.rows > 0) {
    txn_.SetRecord(key, EncodeGroupNumber(number));
  } else {
    txn_.SetRecord(key, std::nullopt);
    txn_.SetRecord(GroupNameKey(board_.id, ranking_, number.partition), std::nullopt);
  }
  return number;
}

void GroupTree::Add(std::string_view id, std::string_view group, const EntryValue& value) {
  const Partition partition = CountRow(group, 1).partition;
  txn_.SetEntry(rows_, id, std::nullopt, InPartition(partition, value));
  if (totals_) Retotal(group, partition, nullptr, &value.score);
}

void GroupTree::Change(std::string_view id, const EntryValue& row, const EntryValue& value) {
  const Partition partition = PartitionOf(row);
  const EntryValue old = WithoutPartition(row);
  if (old != value) txn_.SetEntry(rows_, id, row, InPartition(partition, value));
  if (totals_ && old.score != value.score)
    Retotal(NameOf(partition), partition, &old.score, &value.score);
}

void GroupTree::Remove(std::string_view id, const EntryValue& row) {
  const std::string group = NameOf(PartitionOf(row));
  const EntryValue old = WithoutPartition(row);
  txn_.SetEntry(rows_, id, row, std::nullopt);
  const bool is_empty = CountRow(group, -1).rows == 0;
  if (!totals_) return;
  if (!is_empty) return Retotal(group, PartitionOf(row), &old.score, nullptr);
  const StoredId name(Ties::kId, group);
  const std::optional<EntryValue> total = txn_.Find(totals_, name);
  if (total) txn_.SetEntry(totals_, name, total, std::nullopt);
}

void GroupTree::Anonymize(std::string_view id, const EntryValue& row) {
  std::string nobody(1, '\0');
  PutWord(nobody, row.tie);
  txn_.SetEntry(rows_, id, row, std::nullopt);
  txn_.SetEntry(rows_, nobody, std::nullopt,
                EntryValue{row.score, row.tie, EntryValue::kAnonymous});
}

void GroupTree::Retotal(std::string_view group, Partition partition, const ScoreWords* before,
                        const ScoreWords* after) {
  const StoredId name(Ties::kId, group);
  const std::optional<EntryValue> old = txn_.Find(totals_, name);
  Total total(board_.options);
  if (old) total.Add(old->score);
  const auto key = [&] { return GroupNumberKey(board_.id, ranking_, group); };
  const std::string old_excess =
      total.is_at_limit() ? DecodeGroupNumber(txn_.Record(key())).excess : "";
  if (const uint32_t best = ranking_.rollup->best) {
    total.Clear();
    for (const Mutator::Row& row : ReadPartition(txn_, rows_, partition, best))
      total.Add(row.value.score);
  } else {
    total.AddExcess(old_excess);
    if (before != nullptr) total.Add(*before, -1);
    if (after != nullptr) total.Add(*after);
  }
  if (const std::string excess = total.Excess(); excess != old_excess) {
    if (refuses_overflow_ && old_excess.empty()) {
      Fail(Code::kInvalidArgument,
           "the total of group " + Quote(group) + " would overflow an int64");
    }
    GroupNumber number = DecodeGroupNumber(txn_.Record(key()));
    number.excess = excess;
    txn_.SetRecord(key(), EncodeGroupNumber(number));
  }
  const EntryValue next{total.Clamped()};
  if (old != next) txn_.SetEntry(totals_, name, old, next);
}

void RenewRanking(StoreTxn& txn, BoardRecord& board, const GroupRanking& ranking) {
  std::vector<std::string> keys;
  for (const Owned kind : {kGroupNumberRecord, kGroupNameRecord}) {
    if (!board.trees[ranking.rows]) break;
    txn.ScanRecords(PrefixRange(RankingKey(board.id, kind, ranking)),
                    [&](std::string_view key, std::string_view /*value*/) {
                      keys.emplace_back(key);
                      return true;
                    });
  }
  for (const std::string& key : keys) txn.SetRecord(key, std::nullopt);
  const std::size_t columns = board.options.columns.size();
  if (ranking.points_stay()) {
    RenewSide(txn, board, ranking.rows, columns + 1, true);
  } else {
    AddPartitionedSide(txn, board, ranking.rows);
  }
  if (ranking.rollup != nullptr) RenewSide(txn, board, ranking.totals(), columns, false);
}

}  // namespace ladder::detail
