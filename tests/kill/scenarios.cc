#include "kill/scenarios.h"

#include <array>
#include <stdexcept>

namespace ladder::test {
namespace {

using Dice = std::mt19937_64;
using Kind = GameStep::Kind;

constexpr uint64_t kSeries = 60;
constexpr uint64_t kPlayers = 12;
constexpr uint64_t kSongs = 40;
constexpr const char* kBusyVoter = "bot";

int32_t Roll(Dice& dice, uint64_t sides) { return static_cast<int32_t>(dice() % sides); }
std::string Named(const char* prefix, uint64_t number) { return prefix + std::to_string(number); }

GameStep Seasons(uint64_t cycle, uint64_t phase, Dice& dice) {
  GameStep step{.names = {Named("daily", cycle % kSeries)}, .day = cycle + (phase == 0 ? 1 : 2)};
  if (phase == 0) {
    for (uint64_t i = 0; i < kSeries * kPlayers; ++i) {
      const std::string season = Named("daily", i / kPlayers) + Named("@", step.day);
      step.edits.push_back({season, Named("player", i % kPlayers), Roll(dice, 9)});
    }
  }
  step.kind = std::array{Kind::kEdit, Kind::kNextDay, Kind::kSeal, Kind::kPay, Kind::kPay}[phase];
  step.last = phase == 3 ? kPlayers / 2 : kPlayers;
  return step;
}

// Scores and votes of the players, after a vote for each song by a voter who is never moderated.
GameStep Play(Dice& dice) {
  GameStep step;
  for (uint64_t song = 0; song < kSongs; ++song) {
    step.edits.push_back({kLikes, Named("song", song), 1, "critic"});
    step.edits.push_back({kChoice, Named("song", song), 1, Named("fan", song)});
  }
  for (int i = 0; i < 100; ++i) {
    const std::string player = Named("player", Roll(dice, kPlayers));
    step.edits.push_back({i % 2 == 0 ? kArena : kSideBoard, player, Roll(dice, 9)});
    step.edits.push_back({i % 2 == 0 ? kLikes : kChoice, Named("song", Roll(dice, kSongs)),
                          1 + Roll(dice, 5), player, Roll(dice, 4) == 0});
  }
  return step;
}

GameStep Voting(uint64_t /*cycle*/, uint64_t phase, Dice& dice) {
  if (phase < 2) return Play(dice);
  return {.kind = Kind::kPurgeVotes, .names = {Named("player", Roll(dice, kPlayers))}};
}

// Two players are hidden in each cycle, and play on. One is unhidden and the other erased.
GameStep Bans(uint64_t cycle, uint64_t phase, Dice& dice) {
  constexpr std::array kKinds = {Kind::kEdit, Kind::kHide,   Kind::kHide,
                                 Kind::kEdit, Kind::kUnhide, Kind::kErase};
  if (kKinds[phase] == Kind::kEdit) return Play(dice);
  return {.kind = kKinds[phase], .names = {Named("player", (cycle + phase % 3) % kPlayers)}};
}

GameStep BansOfABusyVoter(uint64_t /*cycle*/, uint64_t phase, Dice& dice) {
  constexpr std::array kKinds = {Kind::kEdit,       Kind::kHide, Kind::kUnhide,
                                 Kind::kPurgeVotes, Kind::kEdit, Kind::kErase};
  GameStep step{.kind = kKinds[phase], .names = {kBusyVoter}};
  for (uint64_t song = 0; song < 10'000 && step.kind == Kind::kEdit; ++song) {
    step.edits.push_back({kLikes, Named("song", song), 1 + Roll(dice, 5), kBusyVoter});
  }
  return step;
}

// The first removal is past one commit's limit, and the second within it.
GameStep WideRemovals(uint64_t /*cycle*/, uint64_t phase, Dice& dice) {
  constexpr int64_t kWide = kMaxCommitOperations + 1;
  if (phase == 1) return {.kind = Kind::kRemovePositions, .first = 501, .last = 500 + kWide};
  if (phase == 2) return {.kind = Kind::kRemoveScores, .first = 0, .last = 60};
  GameStep step{.kind = Kind::kLoad};
  for (int64_t i = 0; i < kWide + 15'000; ++i) {
    step.edits.push_back({kArena, Named("m", i), Roll(dice, 1000)});
  }
  return step;
}

// More members than a segment holds arrive within a few scores. Later a stretch of scores goes.
GameStep Splits(uint64_t /*cycle*/, uint64_t phase, Dice& dice) {
  const int32_t low = Roll(dice, 100);
  if (phase == 2) return {.kind = Kind::kCheckpoint};
  if (phase == 3) return {.kind = Kind::kRemoveScores, .first = low, .last = low + 8};
  GameStep step;
  for (int i = 0; i < 800; ++i) {
    step.edits.push_back({kArena, Named("m", Roll(dice, 50'000)), low + Roll(dice, 4)});
  }
  return step;
}

// Small checkpoints, which go through RocksDB's log. The hard case for salvage is a log that holds
// several of them when a table already holds a part of the last.
GameStep Checkpoints(uint64_t cycle, uint64_t phase, Dice& dice) {
  if (cycle == 0 && phase == 0) {
    GameStep load{.kind = Kind::kLoad};
    for (int i = 0; i < 5000; ++i) load.edits.push_back({kArena, Named("m", i), Roll(dice, 1000)});
    return load;
  }
  if (phase % 2 == 1) return {.kind = Kind::kCheckpoint};
  GameStep step{.edits = {{kArena, Named("m", Roll(dice, 50'000)), Roll(dice, 1000)}}};
  for (int i = 0; i < 200; ++i) step.edits.push_back({kSideBoard, Named("m", i), Roll(dice, 9)});
  return step;
}

constexpr auto kScenarios = std::to_array<Scenario>({
    {"Seasons", 5, Seasons, kSeries},
    {"Votes", 3, Voting},
    {"Bans", 6, Bans},
    {"BansOfABusyVoter", 6, BansOfABusyVoter},
    {"WideRemovals", 3, WideRemovals},
    {"Splits", 4, Splits},
    {"Checkpoints", 2, Checkpoints},
});

}  // namespace

GameStep Scenario::StepAt(uint64_t seed, uint64_t number) const {
  if (number == 0) {
    GameStep create{.kind = Kind::kCreate};
    for (uint64_t i = 0; i < series; ++i) create.names.push_back(Named("daily", i));
    return create;
  }
  std::seed_seq seeds = {seed, number};
  Dice dice(seeds);
  return make((number - 1) / phases, PhaseOf(number), dice);
}

std::span<const Scenario> Scenarios() { return kScenarios; }

const Scenario& FindScenario(std::string_view name) {
  for (const Scenario& scenario : kScenarios) {
    if (scenario.name == name) return scenario;
  }
  throw std::invalid_argument("there is no scenario " + std::string(name));
}

std::vector<std::string> ModeratedIds() {
  std::vector<std::string> ids = {kBusyVoter};
  for (uint64_t i = 0; i < kPlayers; ++i) ids.push_back(Named("player", i));
  return ids;
}

}  // namespace ladder::test
