#include "storage/table_writer.h"

#include <rocksdb/cache.h>
#include <rocksdb/sst_file_reader.h>
#include <rocksdb/sst_file_writer.h>
#include <rocksdb/table.h>

#include <algorithm>
#include <utility>

#include "storage/rocks.h"

namespace ladder::detail {
namespace {

constexpr std::string_view kWritingTable = "write a sorted file";
constexpr std::size_t kGatheredBytes = 1 << 20;

// guarded_env.h says why. Without room in a cache, every read that it takes goes to the file.
void ReadLastKey(const RocksHandles& rocks, const std::string& path) {
  constexpr std::string_view kDoing = "read a sorted file";
  rocksdb::BlockBasedTableOptions table;
  table.block_cache = rocksdb::NewLRUCache(0);
  table.cache_index_and_filter_blocks = true;
  rocksdb::Options options(rocks.options, {});
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  rocksdb::SstFileReader reader(options);
  CheckRocks(reader.Open(path), kDoing);
  rocksdb::ReadOptions last_only;
  last_only.max_skippable_internal_keys = 1;
  const std::unique_ptr<rocksdb::Iterator> keys(reader.NewIterator(last_only));
  keys->SeekToLast();
  if (!keys->status().IsIncomplete()) CheckRocks(keys->status(), kDoing);
}

}  // namespace

TableWriter::TableWriter(Database& database, Family family, Threads threads)
    : database_(database), use_(database), family_(family), threads_(threads) {}

TableWriter::~TableWriter() {
  if (builder_.valid()) builder_.wait();
  file_.reset();
  for (const std::string& path : paths_) {
    database_.folder().env()->DeleteFile(path).PermitUncheckedError();
  }
}

void TableWriter::StartFile() {
  const RocksHandles& rocks = use_.rocks();
  rocksdb::Options options(rocks.options,
                           rocks.descriptors[static_cast<std::size_t>(family_)].options);
  if (has_whole_filter_) {
    auto table = *options.table_factory->GetOptions<rocksdb::BlockBasedTableOptions>();
    table.partition_filters = false;
    options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  }
  file_ = std::make_unique<rocksdb::SstFileWriter>(rocksdb::EnvOptions(options), options,
                                                   rocks[family_], /*invalidate_page_cache=*/false);
  paths_.push_back(database_.folder().NewScratchPath());
  CheckRocks(file_->Open(paths_.back()), kWritingTable);
}

void TableWriter::Add(const Mutation& mutation) {
  const std::size_t piece_bytes = std::min(kGatheredBytes, database_.options().memtable_bytes);
  // A small budget has no room for pieces that are worth a thread.
  const bool alone = threads_ == Threads::kOne || piece_bytes < kGatheredBytes;
  if (alone && has_written_) return Write(mutation);
  gathered_.Add(mutation.key, mutation.value);
  if (gathered_.bytes() < piece_bytes) return;
  has_written_ = true;
  if (alone) return AddAll(std::exchange(gathered_, {}));
  AwaitBuilder();
  builder_ = std::async([this, piece = std::exchange(gathered_, {})] { AddAll(piece); });
}

void TableWriter::AddCheckpoint(const SortBuffer& mutations) {
  has_whole_filter_ = true;
  AddAll(mutations);
}

void TableWriter::AddAll(const SortBuffer& mutations) {
  for (std::size_t i = 0; i < mutations.size(); ++i) Write(mutations[i]);
}

void TableWriter::AwaitBuilder() {
  if (builder_.valid()) builder_.get();
}

void TableWriter::Write(const Mutation& mutation) {
  if (!file_) StartFile();
  CheckRocks(
      mutation.value ? file_->Put(mutation.key, *mutation.value) : file_->Delete(mutation.key),
      kWritingTable);
  if (file_->FileSize() >= database_.options().table_file_bytes) FinishFile();
}

void TableWriter::FinishFile() {
  if (!file_) return;
  CheckRocks(file_->Finish(), kWritingTable);
  file_.reset();
  ReadLastKey(use_.rocks(), paths_.back());
}

const std::vector<std::string>& TableWriter::Finish() {
  AwaitBuilder();
  AddAll(std::exchange(gathered_, {}));
  FinishFile();
  return paths_;
}

}  // namespace ladder::detail
