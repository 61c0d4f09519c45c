#include "kill/model.h"

#include <algorithm>

#include "harness/must.h"
#include "kill/scenarios.h"

namespace ladder::test {
namespace {

std::string SeasonName(const std::string& series, uint64_t number) {
  return series + '@' + std::to_string(number);
}

std::string RowLine(const std::string& member, int64_t score, uint64_t rank, uint64_t total) {
  return member + ": " + std::to_string(score) + ", rank " + std::to_string(rank) + " of " +
         std::to_string(total);
}

std::string SeasonLine(SeasonState state, uint64_t acknowledged) {
  return "state " + std::to_string(static_cast<int>(state)) + ", paid " +
         std::to_string(acknowledged);
}

std::string EntryLine(const std::string& board, int64_t score) {
  return "on " + board + " with " + std::to_string(score);
}

std::string VoteLine(const std::string& poll, const std::string& member, int32_t weight,
                     bool counted) {
  return "gave " + member + ' ' + std::to_string(weight) + " in " + poll +
         (counted ? "" : ", uncounted");
}

}  // namespace

Contents ReadContents(const Store& store) {
  using harness::Must;
  Contents contents;
  for (const SeriesSummary& series : Must(store.ListSeries())) {
    for (const Season& season : Must(Must(store.OpenSeries(series.name)).Seasons())) {
      contents["season " + season.board] = {SeasonLine(season.state, season.acknowledged)};
    }
  }
  for (const BoardSummary& summary : Must(store.ListBoards())) {
    std::vector<std::string>& lines = contents["board " + summary.name];
    const Board board = Must(store.OpenBoard(summary.name));
    for (uint64_t offset = 0; offset < summary.size; offset += kMaxRows) {
      for (const Standing& row : Must(board.Page(offset, kMaxRows))) {
        lines.push_back(RowLine(row.member, row.score[0].AsInt(), row.rank, row.total));
      }
    }
  }
  for (const std::string& id : ModeratedIds()) {
    const MemberReport report = Must(store.Describe(id));
    std::vector<std::string>& lines = contents["id " + id];
    if (report.hidden) lines.emplace_back("hidden");
    for (const MemberReport::Entry& entry : report.entries) {
      lines.push_back(EntryLine(entry.board, entry.score[0].AsInt()));
    }
    for (const MemberReport::Vote& vote : report.votes) {
      lines.push_back(VoteLine(vote.board, vote.member, vote.weight, vote.counted));
    }
    std::ranges::sort(lines);
  }
  return contents;
}

std::string FirstDifference(const Contents& found, const Contents& expected) {
  for (const auto& [heading, lines] : found) {
    if (!expected.contains(heading)) return heading + " should not exist";
  }
  for (const auto& [heading, wanted] : expected) {
    if (!found.contains(heading)) return heading + " is missing";
    const std::vector<std::string>& lines = found.at(heading);
    const auto [line, other] = std::ranges::mismatch(lines, wanted);
    if (line == lines.end() && other == wanted.end()) continue;
    return heading + " has [" + (line == lines.end() ? "" : *line) + "] in place of [" +
           (other == wanted.end() ? "" : *other) + ']';
  }
  return "";
}

void StepModel::Apply(const GameStep& step) {
  using Kind = GameStep::Kind;
  const std::string name = step.names.empty() ? "" : step.names[0];
  const std::string yesterday = SeasonName(name, step.day - 1);
  switch (step.kind) {
    case Kind::kCreate:
      scores_ = {{kArena, {}}, {kSideBoard, {}}, {kLikes, {}}, {kChoice, {}}};
      series_ = step.names;
      return StartDay(step.day);
    case Kind::kEdit:
    case Kind::kLoad:
      for (const GameEdit& edit : step.edits) Edit(edit);
      return;
    case Kind::kRemovePositions: {
      const std::vector<Row> rows = Visible(kArena);
      for (int64_t i = step.first; i <= step.last; ++i) scores_[kArena].erase(rows.at(i - 1).first);
      return;
    }
    case Kind::kRemoveScores:
      std::erase_if(scores_[kArena], [&](const auto& row) {
        return row.second >= step.first && row.second <= step.last;
      });
      return;
    case Kind::kCheckpoint:
      return;
    case Kind::kHide:
      hidden_.insert(name);
      return;
    case Kind::kUnhide:
      hidden_.erase(name);
      return;
    case Kind::kErase:
      hidden_.erase(name);
      for (auto& [board, scores] : scores_) scores.erase(name);
      [[fallthrough]];
    case Kind::kPurgeVotes:
      return PurgeVotes(name);
    case Kind::kNextDay:
      return StartDay(step.day);
    case Kind::kSeal:
      seasons_.at(yesterday).state = SeasonState::kSealed;
      return;
    case Kind::kPay:
      seasons_.at(yesterday) = {step.last == std::ssize(scores_.at(yesterday))
                                    ? SeasonState::kPaid
                                    : SeasonState::kSealed,
                                static_cast<uint64_t>(step.last)};
      return;
  }
}

void StepModel::Edit(const GameEdit& edit) {
  std::map<std::string, int64_t>& scores = scores_.at(edit.board);
  if (edit.voter.empty()) {
    scores[edit.member] = edit.value;
  } else if (edit.retract) {
    votes_.erase({edit.board, edit.voter, edit.member});
  } else {
    if (edit.board == kChoice) {
      for (const auto& [member, zero] : scores) votes_.erase({edit.board, edit.voter, member});
    }
    scores[edit.member] = 0;
    votes_[{edit.board, edit.voter, edit.member}] = edit.value;
  }
}

void StepModel::StartDay(uint64_t day) {
  for (const std::string& series : series_) {
    scores_[SeasonName(series, day)] = {};
    seasons_[SeasonName(series, day)] = {};
    if (day > 1) seasons_.at(SeasonName(series, day - 1)).state = SeasonState::kClosed;
    if (day <= kKeptSeasons + 1) continue;
    scores_.erase(SeasonName(series, day - kKeptSeasons - 1));
    seasons_.erase(SeasonName(series, day - kKeptSeasons - 1));
  }
}

void StepModel::PurgeVotes(const std::string& voter) {
  std::erase_if(votes_, [&](const auto& vote) { return std::get<1>(vote.first) == voter; });
}

std::vector<StepModel::Row> StepModel::Visible(const std::string& board) const {
  std::map<std::string, int64_t> scores = scores_.at(board);
  for (const auto& [key, weight] : votes_) {
    const auto& [poll, voter, member] = key;
    if (poll == board && !hidden_.contains(voter)) scores.at(member) += weight;
  }
  for (const std::string& id : hidden_) scores.erase(id);
  std::vector<Row> rows(scores.begin(), scores.end());
  std::ranges::stable_sort(rows, std::greater(), &Row::second);
  return rows;
}

Contents StepModel::contents() const {
  Contents contents;
  for (const auto& [board, season] : seasons_) {
    contents["season " + board] = {SeasonLine(season.state, season.acknowledged)};
  }
  for (const auto& [board, scores] : scores_) {
    std::vector<std::string>& lines = contents["board " + board];
    const std::vector<Row> rows = Visible(board);
    for (std::size_t i = 0, rank = 1; i < rows.size(); ++i) {
      if (i > 0 && rows[i].second != rows[i - 1].second) rank = i + 1;
      lines.push_back(RowLine(rows[i].first, rows[i].second, rank, rows.size()));
    }
  }
  for (const std::string& id : ModeratedIds()) {
    std::vector<std::string>& lines = contents["id " + id];
    if (hidden_.contains(id)) lines.emplace_back("hidden");
    for (const auto& [board, scores] : scores_) {
      if (scores.contains(id)) lines.push_back(EntryLine(board, scores.at(id)));
    }
    for (const auto& [key, weight] : votes_) {
      const auto& [poll, voter, member] = key;
      if (voter == id) lines.push_back(VoteLine(poll, member, weight, !hidden_.contains(id)));
    }
    std::ranges::sort(lines);
  }
  return contents;
}

}  // namespace ladder::test
