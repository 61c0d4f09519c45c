// What the connections of one server have in common. All of it is safe for many threads.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "ladder/resp.h"
#include "resp/scheduling.h"
#include "service/redis_keys.h"
#include "supervisor/core.h"

namespace ladder::resp {

// Clients take a scan's cursor for a number, and a place in a board does not fit in one. So the
// number stands for a place that is kept here, since a pool may go on with another connection.
class Cursors {
 public:
  // Small enough for JavaScript, and unlike the numbers of an earlier run.
  Cursors() : next_((uint64_t{std::random_device()()} << 20) + 1) {}

  // `from` is the cursor that led here. A client may send that again, but not the one before it.
  uint64_t Keep(std::string place, uint64_t from) {
    constexpr std::size_t kMostKept = 16'384;
    const detail::MutexLock lock(mutex_);
    if (const auto last = places_.find(from); last != places_.end()) {
      places_.erase(last->second.from);
    }
    if (places_.size() == kMostKept) places_.erase(places_.begin());
    places_[next_] = {std::move(place), from};
    return next_++;
  }

  // Empty for one that is not kept. That scan starts again: it may repeat, but never skip.
  std::string Find(uint64_t cursor) const {
    const detail::MutexLock lock(mutex_);
    const auto found = places_.find(cursor);
    return found != places_.end() ? found->second.place : std::string();
  }

 private:
  struct Kept {
    std::string place;
    uint64_t from = 0;
  };

  mutable detail::Mutex mutex_{detail::LockRank::kFront};
  uint64_t next_ LADDER_GUARDED_BY(mutex_);
  std::map<uint64_t, Kept> places_ LADDER_GUARDED_BY(mutex_);
};

class Clients {
 public:
  struct Labels {
    std::string name;
    std::string library;
    std::string version;
    std::string database = "0";
    std::string user = "default";
  };

  int64_t Add() {
    const detail::MutexLock lock(mutex_);
    labels_[last_id_ + 1];
    return ++last_id_;
  }
  void Remove(int64_t id) {
    const detail::MutexLock lock(mutex_);
    labels_.erase(id);
  }
  void Label(int64_t id, std::string Labels::*label, std::string_view text) {
    const detail::MutexLock lock(mutex_);
    labels_.at(id).*label = text;
  }
  std::map<int64_t, Labels> All() const {
    const detail::MutexLock lock(mutex_);
    return labels_;
  }

 private:
  mutable detail::Mutex mutex_{detail::LockRank::kFront};
  int64_t last_id_ LADDER_GUARDED_BY(mutex_) = 0;
  std::map<int64_t, Labels> labels_ LADDER_GUARDED_BY(mutex_);
};

// Scripts by their SHA-1. A client sends a script again when the server lacks it.
class ScriptCache {
 public:
  using Source = std::shared_ptr<const std::string>;

  void Add(const std::string& sha, std::string_view source) {
    constexpr std::size_t kMostBytes = 64 << 20;
    constexpr std::size_t kBytesOfAnEntry = 256;
    const detail::MutexLock lock(mutex_);
    if (sources_.contains(sha)) return;
    if (bytes_ > kMostBytes) ClearLocked();
    sources_.emplace(sha, std::make_shared<const std::string>(source));
    bytes_ += source.size() + kBytesOfAnEntry;
  }
  Source Find(const std::string& sha) const {
    const detail::MutexLock lock(mutex_);
    const auto found = sources_.find(sha);
    return found != sources_.end() ? found->second : nullptr;
  }
  void Clear() {
    const detail::MutexLock lock(mutex_);
    ClearLocked();
  }

 private:
  void ClearLocked() LADDER_REQUIRES(mutex_) {
    sources_.clear();
    bytes_ = 0;
  }

  mutable detail::Mutex mutex_{detail::LockRank::kLeaf};
  std::map<std::string, Source> sources_ LADDER_GUARDED_BY(mutex_);
  std::size_t bytes_ LADDER_GUARDED_BY(mutex_) = 0;
};

struct Shared {
  const std::shared_ptr<supervisor::Core> core;
  const ServerOptions options;
  const std::vector<supervisor::RequestTimes*> times;  // In the order of AllCommands.
  const Store& store = core->store;
  uint16_t port = 0;
  const std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  std::atomic<bool> stopping = false;
  // Starts the names of the boards that this server's STORE commands are loading.
  const std::string staging_prefix = "ladder:draft:" + std::to_string(std::random_device()()) + ':';
  Cursors board_cursors{};
  Cursors member_cursors{};
  Clients clients{};
  BusyConnections busy_connections{};
  const service::SortedSets sorted_sets{options.key_spaces};
  ScriptCache scripts{};
};

}  // namespace ladder::resp
