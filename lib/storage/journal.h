// The commits since the last checkpoint, as checksummed records in files of their own.
//
// A file is named after the commit that its first record follows. It counts only until the commits
// reach the start of the next file, so a new file supersedes whatever a crash or damage left at the
// end of the one before it. No file is ever appended to after a reopen.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "base/mutex.h"

namespace rocksdb {
class FSWritableFile;
}

namespace ladder::detail {

class Database;
class Folder;

// The commits after which the folder's journal files start, ascending.
std::vector<uint64_t> ListJournalFiles(const Folder& folder);
std::string JournalFilePath(const Folder& folder, uint64_t start);

// Any failure trips the failure latch.
class Journal {
 public:
  Journal(Database& database, uint64_t synced_commit)
      : database_(database), synced_commit_(synced_commit) {}

  // Discards every later commit, and prepares to append. It must come before Append.
  void ResumeAfter(uint64_t commit);
  // The same, durably, where the later commits were damaged or had been promised.
  void CutAfter(uint64_t commit);

  // One thread at a time. `framed` is an encoded record after kJournalHeaderBytes of room. Fails
  // with kOutcomeUnknown if the record may have been written.
  void Append(uint64_t last_commit, std::string& framed, bool sync);
  // Makes every appended record durable.
  void Sync();
  uint64_t synced_commit() const { return synced_commit_; }

  // The next record starts a file.
  void EndFile();
  // Deletes the files that hold nothing later than this commit, which must be in a checkpoint.
  void EraseThrough(uint64_t commit);
  void Close();

 private:
  struct File {
    uint64_t start = 0;
    // Null once the file is complete and synced.
    std::shared_ptr<rocksdb::FSWritableFile> handle;
  };

  void StartFile() LADDER_REQUIRES(mutex_);
  void SyncFiles() LADDER_REQUIRES(one_sync_);
  void EraseVersion1Records(uint64_t begin, uint64_t end);

  Database& database_;
  std::atomic<uint64_t> synced_commit_;
  Mutex one_sync_{LockRank::kJournalSync};

  Mutex mutex_{LockRank::kJournal};  // Never held during a sync.
  std::deque<File> files_ LADDER_GUARDED_BY(mutex_);
  uint64_t appended_commit_ LADDER_GUARDED_BY(mutex_) = 0;
  uint64_t room_in_file_ LADDER_GUARDED_BY(mutex_) = 0;
  bool has_unsynced_names_ LADDER_GUARDED_BY(mutex_) = false;
  // The last commit that version 1 may have left in Family::kJournal, or zero.
  uint64_t version_1_commit_ LADDER_GUARDED_BY(mutex_) = 0;
};

}  // namespace ladder::detail
