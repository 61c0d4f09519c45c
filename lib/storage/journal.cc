#include "storage/journal.h"

#include <rocksdb/file_system.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "format/journal_batch.h"
#include "storage/check_write.h"
#include "storage/rocks.h"
#include "storage/scanner.h"

namespace ladder::detail {
namespace {

constexpr std::string_view kJournalPrefix = "journal-";

void DeleteJournalFile(const Folder& folder, uint64_t start) {
  CheckRocks(folder.env()->DeleteFile(JournalFilePath(folder, start)), "trim the journal");
}

}  // namespace

std::vector<uint64_t> ListJournalFiles(const Folder& folder) {
  std::vector<uint64_t> starts;
  for (const std::string& name : folder.List()) {
    if (!name.starts_with(kJournalPrefix)) continue;
    const std::optional<std::string> start = FromHex(name.substr(kJournalPrefix.size()));
    if (start && start->size() == kWordBytes) starts.push_back(LoadWord(start->data()));
  }
  std::ranges::sort(starts);
  return starts;
}

std::string JournalFilePath(const Folder& folder, uint64_t start) {
  return folder.path() + "/" + std::string(kJournalPrefix) + ToHex(JournalKey(start));
}

void Journal::ResumeAfter(uint64_t commit) {
  database_.Mutate([&](RocksHandles& /*rocks*/) {
    const Folder& folder = database_.folder();
    std::vector<uint64_t> starts = ListJournalFiles(folder);
    // The numbers in them are about to be used again, so they must not come back.
    const bool discards = !starts.empty() && starts.back() > commit;
    for (; !starts.empty() && starts.back() > commit; starts.pop_back()) {
      DeleteJournalFile(folder, starts.back());
    }
    if (discards) folder.Sync();
    EraseVersion1Records(commit + 1, UINT64_MAX);
    const bool has_version_1 = Scanner(database_, Family::kJournal, {}).Valid();

    const MutexLock lock(mutex_);
    files_.clear();
    for (const uint64_t start : starts) {
      if (start == commit) break;
      // A killed process may have left it unsynced.
      std::unique_ptr<rocksdb::FSWritableFile> handle;
      CheckRocks(folder.env()->GetFileSystem()->ReopenWritableFile(JournalFilePath(folder, start),
                                                                   {}, &handle, nullptr),
                 "open the journal");
      files_.push_back({start, std::move(handle)});
    }
    appended_commit_ = commit;
    version_1_commit_ = has_version_1 ? commit : 0;
    StartFile();
  });
}

void Journal::CutAfter(uint64_t commit) {
  ResumeAfter(commit);
  const MutexLock lock(one_sync_);
  SyncFiles();
}

void Journal::StartFile() {
  const Folder& folder = database_.folder();
  std::unique_ptr<rocksdb::FSWritableFile> handle;
  CheckRocks(folder.env()->GetFileSystem()->NewWritableFile(
                 JournalFilePath(folder, appended_commit_), {}, &handle, nullptr),
             "write the journal");
  files_.push_back({appended_commit_, std::move(handle)});
  room_in_file_ = database_.options().journal_file_bytes;
  has_unsynced_names_ = true;
}

void Journal::Append(uint64_t last_commit, std::string& framed, bool sync) {
  static const rocksdb::IOOptions kPlainly;
  FillJournalHeader(framed);
  database_.Mutate([&](RocksHandles& /*rocks*/) {
    const Status status = Guard([&] {
      {
        const MutexLock lock(mutex_);
        if (room_in_file_ == 0) StartFile();
        rocksdb::FSWritableFile& file = *files_.back().handle;
        CheckRocks(file.Append(framed, kPlainly, nullptr), "write the journal");
        CheckRocks(file.Flush(kPlainly, nullptr), "write the journal");
        room_in_file_ -= std::min<uint64_t>(room_in_file_, framed.size());
        appended_commit_ = last_commit;
      }
      if (sync) Sync();
    });
    if (status.ok()) return;
    database_.failure().Trip(status);
    Fail(Code::kOutcomeUnknown, "this write may or may not have landed: " + status.message());
  });
}

void Journal::Sync() {
  const MutexLock one_sync(one_sync_);
  {
    const MutexLock lock(mutex_);
    if (appended_commit_ <= synced_commit_) return;
  }
  SyncFiles();
}

// The latch trips before the next sync may start, since that one could succeed without the data.
void Journal::SyncFiles() {
  database_.Mutate([this](RocksHandles& /*rocks*/) {
    one_sync_.AssertHeld();
    std::vector<std::shared_ptr<rocksdb::FSWritableFile>> unsynced;
    uint64_t appended = 0;
    bool names = false;
    {
      const MutexLock lock(mutex_);
      for (File& file : files_) {
        if (!file.handle) continue;
        unsynced.push_back(&file == &files_.back() ? file.handle : std::move(file.handle));
      }
      appended = appended_commit_;
      names = std::exchange(has_unsynced_names_, false);
    }
    for (const auto& file : unsynced) CheckRocks(file->Sync({}, nullptr), "sync the journal");
    if (names) database_.folder().Sync();
    synced_commit_ = appended;
  });
}

void Journal::EndFile() {
  const MutexLock lock(mutex_);
  if (!files_.empty() && files_.back().start < appended_commit_) room_in_file_ = 0;
}

void Journal::EraseThrough(uint64_t commit) {
  database_.Mutate([&](RocksHandles& /*rocks*/) {
    std::vector<File> erased;
    bool erases_version_1 = false;
    {
      const MutexLock lock(mutex_);
      erases_version_1 = version_1_commit_ != 0 && version_1_commit_ <= commit;
      if (erases_version_1) version_1_commit_ = 0;
      // The file in use goes too, if that is all it holds.
      if (!files_.empty() && files_.back().start < appended_commit_ && appended_commit_ <= commit) {
        StartFile();
      }
      for (; files_.size() > 1 && files_[1].start <= commit; files_.pop_front()) {
        erased.push_back(std::move(files_.front()));
      }
    }
    if (erases_version_1) EraseVersion1Records(0, UINT64_MAX);
    for (const File& file : erased) DeleteJournalFile(database_.folder(), file.start);
  });
}

void Journal::EraseVersion1Records(uint64_t begin, uint64_t end) {
  if (!Scanner(database_, Family::kJournal, {JournalKey(begin), {}}).Valid()) return;
  database_.Mutate([&](RocksHandles& rocks) {
    CheckWrite("trim the journal", [&] {
      return rocks.db->DeleteRange({}, rocks[Family::kJournal], JournalKey(begin), JournalKey(end));
    });
  });
  database_.SyncWal();
}

void Journal::Close() {
  const MutexLock lock(mutex_);
  files_.clear();
}

}  // namespace ladder::detail
