// Applies journal records to the cache. A commit and a replay go through here alike.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/checkpointer.h"
#include "engine/reader.h"

namespace ladder::detail {

// One record at a time, with a Cache::Pin held from before Prepare until after Apply.
class Applier {
 public:
  // Hears of each record that changes, under the exclusive cache lock.
  using RecordObserver = std::function<void(const RecordChange&)>;

  Applier(Cache& cache, Reader& reader, Checkpointer& checkpointer, RecordObserver observer)
      : cache_(cache),
        reader_(reader),
        checkpointer_(checkpointer),
        observer_(std::move(observer)) {}

  // Reads all that Apply will need. It changes nothing, so it may fail.
  void Prepare(const JournalBatch& record);
  // Does no I/O. If it fails all the same, the cache is abandoned.
  void Apply(const JournalBatch& record, std::string_view encoded);

 private:
  void ApplyTo(CacheContents& all, const JournalBatch& record);

  Cache& cache_;
  Reader& reader_;
  Checkpointer& checkpointer_;
  const RecordObserver observer_;
  std::vector<Route> routes_;
};

}  // namespace ladder::detail
