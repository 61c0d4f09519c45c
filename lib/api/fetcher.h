// Runs in the background the reads that a non-blocking view could not answer from memory.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/worker.h"

namespace ladder::detail {

class Fetcher {
 public:
  explicit Fetcher(Logger& logger) : worker_("ladder-fetch", logger) {}

  // If this board's last fetch failed, throws that instead, once. Otherwise a caller would be told
  // to ask again for ever.
  void Fetch(uint64_t board, Worker::Task read) {
    // Past this, a fetch is dropped. The read that wanted it will ask again.
    constexpr std::size_t kMostWaiting = 1024;
    const MutexLock lock(mutex_);
    if (const auto failure = failures_.extract(board)) throw Error(failure.mapped());
    worker_.Post([this, board, read = std::move(read)] { Remember(board, Guard(read)); },
                 kMostWaiting);
  }

  void Stop() { worker_.Stop(); }

 private:
  // The caller meets any other failure by itself, once what it needs is in memory.
  void Remember(uint64_t board, Status status) {
    if (status.code() != Code::kIoError && status.code() != Code::kDamaged) return;
    const MutexLock lock(mutex_);
    failures_[board] = std::move(status);
  }

  Mutex mutex_{LockRank::kQueue};
  std::map<uint64_t, Status> failures_ LADDER_GUARDED_BY(mutex_);
  Worker worker_;
};

}  // namespace ladder::detail
