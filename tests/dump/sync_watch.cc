#include "dump/sync_watch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "fixtures/sample.h"

namespace ladder::test {
namespace {

std::mutex watch_mutex;
SyncWatch* current_watch = nullptr;

int SyncOrAskTheWatch(int descriptor) {
  std::unique_lock lock(watch_mutex);
  if (current_watch != nullptr) return current_watch->Sync(descriptor);
  lock.unlock();
  return static_cast<int>(syscall(SYS_fsync, descriptor));
}

void SaveNode(const FolderMoment& moment, ino_t id, const std::filesystem::path& path,
              Survivors survivors) {
  const FolderMoment::Node& written = moment.written.at(id);
  const Survivors needed = !written.is_folder ? Survivors::kEverything
                           : id == moment.top ? Survivors::kTopNames
                                              : Survivors::kAllNames;
  FolderMoment::Node left;
  if (moment.synced.contains(id)) left = moment.synced.at(id);
  if (survivors >= needed) left = written;
  if (!written.is_folder) return WriteBytes(path, left.bytes);
  std::filesystem::create_directory(path);
  for (const auto& [name, child] : left.children) SaveNode(moment, child, path / name, survivors);
}

}  // namespace

void FolderMoment::SaveAs(const std::filesystem::path& folder, Survivors survivors) const {
  SaveNode(*this, top, folder, survivors);
}

SyncWatch::SyncWatch(std::filesystem::path folder, Policy policy)
    : folder_(std::move(folder)), policy_(std::move(policy)) {
  const std::lock_guard lock(watch_mutex);
  current_watch = this;
}

SyncWatch::~SyncWatch() {
  const std::lock_guard lock(watch_mutex);
  current_watch = nullptr;
}

std::vector<FolderMoment> SyncWatch::Moments() {
  const std::lock_guard lock(watch_mutex);
  Look();
  return moments_;
}

int SyncWatch::Sync(int descriptor) {
  Look();
  struct stat status {};
  fstat(descriptor, &status);
  const Answer answer = policy_(S_ISDIR(status.st_mode));
  if (answer == Answer::kSync) now_.synced[status.st_ino] = now_.written[status.st_ino];
  errno = EIO;
  return answer == Answer::kFail ? -1 : 0;
}

void SyncWatch::Look() {
  // Another thread may delete a file meanwhile.
  while (!detail::Guard([this] { now_.top = Read(folder_); }).ok()) {
  }
  moments_.push_back(now_);
}

ino_t SyncWatch::Read(const std::filesystem::path& path) {
  auto file = std::make_unique<detail::File>(path, O_RDONLY);
  struct stat status {};
  fstat(file->descriptor(), &status);
  FolderMoment::Node node;
  node.is_folder = S_ISDIR(status.st_mode);
  if (node.is_folder) {
    for (const std::filesystem::path& child : std::filesystem::directory_iterator(path)) {
      node.children[child.filename()] = Read(child);
    }
  } else {
    node.bytes.resize(status.st_size);
    node.bytes.resize(file->Read(node.bytes.data(), node.bytes.size()));
  }
  now_.written[status.st_ino] = std::move(node);
  held_.emplace(status.st_ino, std::move(file));
  return status.st_ino;
}

}  // namespace ladder::test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int descriptor) { return ladder::test::SyncOrAskTheWatch(descriptor); }
extern "C" int fdatasync(int descriptor) { return ladder::test::SyncOrAskTheWatch(descriptor); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
