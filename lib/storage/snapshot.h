// One committed state of the whole store, read straight from the disk while writers go on.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "storage/database.h"
#include "storage/scanner.h"

namespace ladder::detail {

// Keeps Close waiting, and keeps on the disk what later commits replace.
class Snapshot {
 public:
  // `unwritten` is laid over the disk, and must outlive the snapshot.
  Snapshot(Database& database, const Image& unwritten)
      : database_(database), view_(database), unwritten_(unwritten) {}

  // Of a data family.
  Scanner Scan(Family family, const KeyRange& range) const {
    return {database_, family, range, {&view_, &unwritten_[family], /*bulk=*/true}};
  }

  std::optional<std::string> Get(Family family, std::string_view key) const {
    const SortBuffer& changes = unwritten_[family];
    const std::size_t index = changes.LowerBound(key);
    if (index < changes.size() && changes[index].key == key) {
      return std::optional<std::string>(changes[index].value);
    }
    return database_.Get(family, key, &view_);
  }

 private:
  Database& database_;
  Database::View view_;
  const Image& unwritten_;
};

}  // namespace ladder::detail
