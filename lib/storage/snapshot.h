#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "storage/scanner.h"

namespace ladder::detail {

// One committed state of the whole store, read straight from the disk while writers go on. It keeps
// on the disk what later commits replace. Once the database is closed, its reads fail.
class Snapshot {
 public:
  // `unwritten` is laid over the disk.
  explicit Snapshot(Database& database,
                    std::shared_ptr<const Image> unwritten = std::make_shared<Image>())
      : database_(database),
        view_(std::make_shared<Database::View>(database)),
        unwritten_(std::move(unwritten)) {}

  // Of a data family. It must not outlive the snapshot.
  Scanner Scan(Family family, const KeyRange& range, bool bulk = true) const {
    return {database_, family, range, {view_.get(), &unwritten(family), bulk}};
  }
  std::unique_ptr<Scanner> NewScan(Family family, const KeyRange& range, bool bulk) const {
    return std::make_unique<Scanner>(database_, family, range,
                                     ScanOptions{view_.get(), &unwritten(family), bulk});
  }
  const SortBuffer& unwritten(Family family) const { return (*unwritten_)[family]; }

  std::optional<std::string> Get(Family family, std::string_view key) const {
    const SortBuffer& changes = (*unwritten_)[family];
    const std::size_t index = changes.LowerBound(key);
    if (index < changes.size() && changes[index].key == key) {
      return std::optional<std::string>(changes[index].value);
    }
    return database_.Get(family, key, view_.get());
  }
  std::optional<std::string> Record(std::string_view key) const {
    return Get(Family::kRecords, key);
  }

 private:
  Database& database_;
  std::shared_ptr<const Database::View> view_;
  std::shared_ptr<const Image> unwritten_;
};

// The keys that begin with a prefix, which is left out of key().
class PrefixScan {
 public:
  PrefixScan(const Snapshot& snapshot, Family family, const std::string& prefix)
      : scan_(snapshot.Scan(family, PrefixRange(prefix))), prefix_bytes_(prefix.size()) {}
  PrefixScan(const Snapshot& snapshot, const std::string& record_prefix)
      : PrefixScan(snapshot, Family::kRecords, record_prefix) {}

  bool Valid() const { return scan_.Valid(); }
  std::string_view key() const { return scan_.key().substr(prefix_bytes_); }
  std::string_view value() const { return scan_.value(); }
  void Next() { scan_.Next(); }

 private:
  Scanner scan_;
  std::size_t prefix_bytes_;
};

}  // namespace ladder::detail
