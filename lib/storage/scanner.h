// Walks a range of keys in ascending order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "storage/database.h"

namespace ladder::detail {

struct ScanOptions {
  const Database::View* view = nullptr;  // The latest state if null.
  const SortBuffer* overlay = nullptr;   // Sorted changes that the scan sees as if written.
  bool bulk = false;                     // A long scan, which should not flush the block cache.
};

// A read error is thrown, never mistaken for the end. A scan of a view is also checked against the
// manifest, and fails with kDamaged if it passes over a file. A key and value last until Next.
class Scanner {
 public:
  Scanner(Database& database, Family family, const KeyRange& range,
          const ScanOptions& options = {});
  ~Scanner();
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  bool Valid() const { return valid_; }
  std::string_view key() const { return key_; }
  std::string_view value() const { return value_; }
  void Next();

 private:
  class StoredKeys;

  void Settle();

  Database& database_;
  std::unique_ptr<StoredKeys> stored_;
  const SortBuffer* overlay_;
  std::size_t overlay_next_ = 0;
  std::size_t overlay_end_ = 0;
  bool at_overlay_ = false;
  bool valid_ = false;
  std::string_view key_;
  std::string_view value_;
};

}  // namespace ladder::detail
