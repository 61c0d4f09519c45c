// A busy game that embeds Ladder and serves its console. It runs until it is interrupted.
#include <ladder/http.h>
#include <ladder/ladder.h>

#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <iostream>
#include <random>
#include <string>
#include <thread>

#include "harness/must.h"

namespace {

using ladder::Batch;
using ladder::harness::Must;
using std::chrono::hours, std::chrono::minutes;

constexpr int kPlayers = 50'000;
constexpr int kLeaguePlayers = 3000;

volatile std::sig_atomic_t interrupted = 0;

std::string PlayerId(int number) { return "p" + std::to_string(100'000 + number); }

std::string Nickname(int number) {
  constexpr std::array kFirst = {"Amber",  "Brisk", "Cobalt", "Dusky", "Ember", "Frost", "Gilded",
                                 "Hollow", "Iron",  "Jade",   "Keen",  "Lunar", "Mossy"};
  constexpr std::array kSecond = {"Otter", "Falcon", "Comet", "Badger", "Lynx",  "Heron",
                                  "Golem", "Viper",  "Moth",  "Walrus", "Sprite"};
  return std::string(kFirst[number % kFirst.size()]) + kSecond[number % kSecond.size()] +
         std::to_string(number % 97);
}

class Game {
 public:
  explicit Game(ladder::Store store) : store_(std::move(store)) {
    CreateBoards();
    for (int first = 0; first < kPlayers; first += 500) Enrol(first, 500);
    PlayPastSeasons();
  }

  void PlayAMoment() {
    Batch batch;
    for (int match = 0; match < 20; ++match) {
      // The keenest players play the most.
      const int player = static_cast<int>(kPlayers * std::pow(Chance(), 4));
      batch.Submit("arena", PlayerId(player), 5 + Below(60));
      batch.Submit("daily", PlayerId(player), Below(100));
      if (player < kLeaguePlayers) batch.Submit("cup", PlayerId(player), Below(30));
    }
    const std::string fan = PlayerId(Below(2000));
    batch.Submit("time-trial", fan, 82'000 + Below(9000) + Below(9000));
    batch.Vote("next-map", fan, std::array{"harbour", "glacier", "foundry", "dunes"}[Below(7) % 4]);
    Must(store_.Write(batch));
  }

 private:
  double Chance() { return std::uniform_real_distribution<>()(dice_); }
  int Below(int end) { return static_cast<int>(Chance() * end); }

  void CreateBoards() {
    ladder::BoardOptions arena;
    arena.columns[0].name = "trophies";
    arena.op = ladder::Op::kAdd;
    ladder::SeriesOptions daily;
    daily.board = arena;
    daily.schedule = ladder::Schedule::Daily();
    ladder::SeriesOptions cup = daily;
    cup.schedule = ladder::Schedule::Weekly();
    for (const char* name : {"bronze", "silver", "gold"})
      cup.board.league.divisions.push_back({name, {5}, {5}});
    arena.split_by = {"country"};
    arena.rollups = {{"guild", 20}};
    arena.keep_history = hours(1);
    arena.mark_every = minutes(1);
    ladder::BoardOptions trial;
    trial.columns = {{"lap", ladder::ColumnType::kTime, ladder::Order::kLowFirst}};
    trial.op = ladder::Op::kBest;
    ladder::BoardOptions poll;
    poll.votes = ladder::Votes::kOneChoice;
    poll.id_space = "maps";
    Must(store_.OpenBoard("arena", arena));
    Must(store_.OpenBoard("time-trial", trial));
    Must(store_.OpenBoard("next-map", poll));
    Must(store_.OpenSeries("daily", daily));
    Must(store_.OpenSeries("cup", cup));
  }

  void Enrol(int first, int count) {
    constexpr std::array kCountries = {"BR", "DE", "IN", "JP", "KR", "NG", "NZ", "US"};
    Batch batch;
    for (int player = first; player < first + count; ++player) {
      const std::string id = PlayerId(player);
      batch.SetProfile(id, Nickname(player));
      if (player < kLeaguePlayers) {
        batch.SetGroup(id, "country", kCountries[player % kCountries.size()]);
        batch.SetGroup(id, "guild", Nickname(player % 60 * 97) + " Guild");
      }
      const double skill = std::gamma_distribution<>(4, 600)(dice_);
      batch.Submit("arena", id, static_cast<int>(skill) + (player < 60 ? 7000 : 0));
    }
    Must(store_.Write(batch));
  }

  // One that is paid, one that is being paid, and one that waits for its seal.
  void PlayPastSeasons() {
    for (uint64_t season = 1; season <= 3; ++season) {
      for (int moment = 0; moment < 100; ++moment) PlayAMoment();
      for (const char* name : {"daily", "cup"}) {
        const ladder::Series series = Must(store_.OpenSeries(name));
        Must(series.Close(season));
        if (season == 3) continue;
        Must(series.Seal(season));
        const ladder::Payout payout =
            Must(series.OpenPayout(season, {ladder::Tier::Rank("gold", 3)}));
        Must(payout.Acknowledge(Must(Must(series.OpenSeason(season)).Size()) / season));
      }
    }
    Must(store_.MarkRanks("arena"));
  }

  const ladder::Store store_;
  std::mt19937 dice_{1};
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) {
    std::cerr << "usage: ladder-console-demo NEW_FOLDER [PORT]\n";
    return 2;
  }
  try {
    const ladder::Store store = Must(ladder::Store::Open(argv[1]));
    Game game(store);
    const ladder::Supervisor supervisor = Must(ladder::Supervisor::Start(store));
    ladder::http::ServerOptions options;
    if (argc == 3) options.port = static_cast<uint16_t>(std::stoul(argv[2]));
    const ladder::http::Server server = Must(ladder::http::Server::Start(supervisor, options));
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
    std::cout << "A game of " << kPlayers << " players is running. Ctrl-C ends it.\n"
              << "The console is at http://127.0.0.1:" << server.port() << '/' << std::endl;
    for (; interrupted == 0; std::this_thread::sleep_for(std::chrono::milliseconds(20)))
      game.PlayAMoment();
  } catch (const std::exception& error) {
    std::cerr << "ladder-console-demo: " << error.what() << '\n';
    return 1;
  }
}
