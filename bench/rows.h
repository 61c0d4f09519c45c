// The things that are measured. To add one, write its function in rows.cc, list it in AllRows, and
// name it in a suite in plan.cc.
#pragma once

#include <span>
#include <string_view>

#include "rig.h"

namespace ladder::bench {

// A timed step returns at least "operations" and "seconds".
using Step = Figures (*)(Rig&);

// What must have happened to the board before a row. Each includes those before it.
enum class Needs { kNothing, kLoad, kChurn, kWarmCache };

struct Row {
  std::string_view name;
  Step measure = nullptr;
  Needs needs = Needs::kWarmCache;
  // If set, this runs first. Then the contender is killed, and `measure` runs in a new process.
  Step hand_over = nullptr;
  int samples = 1;  // At most, and while the row's time lasts. The median is reported.
};

// In the order that a job runs them.
std::span<const Row> AllRows();
const Row& FindRow(std::string_view name);

// Runs the step and adds what it cost: time, CPU and I/O for each operation, then memory and disk.
Figures Measure(Step step, Rig& rig);

}  // namespace ladder::bench
