// One opening of a store on a simulated disk, from its recovery to its close. It keeps every moment
// at which it could have crashed, with what had been promised by then.
#pragma once

#include <ladder/ladder.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "crash/script.h"
#include "crash/simulated_disk.h"

namespace ladder::test {

struct Moment {
  DiskState disk;
  uint64_t synced = 0;        // The last commit that must survive a power cut,
  uint64_t acknowledged = 0;  // that must survive a killed process,
  uint64_t attempted = 0;     // and that may survive.
};

// What a crash leaves for the next life. By default, no store at all.
struct Remains {
  Moment moment;
  std::vector<StoreModel> history{1};  // By commit number.

  Remains AfterPowerCut(Dice& dice) const;
};

// A broken promise is thrown as a Violation. An error from the store is returned.
class Life {
 public:
  Life(const Remains& remains, const detail::Tuning& tuning,
       std::function<bool(std::string_view)> ignores_sync = {});

  // Checks which commit was recovered.
  Status Open();
  Status Run(const Step& step);
  Status CompareReads() const;
  Status Close();
  // Opens, checks everything, runs the steps and closes, all without an error.
  void Live(Script script, std::size_t steps, bool verify_first = true);

  SimulatedDisk& disk() { return disk_; }
  const Store& store() const { return *store_; }

  // After Close: one moment before each change to the disk, and one at the end.
  std::size_t moments() const { return moments_.size(); }
  Remains KilledAt(std::size_t moment) const { return {moments_.at(moment), history_}; }
  // Between steps.
  Remains KilledNow() const { return {MomentOf(disk_.state()), history_}; }

 private:
  Moment MomentOf(const DiskState& disk) const {
    return {disk, synced_, acknowledged_, attempted_};
  }

  detail::Tuning tuning_;
  std::vector<StoreModel> history_;
  std::atomic<uint64_t> synced_;
  std::atomic<uint64_t> acknowledged_;
  std::atomic<uint64_t> attempted_;
  std::vector<Moment> moments_;  // Guarded by the disk's lock while the store is open.
  SimulatedDisk disk_;
  std::optional<Store> store_;
};

// Lives through the remains, and gives what a crash at some moment of that life leaves. On a
// Violation it saves the store that it started from, and adds where.
Remains RecoverAndCrash(const Remains& remains, uint64_t seed, std::size_t steps);

}  // namespace ladder::test
