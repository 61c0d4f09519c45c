#include "support/model.h"

#include <algorithm>

namespace ladder::test {
namespace {

Score SumOf(const Score& a, const Score& b) {
  Score sum;
  for (std::size_t i = 0; i < a.size(); ++i) {
    sum.Append(a[i].is_int() ? Value(a[i].AsInt() + b[i].AsInt())
                             : Value(a[i].AsDouble() + b[i].AsDouble()));
  }
  return sum;
}

}  // namespace

bool ModelBoard::IsBetter(const Score& a, const Score& b) const {
  for (std::size_t i = 0; i < options_.columns.size(); ++i) {
    if (a[i] == b[i]) continue;
    const bool lower =
        a[i].is_int() ? a[i].AsInt() < b[i].AsInt() : a[i].AsDouble() < b[i].AsDouble();
    return lower == (options_.columns[i].order == Order::kLowFirst);
  }
  return false;
}

std::optional<Score> ModelBoard::ScoreOf(const std::string& member) const {
  const auto row = rows_.find(member);
  if (row == rows_.end()) return std::nullopt;
  return row->second.score;
}

uint64_t ModelBoard::RankOfScore(const Score& score) const {
  return 1 + std::ranges::count_if(
                 rows_, [&](const auto& row) { return IsBetter(row.second.score, score); });
}

Change ModelBoard::Submit(const std::string& member, const Score& score,
                          const SubmitOptions& options) {
  Change change;
  const std::optional<Score> old = change.old_score = ScoreOf(member);
  if (options.ranks && old) change.old_rank = RankOfScore(*old);
  const Op op = options.op.value_or(options_.op);
  if ((options.when == When::kIfNew && old) || (options.when == When::kIfPresent && !old)) {
    change.outcome = Outcome::kSkipped;
  } else if (!old) {
    rows_[member] = {score, ++arrivals_, options.metadata.value_or("")};
    change.outcome = Outcome::kInserted;
  } else if (op == Op::kBest && !IsBetter(score, *old)) {
    change.outcome = Outcome::kUnchanged;
  } else {
    Row& row = rows_[member];
    row.score = op == Op::kAdd ? SumOf(*old, score) : score;
    change.outcome = SetMetadata(member, options.metadata.value_or(row.metadata)).outcome;
    if (row.score != *old) {
      row.arrival = ++arrivals_;
      change.outcome = Outcome::kUpdated;
    }
  }
  change.new_score = ScoreOf(member);
  if (options.ranks && change.new_score) change.new_rank = RankOfScore(*change.new_score);
  return change;
}

Change ModelBoard::Remove(const std::string& member, const RemoveOptions& options) {
  Change change;
  change.old_score = ScoreOf(member);
  if (options.ranks && change.old_score) change.old_rank = RankOfScore(*change.old_score);
  if (rows_.erase(member) > 0) change.outcome = Outcome::kRemoved;
  return change;
}

Change ModelBoard::SetMetadata(const std::string& member, const std::string& metadata) {
  Change change;
  change.old_score = change.new_score = ScoreOf(member);
  if (!change.old_score) return change;
  const bool same = std::exchange(rows_[member].metadata, metadata) == metadata;
  change.outcome = same ? Outcome::kUnchanged : Outcome::kUpdated;
  return change;
}

std::vector<Standing> ModelBoard::Standings() const {
  std::vector<const std::pair<const std::string, Row>*> sorted;
  sorted.reserve(rows_.size());
  for (const auto& row : rows_) sorted.push_back(&row);
  std::ranges::sort(sorted, [this](const auto* a, const auto* b) {
    if (a->second.score != b->second.score) return IsBetter(a->second.score, b->second.score);
    if (options_.ties == Ties::kFirst) return a->second.arrival < b->second.arrival;
    if (options_.ties == Ties::kLast) return a->second.arrival > b->second.arrival;
    return options_.ties == Ties::kId ? a->first < b->first : a->first > b->first;
  });
  std::vector<Standing> standings;
  uint64_t distinct = 0;
  for (const auto* row : sorted) {
    const uint64_t position = standings.size() + 1;
    const bool tied = position > 1 && standings.back().score == row->second.score;
    if (!tied) ++distinct;
    standings.push_back({row->first, row->second.score, tied ? standings.back().rank : position,
                         position, options_.dense ? std::optional(distinct) : std::nullopt,
                         sorted.size(), row->second.metadata});
  }
  return standings;
}

}  // namespace ladder::test
