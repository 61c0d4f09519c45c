#include "storage/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <vector>

#include "storage/rocks.h"

namespace ladder::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNextHeadName = "LADDER.new";
constexpr uint64_t kLongestHead = 4096;

[[noreturn]] void FailOnPath(const char* doing, const fs::path& path, std::error_code error) {
  Fail(Code::kIoError,
       std::string("could not ") + doing + " " + Quote(path.string()) + ": " + error.message());
}

[[noreturn]] void NoStoreAt(const fs::path& path) {
  Fail(Code::kNotFound, "there is no store at " + Quote(path.string()));
}

void SyncFolder(rocksdb::Env* env, const std::string& path) {
  std::unique_ptr<rocksdb::Directory> folder;
  CheckRocks(env->NewDirectory(path, &folder), "open a folder");
  CheckRocks(folder->Fsync(), "sync a folder");
}

void CreateFolders(rocksdb::Env* env, const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error)) return;
  CreateFolders(env, path.parent_path());
  CheckRocks(env->CreateDirIfMissing(path.string()), "create the store's folder");
  SyncFolder(env, path.parent_path().string());
}

std::string ResolveFolder(const fs::path& path, Folder::Access access, rocksdb::Env* env) {
  if (path.empty() || path.string().find('\0') != std::string::npos) {
    Fail(Code::kInvalidArgument, Quote(path.string()) + " is not a path for a store");
  }
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  if (error) FailOnPath("resolve", path, error);
  if (!resolved.has_filename()) resolved = resolved.parent_path();
  const fs::file_status status = fs::status(resolved, error);
  if (status.type() == fs::file_type::not_found) {
    if (access != Folder::Access::kCreate) NoStoreAt(path);
    CreateFolders(env, resolved);
  } else if (error) {
    FailOnPath("look at", path, error);
  } else if (!fs::is_directory(status)) {
    Fail(Code::kConflict, Quote(path.string()) + " is a file, and a store is a folder");
  }
  return resolved.string();
}

std::vector<std::string> ListFolder(rocksdb::Env* env, const std::string& path) {
  std::vector<std::string> names;
  CheckRocks(env->GetChildren(path, &names), "list the store's folder");
  std::erase(names, kLostAndFound);
  return names;
}

}  // namespace

Folder::Lock::Lock(const std::string& path, bool shared)
    : descriptor_(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) FailOnPath("open", path, {errno, std::generic_category()});
  if (flock(descriptor_, (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) return;
  const int error = errno;
  close(descriptor_);
  if (error != EWOULDBLOCK) FailOnPath("lock", path, {error, std::generic_category()});
  Fail(Code::kBusy, "the store " + Quote(path) + " is already open, in this process or another");
}

void Folder::Lock::Release() {
  if (descriptor_ < 0) return;
  // Closing alone would leave the lock with any child that is between fork and exec.
  flock(descriptor_, LOCK_UN);
  close(descriptor_);
  descriptor_ = -1;
}

Folder::Folder(const fs::path& path, Access access, rocksdb::Env* env)
    : env_(env != nullptr ? env : rocksdb::Env::Default()),
      path_(ResolveFolder(path, access, env_)),
      lock_(path_, access == Access::kRead),
      // A loader may outlive its store, and must not delete the files of a later opener.
      next_scratch_(uint64_t{std::random_device()()} << 32) {
  if (access == Access::kLockOnly) return;
  ReadHead(access);
  if (access != Access::kRead) RemoveLeftovers();
}

void Folder::ReadHead(Access access) {
  std::vector<std::string> names = ListFolder(env_, path_);
  std::erase(names, kNextHeadName);
  if (names.empty()) {
    if (access != Access::kCreate) NoStoreAt(path_);
    // Whoever made the folder may not have synced its parent, which need not be ours to read.
    const std::string parent = fs::path(path_).parent_path().string();
    if (faccessat(AT_FDCWD, parent.c_str(), R_OK, AT_EACCESS) == 0) SyncFolder(env_, parent);
    WriteHead(head_);
    return;
  }
  if (std::ranges::find(names, kHeadName) == names.end()) {
    Fail(Code::kConflict, Quote(path_) + " is not a Ladder store: it holds " +
                              Quote(std::ranges::min(names)) + " and no file named LADDER");
  }
  const std::string file = path_ + "/" + kHeadName;
  uint64_t size = 0;
  CheckRocks(env_->GetFileSize(file, &size), "read the store's LADDER file");
  std::string bytes;
  if (size <= kLongestHead) {
    CheckRocks(rocksdb::ReadFileToString(env_, file, &bytes), "read the store's LADDER file");
  }
  head_ = DecodeHead(bytes);
  if (!head_.created && access != Access::kCreate) NoStoreAt(path_);
}

void Folder::RemoveLeftovers() const {
  if (!head_.created) {
    // Creation was cut short. Nothing was acknowledged, so it starts again.
    rocksdb::Options options;
    options.env = env_;
    CheckRocks(rocksdb::DestroyDB(path_, options), "clear a half-made store");
  }
  for (const std::string& name : ListFolder(env_, path_)) {
    if (name.starts_with(kScratchPrefix)) {
      CheckRocks(env_->DeleteFile(path_ + "/" + name), "delete a scratch file");
    }
  }
}

void Folder::SetSalvaging(bool salvaging, uint64_t synced_commit) {
  head_.salvaging = salvaging;
  WriteHead({.created = true, .synced_commit = synced_commit});
}

void Folder::SetLayout(Layout layout, uint64_t synced_commit) {
  head_.layout = layout;
  WriteHead({.created = true, .synced_commit = synced_commit});
}

std::vector<std::string> Folder::List() const { return ListFolder(env_, path_); }

void Folder::Sync() const { SyncFolder(env_, path_); }

void Folder::WriteHead(Head head) const {
  head.salvaging = head_.salvaging;
  head.layout = head_.layout;
  constexpr std::string_view kDoing = "write the store's LADDER file";
  const std::string next = path_ + "/" + kNextHeadName;
  CheckRocks(rocksdb::WriteStringToFile(env_, EncodeHead(head), next, /*should_sync=*/true),
             kDoing);
  CheckRocks(env_->RenameFile(next, path_ + "/" + kHeadName), kDoing);
  SyncFolder(env_, path_);
}

std::string Folder::NewScratchPath() {
  return path_ + "/" + kScratchPrefix + std::to_string(next_scratch_++);
}

}  // namespace ladder::detail
