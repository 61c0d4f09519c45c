// Writes ascending keys into sorted files for Database::Ingest.
#pragma once

#include <cstddef>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "storage/database.h"

namespace rocksdb {
class SstFileWriter;
}

namespace ladder::detail {

// Files that were not ingested are deleted with the writer.
class TableWriter {
 public:
  // With kTwo, another thread builds the files, so a failure may show only in a later call.
  enum class Threads : uint8_t { kOne, kTwo };

  TableWriter(Database& database, Family family, Threads threads = Threads::kTwo);
  ~TableWriter();
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;

  Family family() const { return family_; }
  void Add(const Mutation& mutation);
  // In place of Add, for a checkpoint's keys. They are few enough for a filter in one piece, which
  // every lookup that passes over the file then finds sooner.
  void AddCheckpoint(const SortBuffer& mutations);
  // All that was added, or null if some of it has gone to a file.
  const SortBuffer* unwritten() const { return has_written_ ? nullptr : &gathered_; }
  // Syncs and closes the files, and names them.
  const std::vector<std::string>& Finish();

 private:
  void AddAll(const SortBuffer& mutations);
  void AwaitBuilder();
  void Write(const Mutation& mutation);
  void StartFile();
  void FinishFile();

  Database& database_;
  Database::Use use_;
  Family family_;
  Threads threads_;
  bool has_whole_filter_ = false;
  std::unique_ptr<rocksdb::SstFileWriter> file_;
  std::vector<std::string> paths_;

  SortBuffer gathered_;
  bool has_written_ = false;
  std::future<void> builder_;  // While it runs, the file and the paths are its own.
};

}  // namespace ladder::detail
