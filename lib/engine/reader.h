// Runs queries against the cache, and reads from the disk what they miss.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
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

  Reader(Database& database, SegmentStore& segments, Cache& cache);

  // Everything that it needs is in the cache when it ends.
  template <typename Query>
  std::invoke_result_t<Query, CacheView&> Read(const Query& query) {
    return Run({.allowance = SIZE_MAX}, query,
               []() -> std::invoke_result_t<Query, CacheView&> { throw std::bad_alloc(); });
  }

  // For a caller's read. A full cache takes in only members and segments that are missed twice
  // within a short time. Once the query has brought `allowance` bytes of records into the cache, it
  // asks `instead`.
  template <typename Query, typename Instead>
  std::invoke_result_t<Query, CacheView&> ReadWithin(std::size_t allowance, const Query& query,
                                                     const Instead& instead) {
    return Run({.allowance = allowance, .may_pass = true}, query, instead);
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
  struct Terms {
    std::size_t allowance;
    bool may_pass = false;
  };
  // What a query that has missed keeps from one run to the next.
  struct ColdRead {
    ColdRead(Cache& cache, Terms given) : pin(cache), terms(given) {}

    Cache::Pin pin;
    Terms terms;
    uint64_t epoch = 0;
    bool is_cache_full = false;
    std::pmr::monotonic_buffer_resource memory{kBytesOfASegment};
    Passing passing;
  };
  // Enough to decode most in one allocation.
  static constexpr std::size_t kBytesOfASegment = 32 << 10;

  template <typename Query, typename Instead>
  std::invoke_result_t<Query, CacheView&> Run(Terms terms, const Query& query,
                                              const Instead& instead) {
    std::unique_ptr<ColdRead> cold;
    while (!cold || cold->terms.allowance > 0) {
      std::vector<Miss> misses;
      {
        const CacheLock::Shared shared(cache_.lock());
        CacheView view(cache_.contents(), cold ? StillPassing(*cold) : nullptr);
        auto answer = query(view);
        if (!view.missed()) {
          if (!cold) shared.Tally();
          return answer;
        }
        misses = view.TakeMisses();
        NoteMiss(cold, terms);
      }
      Fetch(std::move(misses), *cold);
    }
    cold.reset();
    return instead();
  }
  // These two require the cache lock.
  const Passing* StillPassing(ColdRead& read) const;
  void NoteMiss(std::unique_ptr<ColdRead>& read, Terms terms);
  // Taking something in evicts something else, under the lock, which costs as much as reading it.
  bool Passes(const Miss& miss, const ColdRead& read);

  // Each has the disk epoch at which the miss was seen, and gives up if that has passed.
  void Fetch(std::vector<Miss> misses, ColdRead& read);
  void FetchNodes(std::span<const Miss> misses, uint64_t epoch);
  void FetchSegment(const Miss& miss, ColdRead& read);
  void FetchMembers(std::span<const Miss> misses, ColdRead& read);
  std::size_t FetchRecords(std::span<const Miss> misses, uint64_t epoch);  // Gives their bytes.
  template <typename Installing>
  void Install(uint64_t epoch, Installing install);

  Database& database_;
  SegmentStore& segments_;
  Cache& cache_;
  std::atomic<uint64_t> cold_reads_ = 0;
  // Hashes of what was missed lately.
  std::vector<std::atomic<uint16_t>> missed_segments_;
  std::vector<std::atomic<uint16_t>> missed_members_;
};

}  // namespace ladder::detail
