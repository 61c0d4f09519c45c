// A real process is killed in each kind of step. The step must be whole or absent, and every step
// before it whole.
#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <random>

#include "harness/must.h"
#include "harness/scratch_folder.h"
#include "kill/model.h"
#include "kill/run_victim.h"
#include "kill/scenarios.h"
#include "support/environment.h"

namespace ladder::test {
namespace {

using harness::Must;

// One store, killed again and again.
class KilledStore {
 public:
  KilledStore(const Scenario& scenario, uint64_t seed)
      : scenario_(scenario), seed_(seed), dice_(seed), nanoseconds_(scenario.phases) {}

  // Takes two whole cycles, to learn how long each phase lasts.
  void Start() { Kill(2 * scenario_.phases + 1, 0); }

  // Tells whether the kill came before that step's end.
  bool KillIn(uint64_t phase) {
    uint64_t aim = next_;
    while (scenario_.PhaseOf(aim) != phase) ++aim;
    return Kill(aim, 1 + dice_() % (1 + nanoseconds_[phase])) == aim;
  }

 private:
  // Gives the step that was under way, if any.
  std::optional<uint64_t> Kill(uint64_t aim, uint64_t delay) {
    std::optional<uint64_t> under_way;
    for (const std::string& line :
         RunVictim("play", store_, scenario_.name, seed_, next_, aim, delay)) {
      std::istringstream words(line);
      std::string event;
      uint64_t number = 0;
      words >> event >> number;
      under_way = number;
      if (event == "begun") continue;
      under_way.reset();
      if (number > 0) words >> nanoseconds_[scenario_.PhaseOf(number)];
      model_.Apply(scenario_.StepAt(seed_, next_++));
    }
    Examine(under_way.has_value());
    return under_way;
  }

  // It opens a copy, so that the next victim has the recovery to do too.
  void Examine(bool step_was_under_way) {
    const GameStep step = scenario_.StepAt(seed_, step_was_under_way ? next_ : next_ - 1);
    CopyOver(store_, folder_.path() / "copy");
    const Store store = Must(
        Store::Open(folder_.path() / "copy", {.clock = [day = step.day] { return NoonOf(day); }}));
    const Contents found = ReadContents(store);
    std::string problem = FirstDifference(found, model_.contents());
    if (!problem.empty() && step_was_under_way) {
      model_.Apply(step);
      ++next_;
      const std::string with_step = FirstDifference(found, model_.contents());
      problem = with_step.empty() ? "" : "without the step, " + problem + "; with it, " + with_step;
    }
    const std::vector<std::string> damage = Must(Verify(store)).problems;
    if (problem.empty() && !damage.empty()) problem = damage.front();
    if (!problem.empty()) {
      throw std::runtime_error("before step " + std::to_string(next_) + ": " + problem);
    }
  }

  const Scenario& scenario_;
  const uint64_t seed_;
  const harness::ScratchFolder folder_;
  const std::filesystem::path store_ = folder_.path() / "store";
  std::mt19937_64 dice_;
  std::vector<uint64_t> nanoseconds_;  // By phase.
  StepModel model_;
  uint64_t next_ = 0;  // The first step that the store and the model lack.
};

class KilledDuring : public testing::TestWithParam<std::string_view> {};

// Each store has a seed of its own, and is killed at least once within every phase.
TEST_P(KilledDuring, AStepIsWholeOrAbsent) {
  const Scenario& scenario = FindScenario(GetParam());
  const uint64_t first_seed = NumberFromEnvironment("LADDER_CRASH_SEED", 1);
  uint64_t kills = 0;
  for (uint64_t i = 0; i < NumberFromEnvironment("LADDER_KILL_STORES", 2); ++i) {
    SCOPED_TRACE("replay with LADDER_CRASH_SEED=" + std::to_string(first_seed + i));
    KilledStore store(scenario, first_seed + i);
    ASSERT_NO_THROW(store.Start());
    for (uint64_t phase = 0; phase < scenario.phases; ++phase) {
      bool hit = false;
      for (int attempt = 0; !hit; ++attempt, ++kills) {
        ASSERT_LT(attempt, 200) << "no kill lands in phase " << phase;
        ASSERT_NO_THROW(hit = store.KillIn(phase)) << "phase " << phase;
      }
    }
  }
  std::cout << kills << " kills\n";
}

std::vector<std::string_view> ScenarioNames() {
  std::vector<std::string_view> names;
  for (const Scenario& scenario : Scenarios()) names.push_back(scenario.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(, KilledDuring, testing::ValuesIn(ScenarioNames()),
                         [](const auto& tested) { return std::string(tested.param); });

}  // namespace
}  // namespace ladder::test
