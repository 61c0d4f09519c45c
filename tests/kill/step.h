// One atomic step of a game, as data that both a store and the model can take.
#pragma once

#include <ladder/ladder.h>

#include <cstdint>
#include <string>
#include <vector>

namespace ladder::test {

// Every board breaks ties by id, so that scores alone give its order.
inline constexpr const char* kArena = "arena";
inline constexpr const char* kSideBoard = "side";
inline constexpr const char* kLikes = "likes";    // Votes::kPerMember.
inline constexpr const char* kChoice = "choice";  // Votes::kOneChoice.
inline constexpr uint64_t kKeptSeasons = 2;

// A submit to a board, or a vote if it has a voter.
struct GameEdit {
  std::string board;
  std::string member;
  int32_t value = 0;
  std::string voter{};
  bool retract = false;
};

struct GameStep {
  enum class Kind : uint8_t {
    kCreate,  // The four boards, and a daily series for each of `names`.
    kEdit,
    kLoad,             // The edits, into kArena through a Loader.
    kRemovePositions,  // From kArena, `first` to `last`.
    kRemoveScores,     // The same for scores.
    kCheckpoint,
    kHide,  // These four take names[0].
    kUnhide,
    kPurgeVotes,
    kErase,
    kNextDay,  // Rolls over, by asking for the season of names[0].
    kSeal,     // Yesterday's season of names[0].
    kPay,      // The same, up to position `last`.
  };

  Kind kind = Kind::kEdit;
  std::vector<GameEdit> edits{};
  std::vector<std::string> names{};
  int64_t first = 0;
  int64_t last = 0;
  uint64_t day = 1;  // By the store's clock during the step. It is also the open season's number.
};

inline Time NoonOf(uint64_t day) {
  return std::chrono::sys_days(std::chrono::March / 1 / 2026) + std::chrono::days(day) +
         std::chrono::hours(12);
}

// Throws if the store refuses. The caller sets the store's clock first.
void Perform(const Store& store, const GameStep& step);

}  // namespace ladder::test
