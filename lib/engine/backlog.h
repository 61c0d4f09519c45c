// One generation's journal records, kept in memory for its checkpoint. A checkpoint works from
// these and not from the cache, so it needs no lock and no frozen copy of any entry.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/system_allocator.h"
#include "format/journal_batch.h"
#include "storage/database.h"
#include "tree/node_cache.h"

namespace ladder::detail {

class Backlog {
 public:
  // `encoded` is the same record as the journal holds it.
  void Append(const JournalBatch& record, std::string_view encoded);

  bool empty() const { return chunks_.empty(); }
  std::size_t journal_bytes() const { return journal_bytes_; }
  // About the memory that these changes take while their checkpoint is built.
  std::size_t weight() const;
  bool has_garbage() const { return has_garbage_; }
  const Counters& counters() const { return counters_; }

  // The net effect of the records, with the generation's count nodes and its mark. Many changes of
  // one member make one write, and an entry that came and went makes none. It uses the records up.
  Image TakeImage(std::vector<NodeImage> nodes);

 private:
  using Chunk = std::basic_string<char, std::char_traits<char>, SystemAllocator<char>>;

  std::vector<Chunk> chunks_;
  std::size_t journal_bytes_ = 0;
  std::size_t entry_changes_ = 0;
  std::size_t new_entries_ = 0;
  std::size_t record_changes_ = 0;
  bool has_garbage_ = false;
  Counters counters_;
};

}  // namespace ladder::detail
