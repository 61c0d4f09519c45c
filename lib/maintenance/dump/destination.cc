#include "maintenance/dump/destination.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <tuple>

#include "base/error.h"

namespace ladder::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kWorkshopSuffix = ".ladder-partial";
// Leaves room for the suffix in a file name.
constexpr std::size_t kLongestWorkshopStem = 200;

void SyncEntries(const fs::path& folder) { File(folder, O_RDONLY | O_DIRECTORY).Sync(); }

void MakeMissingFolders(const fs::path& folder) {
  if (access(folder.c_str(), F_OK) == 0) return;
  MakeMissingFolders(folder.parent_path());
  if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) FailOnFile("create", folder);
  SyncEntries(folder.parent_path());
}

fs::path ResolveTarget(const fs::path& path) {
  ValidatePath(path);
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  errno = error.value();
  if (error) FailOnFile("resolve", path);
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

}  // namespace

Destination::Destination(const fs::path& target, Kind kind)
    : name_(target),
      kind_(kind),
      target_(ResolveTarget(target)),
      workshop_(target_.parent_path() /
                (target_.filename().string().substr(0, kLongestWorkshopStem) + kWorkshopSuffix)),
      draft_(workshop_ / "draft") {
  if (kind == Kind::kFile && !target.has_filename()) {
    Fail(Code::kInvalidArgument, Quote(name_.string()) + " names a folder, and a dump is a file");
  }
  RequireFree();
}

Destination::~Destination() {
  if (!owns_workshop_) return;
  (void)Guard([this] { fs::remove_all(draft_); });
  rmdir(workshop_.c_str());
  // Closing alone would leave the lock with any child that is between fork and exec.
  flock(lock_->descriptor(), LOCK_UN);
}

void Destination::RequireFree() const {
  struct stat found {};
  if (lstat(target_.c_str(), &found) != 0) {
    if (errno != ENOENT) FailOnFile("create", name_);
    return;
  }
  if (kind_ == Kind::kFile || !S_ISDIR(found.st_mode) || !fs::is_empty(target_)) FailTaken();
  // A rename cannot replace a mount point, and would strand whoever is working in the folder.
  struct stat parent {};
  std::error_code unknown;
  if ((stat(target_.parent_path().c_str(), &parent) == 0 && parent.st_dev != found.st_dev) ||
      fs::equivalent(target_, ".", unknown)) {
    Fail(Code::kConflict,
         Quote(name_.string()) +
             " is a mount point or the working folder: name a new folder inside it");
  }
}

void Destination::FailTaken() const {
  Fail(Code::kConflict, Quote(name_.string()) + " already exists, and is never overwritten: name " +
                            (kind_ == Kind::kFile ? "a new file" : "a new or empty folder"));
}

void Destination::RequireOutside(const fs::path& store) const {
  if (std::mismatch(store.begin(), store.end(), target_.begin(), target_.end()).first ==
      store.end()) {
    Fail(Code::kInvalidArgument, Quote(name_.string()) + " is inside the store's own folder");
  }
}

const fs::path& Destination::Begin() {
  MakeMissingFolders(target_.parent_path());
  LockWorkshop();
  fs::remove_all(draft_);
  return draft_;
}

void Destination::LockWorkshop() {
  // Private, so that nobody reads the draft of a folder that is to have narrow permissions.
  const bool made = mkdir(workshop_.c_str(), 0700) == 0;
  if (!made && errno != EEXIST) FailOnFile("create", name_);
  const int descriptor = lock_.emplace(workshop_, O_RDONLY | O_DIRECTORY | O_NOFOLLOW).descriptor();
  const bool locked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
  if (!locked && errno != EWOULDBLOCK) FailOnFile("lock", workshop_);
  // The last holder may have removed the folder between the open and the lock.
  struct stat held {};
  struct stat named {};
  if (!locked || fstat(descriptor, &held) != 0 || lstat(workshop_.c_str(), &named) != 0 ||
      held.st_ino != named.st_ino) {
    Fail(Code::kBusy, Quote(name_.string()) + " is being written, by this process or another");
  }
  if (!made && held.st_uid != geteuid()) {
    Fail(Code::kConflict, Quote(workshop_.string()) + " is in the way, and is another user's");
  }
  owns_workshop_ = true;
}

void Destination::Publish() {
  if (struct stat empty{}; kind_ == Kind::kFolder && lstat(target_.c_str(), &empty) == 0) {
    // The folder that was prepared passes on its owner and mode, as far as this process may.
    std::ignore = chown(draft_.c_str(), empty.st_uid, empty.st_gid);
    std::ignore = chmod(draft_.c_str(), empty.st_mode & ALLPERMS);
  }
  if (!Rename()) {
    if (errno == EEXIST || errno == ENOTEMPTY || errno == ENOTDIR) FailTaken();
    FailOnFile("create", name_);
  }
  const Status synced = Guard([this] { SyncEntries(target_.parent_path()); });
  // A failure must leave nothing under the name.
  if (!synced.ok()) std::ignore = std::rename(target_.c_str(), draft_.c_str());
  Check(synced);
}

// Whatever took the name meanwhile stays.
bool Destination::Rename() const {
  if (kind_ == Kind::kFolder) return std::rename(draft_.c_str(), target_.c_str()) == 0;
  if (renameat2(AT_FDCWD, draft_.c_str(), AT_FDCWD, target_.c_str(), RENAME_NOREPLACE) == 0) {
    return true;
  }
  // Network file systems lack the flag, and have links.
  return errno == EINVAL && link(draft_.c_str(), target_.c_str()) == 0;
}

}  // namespace ladder::detail
