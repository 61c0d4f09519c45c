// Where a dump, a restore or a backup goes: never over anything, and never in part.
#include <sys/resource.h>

#include <csignal>

#include "dump/helpers.h"

namespace ladder::test {
namespace {

namespace fs = std::filesystem;

// While it lives, files cannot grow past a size, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit limit{bytes, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &usual_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit usual_{};
};

class Targets : public testing::TestWithParam<std::string> {
 protected:
  Targets() {
    LoadMembers(store_, 10);
    Must(Dump(store_, source_ / "dump"));
  }

  bool makes_folder() const { return GetParam() != "Dump"; }
  Status Make(const fs::path& target, const ProgressFunction& progress = {}) const {
    if (GetParam() == "Dump") return Dump(store_, target, progress);
    if (GetParam() == "Backup") return Backup(store_, target, progress);
    return Restore(source_ / "dump", target, {}, progress);
  }
  void ExpectWhole(const fs::path& target) const {
    if (makes_folder()) {
      EXPECT_EQ(Describe(OpenExisting(target)), Describe(store_));
    } else {
      EXPECT_EQ(ReadBytes(target), ReadBytes(source_ / "dump"));
    }
  }
  // Calls `action` once, when the target is partly made.
  static ProgressFunction Midway(const std::function<void()>& action) {
    return [action, done = false](const Progress& progress) mutable {
      if (progress.stage.ends_with("members") && !std::exchange(done, true)) action();
      return true;
    };
  }

