// Sorts more keys and values than fit in memory, through scratch files in the store's folder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "storage/folder.h"
#include "storage/sort_buffer.h"

namespace ladder::detail {

// Add everything, then read it once with Next. Equal keys keep the order in which they were added.
class ExternalSorter {
 public:
  struct Pair {
    std::string_view key;
    std::string_view value;
  };

  ExternalSorter(Folder& folder, std::size_t memory_bytes);
  ~ExternalSorter();
  ExternalSorter(const ExternalSorter&) = delete;
  ExternalSorter& operator=(const ExternalSorter&) = delete;

  void Add(std::string_view key, std::string_view value);
  uint64_t size() const { return size_; }
  // The most memory that it has needed so far.
  std::size_t peak_bytes() const { return runs_.empty() ? buffer_.bytes() : memory_bytes_; }

  // The bytes last until the next call.
  std::optional<Pair> Next();

 private:
  class Run;
  class Merge;

  void Spill();
  void MergeNewest(std::size_t count);
  void StartReading();

  Folder& folder_;
  const std::size_t memory_bytes_;
  uint64_t size_ = 0;
  SortBuffer buffer_;
  std::size_t buffer_next_ = 0;
  bool reading_ = false;
  std::vector<std::unique_ptr<Run>> runs_;  // Oldest first.
  std::unique_ptr<Merge> merge_;
};

}  // namespace ladder::detail
