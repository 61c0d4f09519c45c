// Writes ascending keys into sorted files for Database::Ingest.
#pragma once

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
  TableWriter(Database& database, Family family);
  ~TableWriter();
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;

  Family family() const { return family_; }
  void Add(const Mutation& mutation);
  // Syncs and closes the files, and names them.
  const std::vector<std::string>& Finish();

 private:
  void StartFile();

  Database& database_;
  Database::Use use_;
  Family family_;
  std::unique_ptr<rocksdb::SstFileWriter> file_;
  std::vector<std::string> paths_;
};

}  // namespace ladder::detail
