#include "maintenance/dump/destination.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <system_error>
#include <tuple>

#include "base/error.h"
#include "storage/folder.h"

namespace ladder::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kWorkshopSuffix = ".ladder-partial";
constexpr const char* kInnerWorkshop = "store.ladder-partial";
constexpr const char* kMovedList = "moved";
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

// Whether this is a folder that a rename cannot or should not replace.
bool MustStay(const fs::path& folder) {
  struct statx found {};
  if (statx(AT_FDCWD, folder.c_str(), AT_SYMLINK_NOFOLLOW, STATX_TYPE, &found) != 0 ||
      !S_ISDIR(found.stx_mode)) {
    return false;
  }
  // Linux before 5.8 has no attribute for a mount point.
  struct stat parent {};
  std::error_code unknown;
  return (found.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0 ||
         stat(folder.parent_path().c_str(), &parent) != 0 ||
         parent.st_dev != makedev(found.stx_dev_major, found.stx_dev_minor) ||
         faccessat(AT_FDCWD, folder.parent_path().c_str(), R_OK | W_OK, AT_EACCESS) != 0 ||
         fs::equivalent(folder, ".", unknown) || !fs::is_empty(folder);
}

// As rename(2), but fails with EEXIST if the name is taken.
bool RenameUnlessTaken(const char* from, const char* to) {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
  if (errno != EINVAL) return false;
  // Network file systems lack the flag, and have links.
  if (link(from, to) == 0) return true;
  // With neither, nothing closes the gap between looking and renaming.
  if (struct stat found{}; lstat(to, &found) == 0) errno = EEXIST;
  return errno == ENOENT && std::rename(from, to) == 0;
}

}  // namespace

Destination::Destination(const fs::path& target, Kind kind)
    : name_(target),
      kind_(kind),
      target_(ResolveTarget(target)),
      workshop_is_inside_(kind == Kind::kFolder && MustStay(target_)),
      workshop_(workshop_is_inside_ ? target_ / kInnerWorkshop
                                    : target_.parent_path() / (target_.filename().string().substr(
                                                                   0, kLongestWorkshopStem) +
                                                               kWorkshopSuffix)),
      draft_(workshop_ / "draft") {
  if (kind == Kind::kFile && !target.has_filename()) {
    Fail(Code::kInvalidArgument, Quote(name_.string()) + " names a folder, and a dump is a file");
  }
  RequireFree();
}

Destination::~Destination() {
  if (!owns_workshop_) return;
  (void)Guard([this] { ClearWorkshop(); });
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
  if (kind_ == Kind::kFile || !S_ISDIR(found.st_mode)) FailTaken();
  std::set<std::string> allowed = MovedNames();
  allowed.insert({kLostAndFound, kInnerWorkshop});
  for (const fs::path& entry : fs::directory_iterator(target_)) {
    if (!allowed.contains(entry.filename())) FailTaken();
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
  ClearWorkshop();
  return draft_;
}

// The files that an unfinished attempt may have moved into the target.
std::set<std::string> Destination::MovedNames() const {
  if (!workshop_is_inside_ || fs::exists(target_ / kHeadName)) return {};
  std::ifstream list(workshop_ / kMovedList);
  return {std::istream_iterator<std::string>(list), {}};
}

void Destination::ClearWorkshop() const {
  if (const std::set<std::string> moved = MovedNames(); !moved.empty()) {
    for (const fs::path& entry : fs::directory_iterator(target_)) {
      if (moved.contains(entry.filename())) fs::remove(entry);
    }
  }
  fs::remove(workshop_ / kMovedList);
  fs::remove_all(draft_);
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
  if (workshop_is_inside_) {
    MoveFilesOut();
  } else if (struct stat empty{}; kind_ == Kind::kFolder && lstat(target_.c_str(), &empty) == 0) {
    // The folder that was prepared passes on its owner and mode, as far as this process may.
    std::ignore = chown(draft_.c_str(), empty.st_uid, empty.st_gid);
    std::ignore = chmod(draft_.c_str(), empty.st_mode & ALLPERMS);
  }
  const fs::path from = workshop_is_inside_ ? draft_ / kHeadName : draft_;
  const fs::path to = workshop_is_inside_ ? target_ / kHeadName : target_;
  Rename(from, to);
  const Status synced = Guard([&] { SyncEntries(to.parent_path()); });
  // A failure must leave nothing under the name.
  if (!synced.ok()) std::ignore = std::rename(to.c_str(), from.c_str());
  Check(synced);
}

// All but the head file.
void Destination::MoveFilesOut() const {
  RequireFree();
  std::set<std::string> names;
  for (const fs::path& entry : fs::directory_iterator(draft_)) names.insert(entry.filename());
  names.erase(kHeadName);
  File list(workshop_ / kMovedList, O_WRONLY | O_CREAT | O_EXCL);
  for (const std::string& name : names) list.Write(name + '\n');
  list.Sync();
  SyncEntries(workshop_);
  for (const std::string& name : names) Rename(draft_ / name, target_ / name);
  SyncEntries(target_);
}

// Whatever took the name meanwhile stays, unless it is an empty folder.
void Destination::Rename(const fs::path& from, const fs::path& to) const {
  const bool renamed = fs::is_directory(from) ? std::rename(from.c_str(), to.c_str()) == 0
                                              : RenameUnlessTaken(from.c_str(), to.c_str());
  if (renamed) return;
  if (errno == EEXIST || errno == ENOTEMPTY || errno == ENOTDIR) FailTaken();
  FailOnFile("create", name_);
}

}  // namespace ladder::detail
