// SegmentStore's two ways to read: a segment of the latest state, and a scan of a snapshot.
#include <utility>

#include "format/stored_node.h"
#include "storage/segment_store.h"

namespace ladder::detail {

KeyRange SegmentStore::Version1Keys(TreeId tree, const KeyRange& sort_keys) {
  return {TreeKey(tree, sort_keys.begin),
          sort_keys.end.empty() ? PrefixRange(TreeKey(tree)).end : TreeKey(tree, sort_keys.end)};
}

Rows SegmentStore::ReadVersion1Rows(TreeId tree, Scanner& scan, std::size_t most,
                                    std::pmr::memory_resource& memory) {
  const std::size_t prefix_bytes = TreeKey(tree).size();
  Rows rows(&memory);
  for (; scan.Valid() && rows.size() < most; scan.Next()) {
    const std::string_view sort_key = scan.key().substr(prefix_bytes);
    rows.push_back(KeepRow(DecodeOrderEntry(tree, sort_key, scan.value()), memory));
  }
  return rows;
}

bool SegmentStore::Consume(TreeId tree, Rows& rows, std::string_view upper, KeyRange& unread) {
  const bool reaches_end = upper.empty() || (!unread.end.empty() && upper >= unread.end);
  if (reaches_end && upper != unread.end) rows.resize(RowsBefore(tree, rows, unread.end));
  const auto early = static_cast<std::ptrdiff_t>(RowsBefore(tree, rows, unread.begin));
  rows.erase(rows.begin(), rows.begin() + early);
  unread.begin = upper;
  return !reaches_end;
}

// Only a segment that was merged since the last checkpoint takes more than one round.
Rows SegmentStore::Read(TreeId tree, const KeyRange& sort_keys, std::pmr::memory_resource& memory) {
  Rows all(&memory);
  KeyRange unread = sort_keys;
  for (bool more = true; more;) {
    const bool converting = database_.is_converting();
    std::string upper;
    std::optional<Rows> rows = ReadPaged(tree, unread, upper, memory);
    if (!rows) {
      if (!converting) break;
      Scanner scan(database_, family(), Version1Keys(tree, unread));
      rows = ReadVersion1Rows(tree, scan, SIZE_MAX, memory);
      // The conversion may have just taken those keys away.
      if (headers_.ReadOne(tree, PageKeyAfter(PagePart::kHeader, tree, unread.begin))) continue;
    }
    more = Consume(tree, *rows, upper, unread);
    if (all.empty()) {
      all = std::move(*rows);
    } else {
      all.insert(all.end(), rows->begin(), rows->end());
    }
  }
  return all;
}

// Nullopt past the tree's last header.
std::optional<Rows> SegmentStore::ReadPaged(TreeId tree, const KeyRange& unread, std::string& upper,
                                            std::pmr::memory_resource& memory) {
  const std::string key = PageKeyAfter(PagePart::kHeader, tree, unread.begin);
  // A checkpoint can come between a header and its page. The disk's header then differs next time,
  // though perhaps only in its range.
  uint64_t failed_checksum = 0;
  std::optional<std::string> failed_upper;
  bool from_disk = false;
  for (HeaderCache::Run run =
           headers_.Find(tree, key, PageKey(PagePart::kHeader, tree, unread.end));
       run; run = headers_.ReadOne(tree, key)) {
    const PageHeader header = run->Header(run->LowerBound(key));
    if (header.lower > unread.begin ||
        (header.page_checksum == failed_checksum && header.upper == failed_upper))
      FailBrokenOrder();
    std::optional<std::string> page;
    if (header.page_checksum != 0) {
      page = database_.Get(family(), PageKey(PagePart::kPage, tree, header.upper));
    }
    if (auto rows = RowsOfSegment(tree, header, page ? *page : std::string_view(), memory)) {
      upper = header.upper;
      return rows;
    }
    if (std::exchange(from_disk, true)) {
      failed_checksum = header.page_checksum;
      failed_upper = header.upper;
    }
  }
  return std::nullopt;
}

SegmentStore::Scan::Scan(const Snapshot& snapshot, TreeId tree, KeyRange sort_keys, bool is_short)
    : snapshot_(snapshot),
      tree_(tree),
      bulk_(!is_short),
      unread_(std::move(sort_keys)),
      headers_(snapshot.Scan(family(),
                             {PageKeyAfter(PagePart::kHeader, tree, unread_.begin),
                              PageKeysOf(PagePart::kHeader, tree).end},
                             bulk_)) {
  Refill();
}

std::string_view SegmentStore::Scan::sort_key() const {
  return sort_key_ = std::string_view(SortKey(tree_, entry().id, entry().value));
}

void SegmentStore::Scan::Refill() {
  while (rest_.empty() && !done_) {
    rows_ = Rows(&memory_);
    memory_.release();
    if (headers_.Valid()) {
      rows_ = ReadSegment();
    } else {
      if (!version_1_)
        version_1_ = snapshot_.NewScan(family(), Version1Keys(tree_, unread_), bulk_);
      rows_ = ReadVersion1Rows(tree_, *version_1_, kMaxSegmentEntries, memory_);
      for (const Entry& row : rows_) {
        stored_bytes_ +=
            tree_.score_bytes() + (tree_.has_tie_word() ? kWordBytes : 0) + row.id.size();
      }
      done_ = !version_1_->Valid();
    }
    rest_ = rows_;
  }
}

Rows SegmentStore::Scan::ReadSegment() {
  const PageHeader header = DecodePageHeader(headers_.key(), headers_.value());
  const bool is_first = stored_bytes_ == 0;
  if (is_first ? header.lower > unread_.begin : header.lower != unread_.begin) FailBrokenOrder();
  const std::string_view page = header.page_checksum != 0 ? ReadPage(header) : std::string_view();
  std::optional<Rows> rows = RowsOfSegment(tree_, header, page, memory_);
  if (!rows) FailBrokenOrder();
  stored_bytes_ += headers_.key().size() + headers_.value().size() + page.size();

  const SortBuffer& unwritten = snapshot_.unwritten(family());
  if (!unwritten.empty()) {
    const KeyRange keys = Version1Keys(tree_, {unread_.begin, std::string(header.upper)});
    const std::size_t prefix_bytes = TreeKey(tree_).size();
    Rows changes(&memory_);
    for (std::size_t i = unwritten.LowerBound(keys.begin), end = unwritten.LowerBound(keys.end);
         i < end; ++i) {
      changes.push_back(
          RowOfChange(tree_, unwritten[i].key.substr(prefix_bytes), unwritten[i].value));
    }
    rows = MergeRows(tree_, *rows, changes, Removals::kApply, memory_);
  }
  done_ = !Consume(tree_, *rows, header.upper, unread_);
  if (!done_) headers_.Next();
  return std::move(*rows);
}

std::string_view SegmentStore::Scan::ReadPage(const PageHeader& header) {
  const std::string key = PageKey(PagePart::kPage, tree_, header.upper);
  if (pages_) {
    pages_->Next();
  } else {
    pages_ = snapshot_.NewScan(family(), {key, PageKeysOf(PagePart::kPage, tree_).end}, bulk_);
  }
  if (!pages_->Valid() || pages_->key() != key) FailBrokenOrder();
  return pages_->value();
}

}  // namespace ladder::detail
