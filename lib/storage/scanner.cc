#include "storage/scanner.h"

#include <rocksdb/iterator.h>
#include <rocksdb/table_properties.h>

#include <algorithm>
#include <span>
#include <string>

#include "storage/rocks.h"

namespace ladder::detail {

// The keys of a range that RocksDB holds.
//
// Before RocksDB 8.7, an iterator that applies range deletions drops the error when it cannot read
// the first block of a level's next file, and goes on without the rest of that level. An iterator
// that ignores range deletions takes another path and reports every error, so that one leads.
//
// The leading iterator may show keys that a range deletion covers, but only after it has opened a
// file that holds such a deletion. From then on each key needs a second opinion. An ordinary
// iterator gives that cheaply, and a point lookup decides wherever the two disagree.
class Scanner::StoredKeys {
 public:
  StoredKeys(Database& database, Family family, const KeyRange& range, const ScanOptions& scan)
      : database_(database),
        use_(database),
        family_(family),
        view_(scan.view),
        end_(range.end),
        // Only the journal keeps range deletions in its memtable: EraseRange flushes its own.
        may_be_deleted_(family == Family::kJournal) {
    // Without a bound, a step off the end could cross all the tombstones of the next range.
    if (!end_.empty()) options_.iterate_upper_bound = &end_slice_;
    options_.fill_cache = !scan.bulk;
    // The first key after the stamp, which is no caller's business.
    const std::string_view begin = std::max<std::string_view>(range.begin, {"\0", 1});
    if (view_ != nullptr) {
      options_.snapshot = view_->snapshot();
      const std::vector<std::string>& edges = view_->file_edges(family);
      const auto first = std::ranges::lower_bound(edges, begin);
      edges_ = {first, end_.empty() ? edges.end() : std::lower_bound(first, edges.end(), end_)};
    }

    rocksdb::ReadOptions leading = options_;
    leading.ignore_range_deletions = true;
    leading.table_filter = [this](const rocksdb::TableProperties& file) {
      may_be_deleted_ |= file.num_range_deletions > 0;
      return true;
    };
    leader_ = IteratorAt(leading, begin);
    Settle();
  }

  bool Valid() const { return leader_->Valid(); }
  std::string_view key() const { return leader_->key().ToStringView(); }
  std::string_view value() const { return leader_->value().ToStringView(); }
  void Next() {
    leader_->Next();
    Settle();
  }

 private:
  std::unique_ptr<rocksdb::Iterator> IteratorAt(const rocksdb::ReadOptions& options,
                                                std::string_view key) const {
    std::unique_ptr<rocksdb::Iterator> iterator(
        use_.rocks().db->NewIterator(options, use_.rocks()[family_]));
    iterator->Seek(key);
    return iterator;
  }

  void Settle() {
    while (Valid() && may_be_deleted_ && IsDeleted()) leader_->Next();
    if (!Valid()) CheckRocks(leader_->status(), "read the store");
    for (; !edges_.empty() && (!Valid() || edges_[0] <= key()); edges_ = edges_.subspan(1)) {
      if ((Valid() && edges_[0] == key()) || !database_.Get(family_, edges_[0], view_)) continue;
      Fail(Code::kDamaged, "a scan passed over a file of the store");
    }
  }

  bool IsDeleted() {
    // The leader has opened the level-0 files by now. That matters, because an ordinary iterator
    // frees memory twice if one of them will not open.
    if (!second_) second_ = IteratorAt(options_, key());
    while (second_->Valid() && second_->key().compare(leader_->key()) < 0) second_->Next();
    if (second_->Valid() && second_->key() == leader_->key()) return false;
    CheckRocks(second_->status(), "read the store");
    return !database_.Get(family_, key(), view_);
  }

  Database& database_;
  const Database::Use use_;
  const Family family_;
  const Database::View* const view_;
  const std::string end_;
  const rocksdb::Slice end_slice_{end_};
  rocksdb::ReadOptions options_;
  bool may_be_deleted_;
  std::span<const std::string> edges_;  // Those of the view's that the scan has yet to reach.
  std::unique_ptr<rocksdb::Iterator> leader_;
  std::unique_ptr<rocksdb::Iterator> second_;
};

Scanner::Scanner(Database& database, Family family, const KeyRange& range,
                 const ScanOptions& options)
    : database_(database),
      stored_(std::make_unique<StoredKeys>(database, family, range, options)),
      overlay_(options.overlay) {
  if (overlay_ != nullptr) {
    overlay_next_ = overlay_->LowerBound(range.begin);
    overlay_end_ = range.end.empty() ? overlay_->size() : overlay_->LowerBound(range.end);
  }
  Settle();
}

Scanner::~Scanner() = default;

void Scanner::Next() {
  database_.RequireOpen();
  if (at_overlay_) {
    ++overlay_next_;
  } else {
    stored_->Next();
  }
  Settle();
}

void Scanner::Settle() {
  for (; overlay_next_ < overlay_end_; ++overlay_next_) {
    const Mutation change = (*overlay_)[overlay_next_];
    if (stored_->Valid()) {
      const int order = stored_->key().compare(change.key);
      if (order < 0) break;
      if (order == 0) stored_->Next();
    }
    if (change.value) {
      valid_ = at_overlay_ = true;
      key_ = change.key;
      value_ = *change.value;
      return;
    }
  }
  at_overlay_ = false;
  valid_ = stored_->Valid();
  if (!valid_) return;
  key_ = stored_->key();
  value_ = stored_->value();
}

}  // namespace ladder::detail
