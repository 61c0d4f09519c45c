// A seeded workload that reaches every kind of commit, and a model of what it should leave.
//
// A new kind of step needs a case in Script::Next, Predict and Perform. To aim faults at it, also
// name it in StepsOfEachKind (io_error_test.cc) and kAimedAt (process_test.cc).
#pragma once

#include <ladder/ladder.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "crash/disk_state.h"
#include "engine/tuning.h"
#include "support/model.h"

namespace ladder::test {

// A whole store, by board name. Copies share the boards that they have in common.
using StoreModel = std::map<std::string, std::shared_ptr<const ModelBoard>>;

struct Edit {
  enum class Kind : uint8_t { kSubmit, kRemove, kAnnotate };

  Kind kind = Kind::kSubmit;
  std::string board;
  std::string member;
  Score score;
  SubmitOptions options;
};

struct Step {
  enum class Kind : uint8_t {
    kBatch,  // Creates the boards that it lacks, then commits all its edits at once.
    kQueue,  // The same, but each edit is an asynchronous commit.
    kLoad,
    kDrop,
    kSync,
    kCheckpoint,
  };

  Kind kind = Kind::kBatch;
  std::string board;  // To load or drop.
  std::vector<Edit> edits;
  bool sync = false;  // Whether its success promises that all so far survives a power cut.
};

enum class Syncing : uint8_t { kNever, kSometimes, kAlways };

// Steps depend on the seed alone, so that another process can tell what a killed one was doing.
class Script {
 public:
  Script(uint64_t seed, Syncing syncing) : dice_(seed), syncing_(syncing) {}
  Step Next();

 private:
  std::vector<Edit> Edits(std::size_t count, const std::string& board, bool only_submits);
  Step BulkyStep();

  Dice dice_;
  Syncing syncing_;
};

// Tiny sizes, varied so that checkpoints go both ways and RocksDB changes logs at odd moments.
detail::Tuning TuningFor(uint64_t seed);
// Checkpoints only when a step asks, so that runs differ little.
detail::Tuning SteadyTuning(std::size_t largest_batched_image);

// The model after each commit that the step should make.
std::vector<StoreModel> Predict(StoreModel model, const Step& step);
Status Perform(const Store& store, const Step& step);

}  // namespace ladder::test
