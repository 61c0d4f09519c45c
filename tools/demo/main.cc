// Runs the game server in a child process, kills it while its threads are writing, opens the store
// again, and checks it against the matches that the server had acknowledged. Then it ends the
// season and pays it out.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <latch>
#include <map>
#include <random>
#include <thread>

#include "check.h"
#include "game_server.h"
#include "live_game.h"

namespace demo {
namespace {

constexpr int kArenas = 4;  // One thread each.
constexpr int kPlayers = 1000;
constexpr int kMatchesBeforeShowing = 5000;  // In each arena.
constexpr const char* kMe = "player-42";

// What the server tells the outside world, through a pipe.
struct Message {
  enum class Kind { kMatchRecorded, kScreenShown } kind = Kind::kMatchRecorded;
  int arena = 0;
  int64_t match = 0;
};

using MatchCounts = std::array<int64_t, kArenas>;

std::string ArenaName(int arena) { return "arena-" + std::to_string(arena); }

// The same arguments always give the same match, so that the audit can play them all again.
Match PlayMatch(int arena, int64_t number) {
  std::seed_seq seed = {int64_t{arena}, number};
  std::minstd_rand random(seed);
  const auto winner = random() % kPlayers;
  const auto loser = (winner + 1 + random() % (kPlayers - 1)) % kPlayers;
  return {ArenaName(arena), number, "player-" + std::to_string(winner),
          "player-" + std::to_string(loser)};
}

void Send(int pipe, const Message& message) {
  if (write(pipe, &message, sizeof(message)) != sizeof(message)) Fail("nobody is listening");
}

[[noreturn]] void ServeUntilKilled(const std::filesystem::path& folder, int pipe) {
  const GameServer server = Checked(GameServer::Open(folder));
  std::latch under_way(kArenas);
  std::array<std::thread, kArenas> threads;
  for (int arena = 0; arena < kArenas; ++arena) {
    threads[arena] = std::thread([&, arena] {
      const int64_t last = Checked(server.LastMatch(ArenaName(arena)));
      for (int64_t number = last + 1;; ++number) {
        Check(server.RecordMatch(PlayMatch(arena, number)));
        Send(pipe, {.arena = arena, .match = number});
        if (number == last + kMatchesBeforeShowing) under_way.count_down();
      }
    });
  }

  under_way.wait();
  Check(server.ShowLeaderboard(kMe, std::cout));
  Check(server.ShowFriends({kMe, "player-7", "player-365", "player-999"}, std::cout));
  std::cout.flush();
  Send(pipe, {.kind = Message::Kind::kScreenShown});
  for (;;) pause();
}

// Returns the last match that each arena acknowledged.
MatchCounts RunServerAndKillIt(const std::filesystem::path& folder) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) Fail("cannot make a pipe");
  const auto [from_server, to_parent] = ends;
  const pid_t server = fork();
  if (server < 0) Fail("cannot start the server");
  if (server == 0) {
    close(from_server);
    ServeUntilKilled(folder, to_parent);
  }
  close(to_parent);

  MatchCounts acknowledged{};
  for (Message message; read(from_server, &message, sizeof(message)) == sizeof(message);) {
    if (message.kind == Message::Kind::kScreenShown) {
      kill(server, SIGKILL);
    } else {
      acknowledged.at(message.arena) = message.match;
    }
  }
  close(from_server);
  int status = 0;
  waitpid(server, &status, 0);
  if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL) Fail("the server stopped by itself");
  return acknowledged;
}

// The store may be a match ahead of an arena's last word, but never behind, and never between two.
void Audit(const GameServer& server, const MatchCounts& acknowledged) {
  std::map<std::string, int64_t> points;
  for (int arena = 0; arena < kArenas; ++arena) {
    const int64_t stored = Checked(server.LastMatch(ArenaName(arena)));
    std::cout << ArenaName(arena) << ": " << acknowledged[arena] << " matches acknowledged, "
              << stored << " in the store\n";
    if (stored < acknowledged[arena]) Fail("acknowledged matches were lost");
    for (int64_t number = 1; number <= stored; ++number) {
      const Match match = PlayMatch(arena, number);
      points[match.winner] += kPointsForWin;
      points[match.loser] += kPointsForLoss;
    }
  }

  for (const auto& [player, total] : points) {
    const auto is_better = [mine = total](const auto& other) { return other.second > mine; };
    const uint64_t rank = 1 + std::ranges::count_if(points, is_better);
    const std::optional<ladder::Standing> found = Checked(server.points().Find(player));
    if (!found || found->score != total || found->rank != rank) Fail(player + " does not add up");
  }
  std::cout << "Nothing acknowledged was lost: the points and ranks of all " << points.size()
            << " players equal a recount.\n";
}

void PayPrizes(const GameServer& server) {
  std::map<std::string, int> prizes;
  Check(server.FinishCup([&](const ladder::PayoutRow& row) {
    ++prizes[row.tier];
    if (row.tier != "gold") return;
    std::cout << "gold for " << row.member << ", rank " << row.rank << " with "
              << row.score[0].AsInt() << " wins (key " << row.key << ")\n";
  }));
  std::cout << "Paid " << prizes["gold"] << " gold and " << prizes["silver"]
            << " silver. The next season is open.\n";
}

void Run(const std::filesystem::path& folder) {
  std::cout << "== " << kArenas << " threads record matches in " << folder.string() << std::endl;
  const MatchCounts acknowledged = RunServerAndKillIt(folder);

  std::cout << "\n== The server was killed with SIGKILL as they wrote. Opening the store again\n";
  const GameServer server = Checked(GameServer::Open(folder));
  Check(server.ShowLeaderboard(kMe, std::cout));
  std::cout << '\n';
  Audit(server, acknowledged);
  std::cout << "\n== The season ends, is sealed, and is paid out\n";
  PayPrizes(server);
  Check(server.Close());

  std::cout << "\n== Ten days of a live game, in a scratch store\n";
  std::string live = std::filesystem::temp_directory_path() / "ladder-demo-XXXXXX";
  if (mkdtemp(live.data()) == nullptr) Fail("cannot make a folder like " + live);
  PlayLiveGame(live, std::cout);
  std::filesystem::remove_all(live);
}

}  // namespace
}  // namespace demo

int main(int argc, char** argv) {
  if (argc != 2 || argv[1][0] == '-') demo::Fail("usage: ladder-demo FOLDER");
  demo::Run(argv[1]);
}
