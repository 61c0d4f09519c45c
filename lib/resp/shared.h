// What the connections of one server have in common. All of it is safe for many threads.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <random>
#include <string>
#include <utility>

#include "ladder/resp.h"
#include "resp/crowd.h"

namespace ladder::resp {

// Clients take a scan's cursor for a number, and a place in a board does not fit in one. So the
// number stands for a place that is kept here, since a pool may go on with another connection.
class Cursors {
 public:
  // Small enough for JavaScript, and unlike the numbers of an earlier run.
  Cursors() : first_((uint64_t{std::random_device()()} << 20) + 1) {}

  uint64_t Keep(std::string place) {
    constexpr std::size_t kMostKept = 16'384;
    const std::lock_guard lock(mutex_);
    if (places_.size() == kMostKept) {
      places_.pop_front();
      ++first_;
    }
    places_.push_back(std::move(place));
    return first_ + places_.size() - 1;
  }

  // Empty for one that is not kept. That scan starts again: it may repeat, but never skip.
  std::string Find(uint64_t cursor) const {
    const std::lock_guard lock(mutex_);
    return cursor - first_ < places_.size() ? places_[cursor - first_] : std::string();
  }

 private:
  mutable std::mutex mutex_;
  uint64_t first_;
  std::deque<std::string> places_;
};

class Clients {
 public:
  struct Labels {
    std::string name;
    std::string library;
    std::string version;
  };

  int64_t Add() {
    const std::lock_guard lock(mutex_);
    labels_[last_id_ + 1];
    return ++last_id_;
  }
  void Remove(int64_t id) {
    const std::lock_guard lock(mutex_);
    labels_.erase(id);
  }
  void Label(int64_t id, std::string Labels::*label, std::string_view text) {
    const std::lock_guard lock(mutex_);
    labels_.at(id).*label = text;
  }
  std::map<int64_t, Labels> All() const {
    const std::lock_guard lock(mutex_);
    return labels_;
  }

 private:
  mutable std::mutex mutex_;
  int64_t last_id_ = 0;
  std::map<int64_t, Labels> labels_;
};

struct Shared {
  const Store store;
  const ServerOptions options;
  uint16_t port = 0;
  const std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  std::atomic<bool> stopping = false;
  Cursors board_cursors{};
  Cursors member_cursors{};
  Clients clients{};
  Crowd crowd{};
};

}  // namespace ladder::resp
