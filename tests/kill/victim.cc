// The process that the tests kill. A kernel timer sends the SIGKILL, which can hit a step of a few
// microseconds that a signal from another process would miss.
//
//   ladder-kill-victim play FOLDER SCENARIO SEED FIRST_STEP LAST_STEP NANOSECONDS
//     Takes steps, and dies that long after LAST_STEP begins. Prints "begun STEP" before each and
//     "done STEP NANOSECONDS" after it.
//   ladder-kill-victim salvage FOLDER CALLS NANOSECONDS
//     Dies that long after that many progress calls, or else when the salvage is over. Prints
//     "finished" then.
#include <ladder/ladder.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <iostream>

#include "harness/must.h"
#include "harness/process.h"
#include "kill/scenarios.h"

namespace ladder::test {
namespace {

using harness::Must;
using Words = std::vector<std::string>;

void DieIn(int64_t nanoseconds) {
  if (nanoseconds == 0) std::raise(SIGKILL);
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGKILL;
  timer_t timer{};
  const itimerspec when = {.it_value = {nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000}};
  harness::CheckSystemCall(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 &&
                               timer_settime(timer, 0, &when, nullptr) == 0,
                           "setting a timer");
}

void PlayUntilKilled(const Words& words) {
  const Scenario& scenario = FindScenario(words.at(3));
  const uint64_t seed = std::stoull(words.at(4));
  const uint64_t first = std::stoull(words.at(5));
  const uint64_t last = std::stoull(words.at(6));
  std::atomic<Time> clock = NoonOf(scenario.StepAt(seed, first == 0 ? 0 : first - 1).day);
  // The smaller budget brings evictions and checkpoints into the middle of steps.
  const std::size_t budget = std::size_t{seed % 2 == 0 ? 4U : 32U} << 20;
  const Store store = Must(Store::Open(
      words.at(2), {.memory_budget_bytes = budget, .clock = [&] { return clock.load(); }}));
  for (uint64_t number = first;; ++number) {
    const GameStep step = scenario.StepAt(seed, number);
    std::cout << "begun " << number << std::endl;
    if (number == last) DieIn(std::stoll(words.at(7)));
    const auto start = std::chrono::steady_clock::now();
    clock = NoonOf(step.day);
    Perform(store, step);
    const std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - start;
    std::cout << "done " << number << ' ' << taken.count() << std::endl;
  }
}

void SalvageUntilKilled(const Words& words) {
  uint64_t calls = 0;
  const auto count_call = [&, last = std::stoull(words.at(3))](const Progress& /*progress*/) {
    if (calls++ == last) DieIn(std::stoll(words.at(4)));
    return true;
  };
  count_call({});
  Must(Repair(words.at(2), {.salvage = true}, count_call));
  std::cout << "finished" << std::endl;
  DieIn(0);
}

}  // namespace
}  // namespace ladder::test

int main(int argc, char** argv) {
  try {
    const ladder::test::Words words(argv, argv + argc);
    words.at(1) == "play" ? ladder::test::PlayUntilKilled(words)
                          : ladder::test::SalvageUntilKilled(words);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  return EXIT_FAILURE;
}
