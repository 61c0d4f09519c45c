#include "storage/scanner.h"

#include <rocksdb/iterator.h>
#include <rocksdb/perf_context.h>

#include <algorithm>
#include <utility>

#include "storage/rocks.h"

namespace ladder::detail {
namespace {

// RocksDB frees memory twice if an iterator meets a level-0 file that will not open after one that
// deletes a range. An iterator that ignores such deletions finds that error safely.
void ProbeFiles(RocksHandles& rocks, Family family, rocksdb::ReadOptions options,
                std::string_view begin) {
  std::atomic<bool>& probed = rocks.probed.at(static_cast<std::size_t>(family));
  if (probed) return;
  options.ignore_range_deletions = true;
  const std::unique_ptr<rocksdb::Iterator> probe(rocks.db->NewIterator(options, rocks[family]));
  probe->Seek(begin);
  CheckRocks(probe->status(), "read the store");
  probed = true;
}

}  // namespace

struct Scanner::Source {
  rocksdb::Slice end;
  rocksdb::ReadOptions options;
  std::unique_ptr<rocksdb::Iterator> iterator;
};

Scanner::Scanner(Database& database, Family family, KeyRange range, const ScanOptions& options)
    : database_(database),
      use_(database),
      range_(std::move(range)),
      source_(std::make_unique<Source>()),
      overlay_(options.overlay) {
  // Without a bound, a step off the end could cross all the tombstones of the next range.
  source_->end = range_.end;
  if (!range_.end.empty()) source_->options.iterate_upper_bound = &source_->end;
  if (options.view != nullptr) source_->options.snapshot = options.view->snapshot();
  source_->options.fill_cache = !options.bulk;
  if (family == Family::kOrder && !options.bulk) ++use_.rocks().lookups;
  // The first key after the stamp, which is no caller's business.
  const std::string_view begin = std::max<std::string_view>(range_.begin, {"\0", 1});
  ProbeFiles(use_.rocks(), family, source_->options, begin);
  source_->iterator.reset(use_.rocks().db->NewIterator(source_->options, use_.rocks()[family]));
  source_->iterator->Seek(begin);
  if (overlay_ != nullptr) {
    overlay_next_ = overlay_->LowerBound(range_.begin);
    overlay_end_ = range_.end.empty() ? overlay_->size() : overlay_->LowerBound(range_.end);
  }
  Settle();
}

Scanner::~Scanner() = default;

uint64_t Scanner::TombstonesCrossed() {
  return rocksdb::get_perf_context()->internal_delete_skipped_count;
}

void Scanner::Next() {
  database_.RequireOpen();
  if (at_overlay_) {
    ++overlay_next_;
  } else {
    source_->iterator->Next();
  }
  Settle();
}

bool Scanner::StoredValid() {
  if (source_->iterator->Valid()) return true;
  CheckRocks(source_->iterator->status(), "read the store");
  return false;
}

void Scanner::Settle() {
  rocksdb::Iterator& stored = *source_->iterator;
  for (; overlay_next_ < overlay_end_; ++overlay_next_) {
    const Mutation change = (*overlay_)[overlay_next_];
    if (StoredValid()) {
      const int order = stored.key().compare(change.key);
      if (order < 0) break;
      if (order == 0) stored.Next();
    }
    if (change.value) {
      valid_ = at_overlay_ = true;
      key_ = change.key;
      value_ = *change.value;
      return;
    }
  }
  at_overlay_ = false;
  valid_ = StoredValid();
  if (!valid_) return;
  key_ = stored.key().ToStringView();
  value_ = stored.value().ToStringView();
}

}  // namespace ladder::detail
