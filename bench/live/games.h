// The same two games on Ladder, and on Valkey as people build them there.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace ladder::bench {

inline constexpr uint32_t kCohortSize = 30;

struct Play {
  uint64_t player = 0;
  int64_t points = 0;
};

inline std::string PlayerId(uint64_t player) {
  return "player:" + std::to_string(10'000'000 + player);
}
inline std::string CountryOf(uint64_t player) { return "c" + std::to_string(player % 199); }
inline std::string GuildOf(uint64_t player) { return "g" + std::to_string(player / 50); }

// Each call is one batch, or one pipeline. An answer is a hash of rows and their scores, in order.
class Game {
 public:
  Game() = default;
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  virtual ~Game() = default;

  virtual void Register(std::span<const Play> players) = 0;
  // Each feeds a global, a country and a guild board.
  virtual void SubmitToGroups(std::span<const Play> plays) = 0;
  // The player's positions on the three.
  virtual uint64_t GroupAnswer(uint64_t player) = 0;
  virtual void JoinLeague(std::span<const Play> plays) = 0;
  // Submits them all, and then reads the cohort of each.
  virtual uint64_t PlayLeague(std::span<const Play> plays) = 0;
};

std::unique_ptr<Game> GameOnLadder(const std::filesystem::path& folder);
// Null if neither Valkey nor Redis is installed.
std::unique_ptr<Game> GameOnValkey(const std::filesystem::path& folder);

}  // namespace ladder::bench
