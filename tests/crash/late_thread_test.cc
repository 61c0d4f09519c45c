// A RocksDB thread that the scheduler leaves waiting at the worst moment. This is a program of its
// own, because it replaces the C library's pthread_cond_wait.
#include <gtest/gtest.h>
#include <pthread.h>
#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <array>
#include <atomic>
#include <chrono>
#include <future>
#include <limits>
#include <thread>

#include "storage/database.h"
#include "storage/scanner.h"
#include "support/stores.h"

namespace {

using std::chrono::milliseconds;
using std::this_thread::sleep_for;

std::atomic<bool> compactions_wake_late = false;

bool IsCompactionThread() {
  std::array<char, 16> name{};
  pthread_getname_np(pthread_self(), name.data(), name.size());
  return std::string_view(name.data()).starts_with("rocksdb:low");
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  constexpr timespec kNever{std::numeric_limits<time_t>::max(), 0};
  const int result = pthread_cond_timedwait(condition, mutex, &kNever);
  if (compactions_wake_late && IsCompactionThread()) {
    pthread_mutex_unlock(mutex);
    sleep_for(milliseconds(400));
    pthread_mutex_lock(mutex);
  }
  return result;
}

namespace ladder::test {
namespace {

using detail::Family;

// Its manifest takes no write while it is stalled, so RocksDB's changes queue up.
class StallingFileSystem : public rocksdb::FileSystemWrapper {
 public:
  StallingFileSystem() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}
  const char* Name() const override { return "Stalling"; }

  rocksdb::IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                                    std::unique_ptr<rocksdb::FSWritableFile>* file,
                                    rocksdb::IODebugContext* debug) override {
    rocksdb::IOStatus status = target()->NewWritableFile(path, options, file, debug);
    if (status.ok() && path.find("MANIFEST") != std::string::npos) {
      *file = std::make_unique<Manifest>(std::move(*file), stalled);
    }
    return status;
  }

  std::atomic<bool> stalled = false;

 private:
  class Manifest : public rocksdb::FSWritableFileOwnerWrapper {
   public:
    Manifest(std::unique_ptr<rocksdb::FSWritableFile> file, std::atomic<bool>& stalled)
        : FSWritableFileOwnerWrapper(std::move(file)), stalled_(stalled) {}

    rocksdb::IOStatus Sync(const rocksdb::IOOptions& options,
                           rocksdb::IODebugContext* debug) override {
      while (stalled_) sleep_for(milliseconds(1));
      return target()->Sync(options, debug);
    }

   private:
    std::atomic<bool>& stalled_;
  };
};

detail::Image ImageOf(std::initializer_list<std::string_view> keys, std::string_view value) {
  detail::Image image;
  image[Family::kRecords].Add("record", value);
  for (const std::string_view key : keys) image[Family::kOrder].Add(key, value);
  return image;
}

// The pauses only put the three in order. On a slow machine the test can miss, but cannot fail.
TEST(LateCompaction, DoesNotHideOldKeysFromACheckpoint) {
  const ScratchFolder scratch;
  const auto disk = std::make_shared<StallingFileSystem>();
  const std::unique_ptr<rocksdb::Env> env = rocksdb::NewCompositeEnv(disk);
  detail::Database database(scratch / "store", {.largest_batched_image = 2, .env = env.get()});
  database.WriteImage(ImageOf({"y", "z"}, "old"));  // Into the last level.
  for (const std::string_view key : {"a", "b"}) {
    database.WriteImage(ImageOf({key}, "old"));
    database.Flush();
  }

  const auto start = [](auto work) {
    std::future<void> done = std::async(std::launch::async, work);
    sleep_for(milliseconds(100));
    return done;
  };
  disk->stalled = true;
  // An ingest first reserves file numbers in the manifest. So the second writes the third's change
  // along with its own, and goes on.
  std::array steps = {start([&] { database.Compact(Family::kRecords, {}); }), start([&] {
                        database.WriteImage(ImageOf({"a", "b"}, "new"));
                      }),
                      start([&] { database.Compact(Family::kOrder, {}); })};
  compactions_wake_late = true;
  disk->stalled = false;
  for (std::future<void>& step : steps) step.get();
  compactions_wake_late = false;

  std::string found;
  for (detail::Scanner scan(database, Family::kOrder, {}); scan.Valid(); scan.Next()) {
    found.append(scan.key()).append("=").append(scan.value()).append(" ");
  }
  EXPECT_EQ(found, "a=new b=new y=old z=old ");
}

}  // namespace
}  // namespace ladder::test
