// Many small boards behind one interface. Failures are exceptions.
#pragma once

#include <ladder/ladder.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

namespace ladder::bench {

inline constexpr uint64_t kLeagueSize = 50;
inline constexpr std::size_t kLeagueBudgetBytes = std::size_t{256} << 20;

// Each call is one commit that survives a killed process. Player p is in league p / kLeagueSize.
class Leagues {
 public:
  virtual ~Leagues() = default;

  // With all its players, whose scores are 0, 1, 2 and so on.
  virtual void Create(uint64_t league) = 0;
  virtual void Add(uint64_t player, int64_t points) = 0;
  virtual int64_t SumOfTopTen(uint64_t league) = 0;
  // By its id alone, on whichever boards it is.
  virtual void SetHidden(uint64_t player, bool hidden) = 0;
};

std::unique_ptr<Leagues> OpenLadderLeagues(const std::filesystem::path& folder);
// One table, with indexes by league and score and by player.
std::unique_ptr<Leagues> OpenSqliteLeagues(const std::filesystem::path& folder);

inline std::string PlayerName(uint64_t player) { return "player:" + std::to_string(player); }

}  // namespace ladder::bench
