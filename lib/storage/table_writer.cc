#include "storage/table_writer.h"

#include <rocksdb/sst_file_writer.h>

#include "storage/rocks.h"

namespace ladder::detail {
namespace {

constexpr std::string_view kWritingTable = "write a sorted file";

}  // namespace

TableWriter::TableWriter(Database& database, Family family)
    : database_(database), use_(database), family_(family) {}

TableWriter::~TableWriter() {
  file_.reset();
  for (const std::string& path : paths_) {
    database_.folder().env()->DeleteFile(path).PermitUncheckedError();
  }
}

void TableWriter::StartFile() {
  const RocksHandles& rocks = use_.rocks();
  const rocksdb::Options options(rocks.options,
                                 rocks.descriptors[static_cast<std::size_t>(family_)].options);
  file_ = std::make_unique<rocksdb::SstFileWriter>(rocksdb::EnvOptions(options), options,
                                                   rocks[family_], /*invalidate_page_cache=*/false);
  paths_.push_back(database_.folder().NewScratchPath());
  CheckRocks(file_->Open(paths_.back()), kWritingTable);
}

void TableWriter::Add(const Mutation& mutation) {
  if (!file_) StartFile();
  CheckRocks(
      mutation.value ? file_->Put(mutation.key, *mutation.value) : file_->Delete(mutation.key),
      kWritingTable);
  if (file_->FileSize() >= kTableFileBytes) Finish();
}

const std::vector<std::string>& TableWriter::Finish() {
  if (file_) CheckRocks(file_->Finish(), kWritingTable);
  file_.reset();
  return paths_;
}

}  // namespace ladder::detail
