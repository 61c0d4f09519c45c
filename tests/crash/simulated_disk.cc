#include "crash/simulated_disk.h"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace ladder::test {
namespace {

using rocksdb::FileOptions;
using rocksdb::IOOptions;
using rocksdb::IOStatus;
using rocksdb::Slice;
using Debug = rocksdb::IODebugContext;

enum class Effect : uint8_t { kLooks, kFrees, kNeedsSpace };

std::string NameOf(const std::string& path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

// The state and the faults. Every I/O call goes through Call.
struct Device {
  template <typename Body>
  IOStatus Call(const char* verb, const std::string& name, Effect effect, const Body& body) {
    const std::lock_guard lock(mutex);
    if (effect != Effect::kLooks && hooks.before_change) hooks.before_change(state);
    const IOStatus status = Strike(verb, name, effect);
    return status.ok() ? body() : status;
  }

  // For a call on a file that has to exist. The body is given its index.
  template <typename Body>
  IOStatus CallOn(const char* verb, const std::string& path, Effect effect, const Body& body) {
    const std::string name = NameOf(path);
    return Call(verb, name, effect, [&] {
      const auto found = state.listing().find(name);
      if (found == state.listing().end()) return IOStatus::PathNotFound(path);
      body(std::size_t{found->second});
      return IOStatus::OK();
    });
  }

  IOStatus Strike(const char* verb, const std::string& name, Effect effect) {
    if (!fault || (fault == Fault::kFullDisk && effect != Effect::kNeedsSpace)) return {};
    if (calls_to_fault > 0) {
      --calls_to_fault;
      return {};
    }
    if (failed_call.empty()) failed_call = std::string(verb) + " " + name;
    if (fault == Fault::kFullDisk) {
      IOStatus full = IOStatus::NoSpace(name);
      full.SetRetryable(true);  // As RocksDB's own file system marks it.
      return full;
    }
    if (fault == Fault::kOneError) fault.reset();
    return IOStatus::IOError(name, "simulated input/output error");
  }

  // Gives `to` the file, and takes the name `from` away. Either name may be empty.
  void Relist(const std::string& from, const std::string& to, std::size_t file) {
    auto listing = std::make_shared<DiskState::Listing>(state.listing());
    listing->erase(NameOf(from));
    if (!to.empty()) (*listing)[NameOf(to)] = file;
    state.listings.push_back(std::move(listing));
  }

  void Append(std::size_t index, std::string_view bytes) {
    DiskState::File& file = state.files[index];
    // An earlier disk went on writing after the moment at which this one starts.
    if (file.bytes->size() != file.size) {
      file.bytes = &state.shared_bytes->emplace_back(*file.bytes, 0, file.size);
    }
    file.size = file.bytes->append(bytes).size();
  }

  bool Ignores(std::string_view name) const {
    return hooks.ignores_sync && hooks.ignores_sync(name);
  }

  std::mutex mutex;
  DiskState state;
  DiskHooks hooks;
  std::optional<Fault> fault;
  uint64_t calls_to_fault = 0;
  std::string failed_call;
};

namespace {

struct OpenFile {
  IOStatus Read(uint64_t offset, std::size_t count, Slice* result, char* scratch) const {
    *result = {};
    return device.Call("read", name, Effect::kLooks, [&] {
      const DiskState::File& file = device.state.files[index];
      const std::size_t begin = std::min<std::size_t>(offset, file.size);
      *result = {scratch, file.bytes->copy(scratch, std::min(count, file.size - begin), begin)};
      return IOStatus::OK();
    });
  }

  Device& device;
  std::string name;
  std::size_t index;
};

class SequentialFile : public rocksdb::FSSequentialFile {
 public:
  explicit SequentialFile(OpenFile file) : file_(std::move(file)) {}

  IOStatus Read(std::size_t count, const IOOptions&, Slice* result, char* scratch,
                Debug*) override {
    IOStatus status = file_.Read(offset_, count, result, scratch);
    offset_ += result->size();
    return status;
  }
  IOStatus Skip(uint64_t count) override {
    offset_ += count;
    return {};
  }

 private:
  OpenFile file_;
  uint64_t offset_ = 0;
};

class RandomAccessFile : public rocksdb::FSRandomAccessFile {
 public:
  explicit RandomAccessFile(OpenFile file) : file_(std::move(file)) {}

  IOStatus Read(uint64_t offset, std::size_t count, const IOOptions&, Slice* result, char* scratch,
                Debug*) const override {
    return file_.Read(offset, count, result, scratch);
  }

 private:
  OpenFile file_;
};

class WritableFile : public rocksdb::FSWritableFile {
 public:
  explicit WritableFile(OpenFile file) : file_(std::move(file)) {}

  using FSWritableFile::Append;
  IOStatus Append(const Slice& data, const IOOptions&, Debug*) override {
    Device& device = file_.device;
    IOStatus status = device.Call("append", file_.name, Effect::kNeedsSpace, [&] {
      device.Append(file_.index, data.ToStringView());
      return IOStatus::OK();
    });
    if (!status.ok()) {
      // A write that fails may have landed: not at all, in part or whole.
      const std::lock_guard lock(device.mutex);
      device.Append(file_.index, {data.data(), data.size() * (data.size() % 3) / 2});
    }
    return status;
  }
  IOStatus Sync(const IOOptions&, Debug*) override {
    return file_.device.Call("sync", file_.name, Effect::kNeedsSpace, [&] {
      DiskState::File& file = file_.device.state.files[file_.index];
      if (!file_.device.Ignores(file_.name)) file.synced = file.size;
      return IOStatus::OK();
    });
  }
  IOStatus Close(const IOOptions&, Debug*) override {
    return file_.device.Call("close", file_.name, Effect::kLooks, [] { return IOStatus::OK(); });
  }
  IOStatus Flush(const IOOptions&, Debug*) override { return {}; }
  bool IsSyncThreadSafe() const override { return true; }
  uint64_t GetFileSize(const IOOptions&, Debug*) override {
    const std::lock_guard lock(file_.device.mutex);
    return file_.device.state.files[file_.index].size;
  }

 private:
  OpenFile file_;
};

class Directory : public rocksdb::FSDirectory {
 public:
  Directory(Device& device, bool parent) : device_(device), parent_(parent) {}

  IOStatus Fsync(const IOOptions&, Debug*) override {
    const std::string name = parent_ ? ".." : ".";
    return device_.Call("sync", name, Effect::kNeedsSpace, [&] {
      DiskState& state = device_.state;
      if (device_.Ignores(name)) return IOStatus::OK();
      if (parent_) {
        state.folder_synced = state.folder_exists;
      } else {
        state.listings.erase(state.listings.begin(), state.listings.end() - 1);
      }
      return IOStatus::OK();
    });
  }
  IOStatus Close(const IOOptions&, Debug*) override { return {}; }

 private:
  Device& device_;
  bool parent_;
};

class MemoryFileSystem : public rocksdb::FileSystem {
 public:
  MemoryFileSystem(Device& device, std::filesystem::path folder)
      : device_(device), folder_(std::move(folder)) {}

  const char* Name() const override { return "SimulatedDisk"; }

  IOStatus NewSequentialFile(const std::string& path, const FileOptions&,
                             std::unique_ptr<rocksdb::FSSequentialFile>* file, Debug*) override {
    return Open<SequentialFile>(path, *file);
  }
  IOStatus NewRandomAccessFile(const std::string& path, const FileOptions&,
                               std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                               Debug*) override {
    return Open<RandomAccessFile>(path, *file);
  }
  IOStatus ReopenWritableFile(const std::string& path, const FileOptions&,
                              std::unique_ptr<rocksdb::FSWritableFile>* file, Debug*) override {
    return Open<WritableFile>(path, *file);
  }
  IOStatus NewWritableFile(const std::string& path, const FileOptions&,
                           std::unique_ptr<rocksdb::FSWritableFile>* file, Debug*) override {
    return device_.Call("create", NameOf(path), Effect::kNeedsSpace, [&] {
      const std::size_t index = device_.state.files.size();
      device_.state.files.push_back({&device_.state.shared_bytes->emplace_back()});
      device_.Relist("", path, index);
      *file = std::make_unique<WritableFile>(OpenFile{device_, NameOf(path), index});
      return IOStatus::OK();
    });
  }
  IOStatus NewDirectory(const std::string& path, const IOOptions&,
                        std::unique_ptr<rocksdb::FSDirectory>* directory, Debug*) override {
    return device_.Call("open", ".", Effect::kLooks, [&] {
      *directory = std::make_unique<Directory>(device_, !IsFolder(path));
      return IOStatus::OK();
    });
  }

  IOStatus RenameFile(const std::string& from, const std::string& to, const IOOptions&,
                      Debug*) override {
    return device_.CallOn("rename", from, Effect::kNeedsSpace,
                          [&](std::size_t file) { device_.Relist(from, to, file); });
  }
  IOStatus LinkFile(const std::string& from, const std::string& to, const IOOptions&,
                    Debug*) override {
    return device_.CallOn("link", from, Effect::kNeedsSpace,
                          [&](std::size_t file) { device_.Relist("", to, file); });
  }
  IOStatus DeleteFile(const std::string& path, const IOOptions&, Debug*) override {
    return device_.CallOn("delete", path, Effect::kFrees,
                          [&](std::size_t file) { device_.Relist(path, "", file); });
  }

  IOStatus FileExists(const std::string& path, const IOOptions&, Debug*) override {
    if (IsFolder(path)) return {};
    const IOStatus status = device_.CallOn("find", path, Effect::kLooks, [](std::size_t) {});
    return status.IsPathNotFound() ? IOStatus::NotFound() : status;
  }
  IOStatus GetFileSize(const std::string& path, const IOOptions&, uint64_t* size, Debug*) override {
    return device_.CallOn("measure", path, Effect::kLooks,
                          [&](std::size_t file) { *size = device_.state.files[file].size; });
  }
  IOStatus GetChildren(const std::string& path, const IOOptions&, std::vector<std::string>* names,
                       Debug*) override {
    names->clear();
    if (!IsFolder(path)) return IOStatus::NotFound();
    return device_.Call("list", ".", Effect::kLooks, [&] {
      for (const auto& [name, file] : device_.state.listing()) names->push_back(name);
      return IOStatus::OK();
    });
  }

  IOStatus CreateDirIfMissing(const std::string& path, const IOOptions&, Debug*) override {
    if (!IsFolder(path)) return IOStatus::NotSupported("a second folder");
    return device_.Call("create", ".", Effect::kNeedsSpace, [&] {
      std::filesystem::create_directory(folder_);
      device_.state.folder_exists = true;
      return IOStatus::OK();
    });
  }
  IOStatus CreateDir(const std::string& path, const IOOptions& options, Debug* debug) override {
    return CreateDirIfMissing(path, options, debug);
  }
  IOStatus DeleteDir(const std::string&, const IOOptions&, Debug*) override {
    return IOStatus::NotSupported("deleting the folder");
  }
  IOStatus IsDirectory(const std::string& path, const IOOptions&, bool* is, Debug*) override {
    *is = IsFolder(path);
    return {};
  }

  IOStatus LockFile(const std::string& path, const IOOptions&, rocksdb::FileLock** lock,
                    Debug*) override {
    *lock = nullptr;
    return device_.Call("lock", NameOf(path), Effect::kLooks, [&] {
      *lock = &lock_;
      return IOStatus::OK();
    });
  }
  IOStatus UnlockFile(rocksdb::FileLock*, const IOOptions&, Debug*) override { return {}; }

  // Plenty, which tempts RocksDB to resume by itself after a full disk.
  IOStatus GetFreeSpace(const std::string&, const IOOptions&, uint64_t* bytes, Debug*) override {
    *bytes = uint64_t{1} << 40;
    return {};
  }
  IOStatus GetFileModificationTime(const std::string&, const IOOptions&, uint64_t* time,
                                   Debug*) override {
    *time = 0;
    return {};
  }
  IOStatus GetAbsolutePath(const std::string& path, const IOOptions&, std::string* absolute,
                           Debug*) override {
    *absolute = path;
    return {};
  }
  IOStatus GetTestDirectory(const IOOptions&, std::string*, Debug*) override {
    return IOStatus::NotSupported("a second folder");
  }

 private:
  template <typename File, typename Base>
  IOStatus Open(const std::string& path, std::unique_ptr<Base>& file) {
    return device_.CallOn("open", path, Effect::kLooks, [&](std::size_t index) {
      file = std::make_unique<File>(OpenFile{device_, NameOf(path), index});
    });
  }
  bool IsFolder(const std::string& path) const {
    return path.ends_with('/') ? IsFolder(path.substr(0, path.size() - 1))
                               : NameOf(path) == folder_.filename();
  }

  Device& device_;
  const std::filesystem::path folder_;
  rocksdb::FileLock lock_;
};

// RocksDB sleeps for a second after a failed flush, which a sweep would meet a thousand times.
class ImpatientEnv : public rocksdb::EnvWrapper {
 public:
  explicit ImpatientEnv(const std::shared_ptr<rocksdb::FileSystem>& file_system)
      : EnvWrapper(rocksdb::NewCompositeEnv(file_system)) {
    file_system_ = file_system;
  }
  void SleepForMicroseconds(int time) override {
    EnvWrapper::SleepForMicroseconds(std::min(time, 1000));
  }
};

}  // namespace

SimulatedDisk::SimulatedDisk(DiskState state, DiskHooks hooks)
    : device_(std::make_unique<Device>()),
      env_(std::make_unique<ImpatientEnv>(std::make_shared<MemoryFileSystem>(*device_, folder()))) {
  if (state.folder_exists) std::filesystem::create_directory(folder());
  device_->state = std::move(state);
  device_->hooks = std::move(hooks);
}

SimulatedDisk::~SimulatedDisk() = default;

DiskState SimulatedDisk::state() const {
  const std::lock_guard lock(device_->mutex);
  return device_->state;
}

void SimulatedDisk::FailAfter(uint64_t calls, Fault fault) {
  const std::lock_guard lock(device_->mutex);
  device_->fault = fault;
  device_->calls_to_fault = calls;
}

void SimulatedDisk::Heal() {
  const std::lock_guard lock(device_->mutex);
  device_->fault.reset();
}

std::string SimulatedDisk::failed_call() const {
  const std::lock_guard lock(device_->mutex);
  return device_->failed_call;
}

}  // namespace ladder::test
