#include "features/game_model.h"

#include <iterator>

#include "crash/oracle.h"
#include "support/stores.h"

namespace ladder::test {
namespace {

using std::chrono::days;
using std::chrono::hours;

// More than a tiny store lists, and the same ids in both spaces.
std::string AnyId(Dice& dice) { return "id-" + std::to_string(Roll(dice, 16)); }
std::string AnySpace(Dice& dice) { return Roll(dice, 3) == 0 ? "songs" : "players"; }
std::string NameOfSeason(const std::string& series, uint64_t number) {
  return series + "@" + std::to_string(number);
}

template <typename Map>
auto& AnyOf(Map& map, Dice& dice) {
  return *std::next(map.begin(), static_cast<std::ptrdiff_t>(Roll(dice, map.size())));
}

}  // namespace

void GameModel::Start(const Store& store) {
  const std::map<std::string, BoardOptions> boards = {
      {"points", {.op = Op::kAdd, .dense = true}},
      {"top", {.ties = Ties::kLast, .cap = 5}},
      {"plays", {.ties = Ties::kIdDesc, .id_space = "songs"}},
      {"likes", {.ties = Ties::kId, .votes = Votes::kPerMember, .id_space = "songs"}}};
  series_ = {{"daily",
              {{.board = {.op = Op::kAdd, .ties = Ties::kId},
                .schedule = Schedule::Daily(),
                .grace = hours(6)}}},
             {"cup", {{.board = {.op = Op::kBest}}}},
             {"mayor", {{.board = {.ties = Ties::kIdDesc, .votes = Votes::kOneChoice}}}}};
  Batch batch;
  for (const auto& [name, options] : boards) {
    batch.CreateBoard(name, options);
    tables_.emplace(name, Table{ModelBoard(options)});
  }
  for (auto& [name, run] : series_) {
    run.options.keep = 1;
    run.options.drop_unpaid = true;
    batch.CreateSeries(name, run.options);
    OpenNext(name);
  }
  Must(store.Write(batch, {.sync = true}));
}

void GameModel::Step(const Store& store, Dice& dice, std::atomic<Time>& clock) {
  const std::size_t roll = Roll(dice, 100);
  if (roll < 4) {
    PassTime(now_ + hours(1 + Roll(dice, 16)));
    clock = now_;
    Must(store.ListBoards());
  } else if (roll < 6) {
    Load(store, dice);
  } else if (roll < 10 && last_request_) {
    const auto again = Must(store.Write(*last_request_, {.request_id = std::to_string(requests_)}));
    Demand(again.at(0).duplicate, "a retry was taken for a new request");
  } else {
    GameModel next = *this;
    Batch batch;
    Code expected = Code::kOk;
    for (std::size_t count = 1 + Roll(dice, 6); count > 0 && expected == Code::kOk; --count) {
      expected = next.Play(batch, dice);
      next.Settle();
    }
    WriteOptions write{.sync = Roll(dice, 4) == 0};
    if (roll < 25) {
      write.request_id = std::to_string(++next.requests_);
      next.last_request_ = batch;
    }
    const Status status = store.Write(batch, write).status();
    Demand(status.code() == expected,
           "a batch gave " + status.ToString() + ", not " + std::string(CodeName(expected)));
    if (status.ok()) *this = std::move(next);
  }
}

Code GameModel::Play(Batch& batch, Dice& dice) {
  const std::size_t roll = Roll(dice, 100);
  if (roll < 85) return PlayOnBoard(batch, dice);
  if (roll < 92) return PlayOnSeason(batch, dice);
  Moderate(batch, dice);
  return Code::kOk;
}

Code GameModel::PlayOnBoard(Batch& batch, Dice& dice) {
  auto* chosen = &AnyOf(tables_, dice);
  while (chosen->second.state > SeasonState::kGrace && Roll(dice, 8) > 0)
    chosen = &AnyOf(tables_, dice);
  auto& [board, table] = *chosen;
  const std::string name =
      table.state == SeasonState::kOpen ? board.substr(0, board.find('@')) : board;
  if (Roll(dice, 12) == 0) {
    const std::string member = AnyId(dice);
    batch.Remove(name, member);
    table.all.Remove(member);
    std::erase_if(table.votes, [&](const auto& vote) { return vote.first.second == member; });
    return table.state > SeasonState::kClosed ? Code::kConflict : Code::kOk;
  }
  if (table.all.options().votes != Votes::kNone) return PlayOnPoll(batch, dice, name, table);
  if (Roll(dice, 30) == 0) {
    batch.RemovePositions(name, 2, 3);
    for (const Standing& row : Visible(table)) {
      if (row.position == 2 || row.position == 3) table.all.Remove(row.member);
    }
    return table.state > SeasonState::kClosed ? Code::kConflict : Code::kOk;
  }
  const std::string member = AnyId(dice);
  const Score score = Roll(dice, 4);
  SubmitOptions options;
  if (Roll(dice, 4) == 0) options.metadata = std::string(Roll(dice, 3), 'm');
  batch.Submit(name, member, score, options);
  table.all.Submit(member, score, options);
  return table.state > SeasonState::kGrace ? Code::kConflict : Code::kOk;
}

Code GameModel::PlayOnPoll(Batch& batch, Dice& dice, const std::string& name, Table& poll) {
  const std::string voter = AnyId(dice);
  const std::string member = "id-" + std::to_string(Roll(dice, 4));
  if (Roll(dice, 4) == 0) {
    batch.Retract(name, voter, member);
    poll.votes.erase({voter, member});
  } else {
    const int32_t weight = static_cast<int32_t>(Roll(dice, 4)) - 1;
    batch.Vote(name, voter, member, {weight});
    if (poll.all.options().votes == Votes::kOneChoice) {
      std::erase_if(poll.votes, [&](const auto& vote) { return vote.first.first == voter; });
    }
    poll.votes[{voter, member}] = weight;
  }
  return poll.state > SeasonState::kGrace ? Code::kConflict : Code::kOk;
}

Code GameModel::PlayOnSeason(Batch& batch, Dice& dice) {
  const auto& [series, run] = AnyOf(series_, dice);
  if (run.open == 1 || Roll(dice, 6) == 0) {
    batch.CloseSeason(series, run.open);
    EndOpen(series, now_);
    return Code::kOk;
  }
  Table& last = tables_.at(NameOfSeason(series, run.open - 1));
  batch.SealSeason(series, run.open - 1);
  if (last.state == SeasonState::kGrace) return Code::kConflict;
  if (last.state == SeasonState::kClosed) {
    last.sealed = Visible(last);
    last.state = SeasonState::kSealed;
    return Code::kOk;
  }
  last.acknowledged = std::min<uint64_t>(last.acknowledged + 2, last.sealed.size());
  if (last.acknowledged == last.sealed.size()) last.state = SeasonState::kPaid;
  batch.StartPayout(series, run.open - 1, {Tier::Rank("gold", 1)});
  batch.AcknowledgePayout(series, run.open - 1, last.acknowledged);
  return Code::kOk;
}

void GameModel::Moderate(Batch& batch, Dice& dice) {
  std::pair<std::string, std::string> who;
  who.first = AnySpace(dice);
  who.second = AnyId(dice);
  const std::size_t roll = Roll(dice, 10);
  if (roll >= 3 && roll < 6 && !bans_.empty()) who = AnyOf(bans_, dice);
  const auto& [space, id] = who;
  if (roll < 3) {
    batch.Hide(id, space);
    bans_.insert(who);
  } else if (roll < 6) {
    batch.Unhide(id, space);
    bans_.erase(who);
  } else if (roll < 7) {
    batch.PurgeVotes(id, space);
    for (auto& [name, table] : tables_) {
      if (space != "players") break;
      std::erase_if(table.votes, [&](const auto& vote) { return vote.first.first == who.second; });
    }
  } else {
    batch.Erase(id, space);
    Erase(space, id);
  }
}

void GameModel::Erase(const std::string& space, const std::string& id) {
  bans_.erase({space, id});
  for (auto& [name, table] : tables_) {
    const bool as_member = table.all.options().id_space == space;
    std::erase_if(table.votes, [&](const auto& vote) {
      return (space == "players" && vote.first.first == id) ||
             (as_member && vote.first.second == id);
    });
    if (!as_member) continue;
    table.all.Remove(id);
    for (Standing& row : table.sealed) {
      if (row.member != id) continue;
      row.member = row.metadata = "";
      row.anonymous = true;
    }
  }
}

void GameModel::Load(const Store& store, Dice& dice) {
  const std::string name = Roll(dice, 2) == 0 ? "top" : "plays";
  ModelBoard& board = tables_.at(name).all;
  Loader loader = Must(store.Load(name, board.options()));
  for (std::size_t rows = Roll(dice, 30); rows > 0; --rows) {
    const std::string member = AnyId(dice);
    const Score score = Roll(dice, 4);
    Must(loader.Add(member, score));
    board.Submit(member, score);
  }
  Must(loader.Finish());
  Settle();
}

void GameModel::PassTime(Time to) {
  const Time midnight = std::chrono::floor<days>(now_) + days(1);
  now_ = to;
  if (to >= midnight) EndOpen("daily", midnight);
  last_request_.reset();
  Settle();
}

void GameModel::OpenNext(const std::string& series) {
  Run& run = series_.at(series);
  tables_.emplace(NameOfSeason(series, ++run.open),
                  Table{.all = ModelBoard(run.options.board), .state = SeasonState::kOpen});
}

void GameModel::EndOpen(const std::string& series, Time end) {
  const Run& run = series_.at(series);
  Table& season = tables_.at(NameOfSeason(series, run.open));
  season.state = SeasonState::kGrace;
  season.grace_end = end + run.options.grace;
  OpenNext(series);
}

// All that follows by itself from the last change.
void GameModel::Settle() {
  for (auto& [name, table] : tables_) {
    if (table.state == SeasonState::kGrace && table.grace_end <= now_)
      table.state = SeasonState::kClosed;
    for (const auto& [ballot, weight] : table.votes) {
      if (!IsHidden("players", ballot.first)) table.all.Submit(ballot.second, 0);
    }
    const uint64_t cap = table.all.options().cap;
    if (cap == 0) continue;
    for (const Standing& row : Visible(table)) {
      if (row.position > cap) table.all.Remove(row.member);
    }
  }
  std::erase_if(tables_, [&](const auto& named) {
    const std::size_t at = named.first.find('@');
    return named.second.state >= SeasonState::kClosed &&
           std::stoull(named.first.substr(at + 1)) + 1 < series_.at(named.first.substr(0, at)).open;
  });
}

std::vector<Standing> GameModel::Visible(const Table& table) const {
  if (table.state >= SeasonState::kSealed) return table.sealed;
  ModelBoard board = table.all;
  for (const auto& [ballot, weight] : table.votes) {
    if (!IsHidden("players", ballot.first)) board.Submit(ballot.second, weight, {.op = Op::kAdd});
  }
  for (const auto& [space, id] : bans_) {
    if (space == board.options().id_space) board.Remove(id);
  }
  return board.Standings();
}

void GameModel::Compare(const Store& store) const {
  const std::vector<BoardSummary> boards = Must(store.ListBoards());
  DemandBetween(tables_.size(), boards.size(), tables_.size(), "the count of boards");
  for (const BoardSummary& board : boards) {
    const Table& table = tables_.at(board.name);
    Demand(board.season == table.state, board.name + " is in another state");
    Demand(Must(Must(store.OpenBoard(board.name)).Top(kMaxRows)) == Visible(table),
           board.name + " has other rows");
  }
  for (const auto& [name, run] : series_) {
    for (const Season& season : Must(Must(store.OpenSeries(name)).Seasons())) {
      Demand(season.acknowledged == tables_.at(season.board).acknowledged,
             season.board + " is paid up to another row");
    }
  }
  for (const auto& [space, id] : bans_)
    Demand(Must(store.Describe(id, space)).hidden, id + " is not hidden");
}

}  // namespace ladder::test
