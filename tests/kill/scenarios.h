// Endless, seeded sequences of steps. Each repeats one cycle of kinds of step.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kill/step.h"

namespace ladder::test {

struct Scenario {
  // Step 0 creates the boards, and the first cycle starts with step 1.
  GameStep StepAt(uint64_t seed, uint64_t number) const;
  uint64_t PhaseOf(uint64_t number) const { return (number - 1) % phases; }

  std::string_view name;
  uint64_t phases;
  GameStep (*make)(uint64_t cycle, uint64_t phase, std::mt19937_64& dice);
  uint64_t series = 0;
};

std::span<const Scenario> Scenarios();
const Scenario& FindScenario(std::string_view name);

// Every id that a scenario hides, purges or erases.
std::vector<std::string> ModeratedIds();

}  // namespace ladder::test
