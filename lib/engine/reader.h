// Runs queries against the cache, and reads from the disk what they miss.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/cache.h"
#include "engine/cache_view.h"
#include "storage/segment_store.h"

namespace ladder::detail {

// A query is a function of a CacheView that returns a value. The cache lock is never held while
// reading the disk, and the value always comes from one run that missed nothing.
class Reader {
 public:
  using RecordVisitor = std::function<bool(std::string_view key, std::string_view value)>;

  Reader(Database& database, SegmentStore& segments, Cache& cache)
      : database_(database), segments_(segments), cache_(cache) {}

  template <typename Query>
  std::invoke_result_t<Query, CacheView&> Read(const Query& query) {
    return ReadWithin(SIZE_MAX, query,
                      []() -> std::invoke_result_t<Query, CacheView&> { throw std::bad_alloc(); });
  }

  // Once the query has brought `allowance` bytes of records into the cache, it asks `instead`.
  template <typename Query, typename Instead>
  std::invoke_result_t<Query, CacheView&> ReadWithin(std::size_t allowance, const Query& query,
                                                     const Instead& instead) {
    std::optional<Cache::Pin> pin;
    std::vector<Miss> misses;
    uint64_t epoch = 0;
    while (allowance > 0) {
      {
        const CacheLock::Shared shared(cache_.lock());
        CacheView view(cache_.contents());
        auto answer = query(view);
        if (!view.missed()) {
          if (!pin) shared.Tally();
          return answer;
        }
        misses = view.TakeMisses();
        if (!pin) {
          pin.emplace(cache_);
          ++cold_reads_;
        }
        epoch = cache_.disk_epoch();
      }
      Fetch(std::move(misses), epoch, allowance);
    }
    pin.reset();
    return instead();
  }

  // Never touches the disk.
  template <typename Query>
  std::optional<std::invoke_result_t<Query, CacheView&>> TryRead(const Query& query) {
    const CacheLock::Shared shared(cache_.lock());
    CacheView view(cache_.contents());
    auto answer = query(view);
    if (view.missed()) return std::nullopt;
    shared.Tally();
    return answer;
  }

  // Visits the committed records of a range in order, until `visit` returns false. A record that
  // changes meanwhile is seen either before or after its change.
  void ScanRecords(KeyRange range, const RecordVisitor& visit);

  uint64_t hot_reads() const { return cache_.lock().tally(); }
  uint64_t cold_reads() const { return cold_reads_; }

 private:
  // Each takes the disk epoch at which the miss was seen, and gives up if that has passed.
  void Fetch(std::vector<Miss> misses, uint64_t epoch, std::size_t& allowance);
  void FetchNodes(std::span<const Miss> misses, uint64_t epoch);
  void FetchSegment(const Miss& miss, uint64_t epoch);
  void FetchMembers(std::span<const Miss> misses, uint64_t epoch);
  std::size_t FetchRecord(const Miss& miss, uint64_t epoch);  // Gives the size of its value.
  template <typename Installing>
  void Install(uint64_t epoch, Installing install);

  Database& database_;
  SegmentStore& segments_;
  Cache& cache_;
  std::atomic<uint64_t> cold_reads_ = 0;
};

}  // namespace ladder::detail