  ScratchFolder source_;
  ScratchFolder place_;
  Store store_ = Must(Store::Open(source_ / "store"));
  fs::path target_ = place_ / "target";
};

INSTANTIATE_TEST_SUITE_P(, Targets, testing::Values("Dump", "Restore", "Backup"),
                         [](const auto& kind) { return kind.param; });

TEST_P(Targets, AreNeverOverwritten) {
  WriteBytes(place_ / "file", "mine");
  fs::create_directory(place_ / "folder");
  WriteBytes(place_ / "folder/.note", "mine");
  fs::create_symlink(place_ / "nowhere", place_ / "link");
  Must(Must(Store::Open(place_ / "store")).Close());
  const auto store_files = FilesIn(place_ / "store");

  for (const char* name : {"file", "folder", "link", "store"}) {
    EXPECT_TRUE(Fails(Make(place_ / name), Code::kConflict, "already exists")) << name;
  }
  EXPECT_EQ(NamesIn(place_.path()), (Names{"file", "folder", "link", "store"}));
  EXPECT_EQ(ReadBytes(place_ / "file"), "mine");
  EXPECT_EQ(NamesIn(place_ / "folder"), Names{".note"});
  EXPECT_TRUE(FilesIn(place_ / "store") == store_files);
}

TEST_P(Targets, YieldToWhatTakesTheNameMeanwhile) {
  const fs::path rival = makes_folder() ? target_ / "note" : target_;
  const auto take_name = [&] {
    fs::create_directories(rival.parent_path());
    WriteBytes(rival, "mine");
  };
  EXPECT_TRUE(Fails(Make(target_, Midway(take_name)), Code::kConflict, "already exists"));
  EXPECT_EQ(ReadBytes(rival), "mine");
  EXPECT_EQ(NamesIn(place_.path()), Names{"target"});
}

TEST_P(Targets, TakeThePlaceOfAnEmptyFolderIfTheyAreStores) {
  fs::create_directory(target_);
  fs::permissions(target_, fs::perms::owner_all);
  if (!makes_folder()) {
    EXPECT_TRUE(Fails(Make(target_), Code::kConflict, "name a new file"));
    EXPECT_TRUE(Fails(Make(place_ / "new/"), Code::kInvalidArgument, "names a folder"));
    return;
  }
  Must(Make(place_ / "target/"));
  ExpectWhole(target_);
  EXPECT_EQ(fs::status(target_).permissions(), fs::perms::owner_all);
}

TEST_P(Targets, MayHaveNewParentsAndTheLongestName) {
  const fs::path target = place_ / "a/b" / std::string(255, 'n');
  Must(Make(target));
  ExpectWhole(target);
  EXPECT_EQ(NamesIn(place_ / "a/b").size(), 1);
}

TEST_P(Targets, ThatCannotBeAreRefused) {
  EXPECT_TRUE(Fails(Make(""), Code::kInvalidArgument, "is not a path"));
  EXPECT_TRUE(Fails(Make(place_ / std::string("a\0b", 3)), Code::kInvalidArgument, "not a path"));
  EXPECT_TRUE(Fails(Make(source_ / "dump/under"), Code::kIoError, "Not a directory"));
  if (GetParam() != "Restore") {
    EXPECT_TRUE(Fails(Make(source_ / "store/./in"), Code::kInvalidArgument, "inside the store"));
    Must(Make(source_ / "store-beside"));
  }
  EXPECT_EQ(NamesIn(place_.path()), Names{});
}

TEST_P(Targets, AppearOnlyWhenWholeAndLeaveNothingIfCancelled) {
  int cancellations = 0;
  for (;; ++cancellations) {
    int reports = 0;
    const Status status = Make(target_, [&](const Progress& progress) {
      EXPECT_FALSE(fs::exists(target_));
      EXPECT_TRUE(progress.total == 0 || progress.done <= progress.total);
      return reports++ < cancellations;
    });
    if (status.ok()) break;
    ASSERT_EQ(status.code(), Code::kCancelled);
    ASSERT_EQ(NamesIn(place_.path()), Names{});
  }
  EXPECT_GE(cancellations, 2);
  ExpectWhole(target_);
  EXPECT_EQ(NamesIn(place_.path()), Names{"target"});
}

TEST_P(Targets, LeaveNothingOnAFullDisk) {
  LoadMembers(store_, 8000);
  fs::remove(source_ / "dump");
  Must(Dump(store_, source_ / "dump"));
  // The limit would strike the store's background work too, so it is left with none.
  Must(Purge(store_));
  Must(store_.Sync());
  for (const rlim_t bytes : {0, 100, 50'000}) {
    const Status status = [&] {
      const FileSizeLimit limit(bytes);
      return Make(target_);
    }();
    EXPECT_TRUE(Fails(status, Code::kIoError, "File too large")) << bytes;
    EXPECT_EQ(NamesIn(place_.path()), Names{});
  }
  Must(Must(store_.OpenBoard("large")).Submit("still-writable", 1));
}

TEST_P(Targets, HaveOneWriterAtATime) {
  Status second;
  Must(Make(target_, Midway([&] { second = Make(target_); })));
  EXPECT_TRUE(Fails(second, Code::kBusy, "is being written"));
  ExpectWhole(target_);
}

TEST_P(Targets, ClearWhatACrashedAttemptLeft) {
  const ScratchFolder crashed;
  Must(Make(target_,
            Midway([&] { fs::copy(place_.path(), crashed.path(), fs::copy_options::recursive); })));
  ASSERT_EQ(NamesIn(crashed.path()), Names{"target.ladder-partial"});
  Must(Make(crashed / "target"));
  ExpectWhole(crashed / "target");
  EXPECT_EQ(NamesIn(crashed.path()), Names{"target"});
}

TEST(Backups, ShareNoFileWithTheStoreAndCannotCloseIt) {
  const ScratchFolder scratch;
  const Store store = MakeSample(scratch / "store");
  Status closed;
  Must(Backup(store, scratch / "backup", [&](const Progress& /*progress*/) {
    closed = store.Close();
    return true;
  }));
  EXPECT_EQ(closed.code(), Code::kInvalidArgument);
  for (const std::string& name : NamesIn(scratch / "backup")) {
    EXPECT_EQ(fs::hard_link_count(scratch / "backup" / name), 1) << name;
  }
}

}  // namespace
}  // namespace ladder::test
