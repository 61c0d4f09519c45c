#include "storage/page_writer.h"

#include "format/stored_node.h"

namespace ladder::detail {

PageWriter::PageWriter(Database& database, TableWriter::Threads threads)
    : version_1_(database, Family::kOrder, threads),
      headers_(database, Family::kOrder, threads),
      pages_(database, Family::kOrder, threads) {}

Mutation PageWriter::PutSegment(TreeId tree, std::string_view lower, std::string_view upper,
                                std::span<const Entry> rows, uint64_t old_checksum) {
  if (rows.size() > kMaxSegmentEntries) FailBrokenOrder();
  const std::string page_key = PageKey(PagePart::kPage, tree, upper);
  // A tree of one segment is one value.
  if (rows.empty() || (lower.empty() && upper.empty())) {
    if (old_checksum != 0) pages_.Add({page_key, std::nullopt});
    return PutDelta(tree, {lower, upper}, rows);
  }
  value_.clear();
  PutRows(value_, tree, rows);
  pages_.Add({page_key, value_});
  return PutDelta(tree, {lower, upper, PageChecksum(value_)}, {});
}

Mutation PageWriter::PutDelta(TreeId tree, PageHeader header, std::span<const Entry> delta) {
  header.delta = {};
  key_ = PageKey(PagePart::kHeader, tree, header.upper);
  value_.clear();
  PutPageHeader(value_, header);
  PutRows(value_, tree, delta);
  headers_.Add({key_, value_});
  return {key_, value_};
}

void PageWriter::Delete(TreeId tree, const PageHeader& header) {
  headers_.Add({PageKey(PagePart::kHeader, tree, header.upper), std::nullopt});
  if (header.page_checksum != 0) {
    pages_.Add({PageKey(PagePart::kPage, tree, header.upper), std::nullopt});
  }
}

}  // namespace ladder::detail
