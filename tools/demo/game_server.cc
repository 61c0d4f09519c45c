#include "game_server.h"

#include <algorithm>
#include <iomanip>
#include <utility>

namespace demo {
namespace {

void PrintRow(uint64_t rank, const ladder::Standing& row, bool is_me, std::ostream& out) {
  out << (is_me ? "  >" : "   ") << std::setw(5) << rank << "  " << std::left << std::setw(12)
      << row.member << std::right << std::setw(6) << row.score[0].AsInt() << '\n';
}

}  // namespace

GameServer::GameServer(ladder::Store store, ladder::Board points, ladder::Board arenas,
                       ladder::Series cup)
    : store_(std::move(store)),
      points_(std::move(points)),
      arenas_(std::move(arenas)),
      cup_(std::move(cup)) {}

ladder::Result<GameServer> GameServer::Open(const std::filesystem::path& folder) {
  const auto store = ladder::Store::Open(folder);
  if (!store.ok()) return store.status();
  // On this board, a submitted score adds to the player's total.
  const auto points = store->OpenBoard("points", {.op = ladder::Op::kAdd});
  if (!points.ok()) return points.status();
  const auto arenas = store->OpenBoard("arenas", ladder::BoardOptions{});
  if (!arenas.ok()) return arenas.status();
  // With a schedule, such as ladder::Schedule::Weekly("Europe/Berlin"), seasons end by themselves.
  const auto cup = store->OpenSeries("cup", {.board = {.op = ladder::Op::kAdd}, .keep = 3});
  if (!cup.ok()) return cup.status();
  return GameServer(*store, *points, *arenas, *cup);
}

ladder::Status GameServer::RecordMatch(const Match& match) const {
  // A batch is atomic: no reader and no crash sees half a match.
  ladder::Batch batch;
  batch.Submit(points_, match.winner, kPointsForWin);
  batch.Submit(points_, match.loser, kPointsForLoss);
  batch.Submit(cup_, match.winner, 1);
  batch.Submit(arenas_, match.arena, match.number);
  return store_.Write(batch).status();
}

ladder::Result<int64_t> GameServer::LastMatch(const std::string& arena) const {
  const auto number = arenas_.ScoreOf(arena);
  if (!number.ok()) return number.status();
  return number->value_or(0)[0].AsInt();
}

ladder::Status GameServer::ShowLeaderboard(const std::string& player, std::ostream& out) const {
  // One call, so that all parts of the screen agree while other threads write.
  const auto screen = points_.Screen(player, 5, {.above = 2, .below = 2});
  if (!screen.ok()) return screen.status();

  out << "Top of " << screen->total << " players\n";
  for (const ladder::Standing& row : screen->top)
    PrintRow(row.rank, row, row.member == player, out);
  if (!screen->me) {
    out << player << " has not played yet\n";
    return {};
  }
  out << "Around " << player << '\n';
  for (const ladder::Standing& row : screen->around) {
    PrintRow(row.rank, row, row.member == player, out);
  }
  return {};
}

ladder::Status GameServer::ShowFriends(const std::vector<std::string>& friends,
                                       std::ostream& out) const {
  const auto rows = points_.Among(friends);
  if (!rows.ok()) return rows.status();

  out << "Among friends\n";
  for (const ladder::FriendStanding& row : *rows) PrintRow(row.local_rank, row, false, out);
  return {};
}

ladder::Status GameServer::FinishCup(
    const std::function<void(const ladder::PayoutRow&)>& wallet) const {
  const auto seasons = cup_.Seasons();
  if (!seasons.ok()) return seasons.status();
  // The oldest that is not paid: one that a crash interrupted, or else the open one.
  const uint64_t season = std::ranges::find_if(*seasons, [](const ladder::Season& candidate) {
                            return candidate.state != ladder::SeasonState::kPaid;
                          })->number;
  if (ladder::Status closed = cup_.Close(season); !closed.ok()) return closed;
  if (ladder::Status sealed = cup_.Seal(season); !sealed.ok()) return sealed;
  const auto payout = cup_.OpenPayout(
      season, {ladder::Tier::Rank("gold", 3), ladder::Tier::TopPercent("silver", 10)});
  if (!payout.ok()) return payout.status();
  while (true) {
    const auto rows = payout->Next(100);
    if (!rows.ok() || rows->empty()) return rows.status();
    for (const ladder::PayoutRow& row : *rows) {
      if (!row.tier.empty() && !row.anonymous) wallet(row);
    }
    if (ladder::Status done = payout->Acknowledge(rows->back().position); !done.ok()) return done;
  }
}

}  // namespace demo
