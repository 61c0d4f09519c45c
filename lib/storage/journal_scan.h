// Reads the journal in order: first what version 1 left in RocksDB, then the files.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/journal_batch.h"
#include "storage/scanner.h"

namespace rocksdb {
class FSSequentialFile;
}

namespace ladder::detail {

// It shows the readable records that end after a commit. A record that a crash cut short is the end
// of its file. The journal may grow and be trimmed meanwhile.
class JournalScan {
 public:
  JournalScan(Database& database, uint64_t after);
  ~JournalScan();
  JournalScan(const JournalScan&) = delete;
  JournalScan& operator=(const JournalScan&) = delete;

  bool Valid() const { return valid_; }
  void Next();
  // It lasts until Next.
  const JournalBatch& record() const { return record_; }
  std::string_view encoded() const { return encoded_; }

  // Whether the scan is at a record, and no commit is missing before it.
  bool Follows() const { return valid_ && follows_; }
  // The last commit before which none is missing.
  uint64_t reached() const { return reached_; }
  // Ok, unless something unreadable lies between reached() and here.
  const Status& damage() const { return damage_; }

 private:
  // Each returns false at the end, and fails with kDamaged for a record that it cannot read.
  bool ReadRecord();
  bool ReadVersion1Record();
  bool ReadFileRecord();
  void OpenNextFile();
  std::optional<std::string_view> Take(std::size_t count);

  Database& database_;
  const uint64_t after_;
  uint64_t reached_;
  Status damage_;
  bool valid_ = false;
  bool follows_ = false;
  JournalBatch record_;
  std::string_view encoded_;

  std::optional<Scanner> version_1_;
  bool version_1_begun_ = false;
  const std::vector<uint64_t> starts_;
  std::size_t next_file_ = 0;
  std::unique_ptr<rocksdb::FSSequentialFile> file_;
  std::string buffer_;
  std::size_t taken_ = 0;
};

}  // namespace ladder::detail
