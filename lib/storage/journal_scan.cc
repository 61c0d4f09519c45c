#include "storage/journal_scan.h"

#include <rocksdb/file_system.h>

#include <utility>

#include "base/scope_exit.h"
#include "storage/rocks.h"

namespace ladder::detail {

JournalScan::JournalScan(Database& database, uint64_t after)
    : database_(database),
      after_(after),
      reached_(after),
      starts_(ListJournalFiles(database.folder())) {
  version_1_.emplace(database, Family::kJournal, KeyRange{JournalKey(after + 1), {}},
                     ScanOptions{.bulk = true});
  Next();
}

JournalScan::~JournalScan() = default;

void JournalScan::Next() {
  while (true) {
    const Result<bool> read = Guard([this] { return ReadRecord(); });
    if (!read.ok()) {
      if (read.status().code() != Code::kDamaged) Check(read.status());
      if (damage_.ok()) damage_ = read.status();
      continue;
    }
    valid_ = *read;
    if (!valid_) return;
    if (record_.previous_commit <= reached_) damage_ = {};
    if (record_.counters.commit <= after_) continue;
    follows_ = record_.previous_commit == reached_;
    if (follows_) reached_ = record_.counters.commit;
    return;
  }
}

bool JournalScan::ReadRecord() {
  while (true) {
    const bool is_last = next_file_ == starts_.size();
    if (!is_last && starts_[next_file_] <= reached_) {
      damage_ = {};
    } else if (ReadVersion1Record() || ReadFileRecord()) {
      return true;
    } else if (is_last) {
      return false;
    }
    OpenNextFile();
  }
}

bool JournalScan::ReadVersion1Record() {
  if (!version_1_) return false;
  // A scanner that has failed cannot go on.
  ScopeExit abandon([this] { version_1_.reset(); });
  if (std::exchange(version_1_begun_, true)) version_1_->Next();
  if (!version_1_->Valid()) return false;
  abandon.Cancel();
  encoded_ = version_1_->value();
  DecodeJournalBatch(encoded_, record_);
  if (version_1_->key() != JournalKey(record_.counters.commit)) {
    Fail(Code::kDamaged, "a journal record is under the wrong key");
  }
  return true;
}

bool JournalScan::ReadFileRecord() {
  if (!file_) return false;
  const std::string header(Take(kJournalHeaderBytes).value_or(""));
  if (header.empty()) return false;
  const std::optional<std::size_t> bytes = JournalRecordBytes(header);
  if (!bytes) {
    file_.reset();
    Fail(Code::kDamaged, "the length of a journal record is damaged");
  }
  const std::optional<std::string_view> encoded = Take(*bytes);
  if (!encoded) return false;
  if (!MatchesJournalHeader(header, *encoded)) {
    Fail(Code::kDamaged, "a journal record fails its checksum");
  }
  encoded_ = *encoded;
  DecodeJournalBatch(encoded_, record_);
  return true;
}

void JournalScan::OpenNextFile() {
  const Folder& folder = database_.folder();
  version_1_.reset();
  file_.reset();
  buffer_.clear();
  taken_ = 0;
  const rocksdb::IOStatus status = folder.env()->GetFileSystem()->NewSequentialFile(
      JournalFilePath(folder, starts_[next_file_++]), {}, &file_, nullptr);
  // A checkpoint may have covered it since the folder was listed.
  if (!status.IsPathNotFound()) CheckRocks(status, "open the journal");
}

// It reads a piece at a time, so a length that the file does not have takes no memory.
std::optional<std::string_view> JournalScan::Take(std::size_t count) {
  constexpr std::size_t kPieceBytes = 64 << 10;
  while (buffer_.size() - taken_ < count) {
    buffer_.erase(0, std::exchange(taken_, 0));
    const std::size_t held = buffer_.size();
    buffer_.resize(held + kPieceBytes);
    rocksdb::Slice piece;
    CheckRocks(file_->Read(kPieceBytes, {}, &piece, &buffer_[held], nullptr), "read the journal");
    buffer_.replace(held, kPieceBytes, piece.ToStringView());
    if (piece.empty()) {
      file_.reset();
      return std::nullopt;
    }
  }
  taken_ += count;
  return std::string_view(buffer_).substr(taken_ - count, count);
}

}  // namespace ladder::detail
