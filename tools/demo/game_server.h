// The leaderboard side of a small game server: the example to copy. It uses only the public API.
#pragma once

#include <ladder/ladder.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace demo {

inline constexpr int kPointsForWin = 3;
inline constexpr int kPointsForLoss = 1;

struct Match {
  std::string arena;
  int64_t number = 0;  // Each arena counts its matches from 1.
  std::string winner;
  std::string loser;
};

// Any number of threads may share one. Ladder does the locking.
class GameServer {
 public:
  // Creates the store the first time. After a crash, this is all the recovery there is.
  static ladder::Result<GameServer> Open(const std::filesystem::path& folder);

  // Once this returns ok, the match survives a crash, and the players can be told.
  ladder::Status RecordMatch(const Match& match) const;
  // The number of the arena's last recorded match, or 0.
  ladder::Result<int64_t> LastMatch(const std::string& arena) const;

  // The top five, and the player with their neighbours.
  ladder::Status ShowLeaderboard(const std::string& player, std::ostream& out) const;
  ladder::Status ShowFriends(const std::vector<std::string>& friends, std::ostream& out) const;

  // Ends the cup's season and gives each player's prize to `wallet`. After a crash it goes on where
  // it was, so the wallet may get a key twice, and has to pay it once.
  ladder::Status FinishCup(const std::function<void(const ladder::PayoutRow&)>& wallet) const;

  const ladder::Board& points() const { return points_; }
  ladder::Status Close() const { return store_.Close(); }

 private:
  GameServer(ladder::Store store, ladder::Board points, ladder::Board arenas, ladder::Series cup);

  ladder::Store store_;
  ladder::Board points_;  // Player -> points.
  ladder::Board arenas_;  // Arena -> matches played.
  ladder::Series cup_;    // Player -> wins in this season.
};

}  // namespace demo
