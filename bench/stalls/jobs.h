// The long jobs that must not stall the rest of a store. Failures are exceptions.
#pragma once

#include <ladder/ladder.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>

#include "common/redis_connection.h"

namespace ladder::bench {

// What the store's clock reads until a job moves it.
inline constexpr Time kStartTime = std::chrono::sys_days(std::chrono::March / 2 / 2026);

struct JobSetting {
  const Store& store;
  RedisConnection& redis;  // To a server on that store.
  std::atomic<Time>& clock;
  uint64_t size;
};

struct StallJob {
  std::string_view name;
  std::string_view unit;  // What the sizes count.
  uint64_t small;
  uint64_t large;
  // Only `run` is timed. The store is closed and opened again before it.
  void (*prepare)(const JobSetting&);
  void (*run)(const JobSetting&);
  void (*check)(const JobSetting&);
};

std::span<const StallJob> StallJobs();

// Makes a board whose members "player:0", "player:1" and so on have their numbers as scores.
Board LoadPlayers(const Store& store, std::string_view name, uint64_t count);

}  // namespace ladder::bench
