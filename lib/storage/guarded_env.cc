#include "storage/guarded_env.h"

#include <rocksdb/file_system.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "storage/rocks.h"

namespace ladder::detail {
namespace {

using rocksdb::IODebugContext;
using rocksdb::IOOptions;
using rocksdb::IOStatus;

struct Latches {
  FailureLatch& any;
  FailureLatch& log;
};

class GuardedLog : public rocksdb::FSWritableFileOwnerWrapper {
 public:
  GuardedLog(std::unique_ptr<rocksdb::FSWritableFile> file, Latches latches)
      : FSWritableFileOwnerWrapper(std::move(file)), latches_(latches) {}

  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  IODebugContext* debug) override {
    return Absorb([&] { return target()->Append(data, options, debug); });
  }
  IOStatus Append(const rocksdb::Slice& data, const IOOptions& options,
                  const rocksdb::DataVerificationInfo& /*checksum*/,
                  IODebugContext* debug) override {
    return Append(data, options, debug);
  }
  IOStatus Sync(const IOOptions& options, IODebugContext* debug) override {
    return Absorb([&] { return target()->Sync(options, debug); });
  }
  IOStatus Close(const IOOptions& options, IODebugContext* debug) override {
    const IOStatus closed = target()->Close(options, debug);
    return Absorb([&] { return IOStatus(closed); });
  }

 private:
  template <typename Call>
  IOStatus Absorb(const Call& call) {
    if (latches_.log.tripped()) return {};
    const IOStatus status = call();
    if (status.ok()) return {};
    const Status cause = Guard([&] { CheckRocks(status, "write the store's log"); });
    latches_.any.Trip(cause);
    latches_.log.Trip(cause);
    return {};
  }

  Latches latches_;
};

// The latest reads of one sorted file by its first opener, with their offsets.
using KeptReads = std::deque<std::pair<uint64_t, std::string>>;

class GuardedTable : public rocksdb::FSRandomAccessFileOwnerWrapper {
 public:
  GuardedTable(std::unique_ptr<rocksdb::FSRandomAccessFile> file, FailureLatch& failure,
               std::shared_ptr<KeptReads> kept)
      : FSRandomAccessFileOwnerWrapper(std::move(file)),
        failure_(failure),
        kept_(std::move(kept)),
        is_first_opener_(kept_->empty()) {}

  IOStatus Read(uint64_t offset, std::size_t count, const IOOptions& options,
                rocksdb::Slice* result, char* scratch, IODebugContext* debug) const override {
    for (const auto& [at, bytes] : *kept_) {
      if (at != offset || bytes.size() != count) continue;
      *result = {scratch, bytes.copy(scratch, count)};
      return {};
    }
    IOStatus status = target()->Read(offset, count, options, result, scratch, debug);
    if (!status.ok()) {
      failure_.Trip(Guard([&] { CheckRocks(status, "read a sorted file"); }));
    } else if (is_first_opener_ && count <= kLargestBlock) {
      kept_->emplace_back(offset, result->ToStringView());
      if (kept_->size() > kReadsToFindAKey) kept_->pop_front();
    }
    return status;
  }

 private:
  // The top of the index, then up to three blocks, each with its part of the index.
  static constexpr std::size_t kReadsToFindAKey = 7;
  static constexpr std::size_t kLargestBlock = 128 << 10;

  FailureLatch& failure_;
  const std::shared_ptr<KeptReads> kept_;
  const bool is_first_opener_;
};

bool IsScratchPath(std::string_view path) {
  return path.substr(path.rfind('/') + 1).starts_with(kScratchPrefix);
}

// File systems refuse hard links with several errors, of which RocksDB knows only ENOTSUP and
// EXDEV. Its status keeps just the text of the others.
bool MeansNoLinks(const IOStatus& status) {
  return !status.ok() &&
         std::ranges::any_of(std::array{EPERM, EACCES, ENOSYS, EMLINK}, [&](int error) {
           return status.ToString().ends_with(std::generic_category().message(error));
         });
}

class GuardedFileSystem : public rocksdb::FileSystemWrapper {
 public:
  GuardedFileSystem(const rocksdb::Env& base, Latches latches)
      : FileSystemWrapper(base.GetFileSystem()), latches_(latches) {}

  const char* Name() const override { return "GuardedFileSystem"; }

  IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           IODebugContext* debug) override {
    if (latches_.log.tripped()) return IOStatus::IOError(latches_.log.cause().message());
    IOStatus status = target()->NewWritableFile(path, options, file, debug);
    if (status.ok() && path.ends_with(".log")) {
      *file = std::make_unique<GuardedLog>(std::move(*file), latches_);
    }
    return status;
  }

  IOStatus NewRandomAccessFile(const std::string& path, const rocksdb::FileOptions& options,
                               std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                               IODebugContext* debug) override {
    IOStatus status = target()->NewRandomAccessFile(path, options, file, debug);
    if (status.ok() && IsScratchPath(path)) {
      const MutexLock lock(mutex_);
      const auto kept = kept_reads_.try_emplace(path, std::make_shared<KeptReads>()).first;
      *file = std::make_unique<GuardedTable>(std::move(*file), latches_.any, kept->second);
    }
    return status;
  }

  IOStatus LinkFile(const std::string& from, const std::string& to, const IOOptions& options,
                    IODebugContext* debug) override {
    if (latches_.any.tripped()) return IOStatus::IOError(latches_.any.cause().message());
    IOStatus status = target()->LinkFile(from, to, options, debug);
    // On this answer an ingest copies the file.
    return MeansNoLinks(status) ? IOStatus::NotSupported("hard links") : status;
  }

  IOStatus DeleteFile(const std::string& path, const IOOptions& options,
                      IODebugContext* debug) override {
    if (latches_.any.tripped() && path.ends_with(".sst")) return {};
    {
      const MutexLock lock(mutex_);
      kept_reads_.erase(path);
    }
    return target()->DeleteFile(path, options, debug);
  }

 private:
  Latches latches_;
  Mutex mutex_{LockRank::kLeaf};
  std::map<std::string, std::shared_ptr<KeptReads>> kept_reads_ LADDER_GUARDED_BY(mutex_);
};

class GuardedEnv : public rocksdb::EnvWrapper {
 public:
  GuardedEnv(rocksdb::Env* base, Latches latches) : EnvWrapper(base) {
    file_system_ = std::make_shared<GuardedFileSystem>(*base, latches);
    system_clock_ = base->GetSystemClock();
  }
};

}  // namespace

std::unique_ptr<rocksdb::Env> NewGuardedEnv(rocksdb::Env* base, FailureLatch& any_failure,
                                            FailureLatch& wal_failure) {
  return std::make_unique<GuardedEnv>(base, Latches{any_failure, wal_failure});
}

}  // namespace ladder::detail
