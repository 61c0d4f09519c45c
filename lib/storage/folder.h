// A store's folder: the lock on it, its head file, and its scratch space.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "format/catalog.h"

namespace rocksdb {
class Env;
}

namespace ladder::detail {

inline constexpr const char* kHeadName = "LADDER";
// A new file system has this folder at its top, and still counts as empty.
inline constexpr const char* kLostAndFound = "lost+found";
inline constexpr const char* kScratchPrefix = "scratch-";

class Folder {
 public:
  enum class Access : uint8_t { kRead, kWrite, kCreate, kLockOnly };

  // Locks the folder and checks that it is a store, or with kCreate starts one in an empty folder.
  // A folder that is refused is left untouched. A null `env` means the real file system.
  Folder(const std::filesystem::path& path, Access access, rocksdb::Env* env);

  // Absolute, with links resolved.
  const std::string& path() const { return path_; }
  rocksdb::Env* env() const { return env_; }

  // As it was found.
  const Head& head() const { return head_; }
  // These are atomic and durable, for one thread at a time. The first keeps what the others set.
  void WriteHead(Head head) const;
  void SetSalvaging(bool salvaging, uint64_t synced_commit);
  void SetLayout(Layout layout, uint64_t synced_commit);

  std::vector<std::string> List() const;
  // Makes the files' names durable.
  void Sync() const;

  // A fresh name for a file that the next writer to open the store will delete.
  std::string NewScratchPath();

  void Unlock() { lock_.Release(); }

 private:
  // An flock on the folder itself. Unlike RocksDB's lock it holds under any spelling of the path,
  // within one process too, and needs no write access.
  class Lock {
   public:
    Lock(const std::string& path, bool shared);
    ~Lock() { Release(); }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    void Release();

   private:
    int descriptor_;
  };

  void ReadHead(Access access);
  void RemoveLeftovers() const;

  rocksdb::Env* env_;
  std::string path_;
  Lock lock_;
  Head head_;
  std::atomic<uint64_t> next_scratch_;
};

}  // namespace ladder::detail
