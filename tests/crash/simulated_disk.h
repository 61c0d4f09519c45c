// A RocksDB file system in memory that knows what has been synced, and that fails on request.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "crash/disk_state.h"
#include "support/stores.h"

namespace rocksdb {
class Env;
}

namespace ladder::test {

struct Device;

enum class Fault : uint8_t {
  kOneError,  // One call of any kind fails.
  kDeadDisk,  // That call and all later ones fail.
  kFullDisk,  // From that call on, those that need space fail.
};

// What a disk does besides storing bytes. The functions are called with the disk locked.
struct DiskHooks {
  // Before each call that changes the state.
  std::function<void(const DiskState&)> before_change{};
  // Whether a sync of this file (or of the folder, ".") only pretends.
  std::function<bool(std::string_view name)> ignores_sync{};
};

// It must outlive the store that uses it.
class SimulatedDisk {
 public:
  SimulatedDisk(DiskState state, DiskHooks hooks);
  ~SimulatedDisk();
  SimulatedDisk(const SimulatedDisk&) = delete;
  SimulatedDisk& operator=(const SimulatedDisk&) = delete;

  // A real folder, for the store's lock. It stays empty.
  std::filesystem::path folder() const { return scratch_ / "store"; }
  rocksdb::Env* env() const { return env_.get(); }
  DiskState state() const;

  // Lets this many calls that the fault could strike succeed first.
  void FailAfter(uint64_t calls, Fault fault);
  void Heal();
  // The first call that failed, such as "sync 000004.log". Empty if none has.
  std::string failed_call() const;

 private:
  ScratchFolder scratch_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<rocksdb::Env> env_;
};

}  // namespace ladder::test
