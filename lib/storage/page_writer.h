// Turns segments into the keys of Family::kOrder, in bounded memory.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "format/page.h"
#include "storage/table_writer.h"

namespace ladder::detail {

// Segments come in ascending order, each at most once.
class PageWriter {
 public:
  PageWriter(Database& database, TableWriter::Threads threads);

  // Writes all of a segment, whose page so far, if it has one, has `old_checksum`. Gives the header
  // as stored, which lasts until the next call.
  Mutation PutSegment(TreeId tree, std::string_view lower, std::string_view upper,
                      std::span<const Entry> rows, uint64_t old_checksum = 0);
  // Replaces a segment's delta, and leaves its page.
  Mutation PutDelta(TreeId tree, PageHeader header, std::span<const Entry> delta);
  void Delete(TreeId tree, const PageHeader& header);
  // For the keys of version 1, which have an ascending order of their own.
  void ChangeVersion1Key(const Mutation& mutation) { version_1_.Add(mutation); }

  std::array<TableWriter*, 3> tables() { return {&version_1_, &headers_, &pages_}; }

 private:
  TableWriter version_1_;
  TableWriter headers_;
  TableWriter pages_;
  std::string key_;
  std::string value_;
};

}  // namespace ladder::detail
