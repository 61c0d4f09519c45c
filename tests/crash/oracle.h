// Judges a store against a model.
#pragma once

#include <ladder/ladder.h>

#include <cstdint>
#include <stdexcept>
#include <string>

#include "crash/script.h"

namespace ladder::test {

// A broken promise.
class Violation : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void Demand(bool holds, const std::string& otherwise);
void DemandOk(const Status& status, const std::string& doing);
void DemandBetween(uint64_t least, uint64_t value, uint64_t most, const std::string& what);

// Reads every board by position and by member. A wrong answer is a Violation. A read that fails is
// not: the first such error is returned.
Status CompareReads(const Store& store, const StoreModel& model);
// Ok only if Verify ran and found nothing.
Status VerifyStore(const Store& store);

// While it lives, an abort, a crash or a hang prints how to replay what was running.
class ReplayNote {
 public:
  explicit ReplayNote(const std::string& text);
  ~ReplayNote();
  ReplayNote(const ReplayNote&) = delete;
  ReplayNote& operator=(const ReplayNote&) = delete;
};

}  // namespace ladder::test
