// A restore or a backup into a folder that a rename cannot replace, such as a newly mounted disk.
#include "dump/helpers.h"
#include "dump/sync_watch.h"

namespace ladder::test {
namespace {

namespace fs = std::filesystem;

class NewMount : public testing::TestWithParam<std::string> {
 protected:
  NewMount() {
    LoadMembers(store_, 10);
    Must(Dump(store_, source_ / "dump"));
    Must(store_.Close());
    store_ = Must(Store::Open(source_ / "store", {.read_only = true}));
    fs::create_directories(mount_ / "lost+found");
  }

  Status Make(const fs::path& target, const ProgressFunction& progress = {}) const {
    if (GetParam() == "Backup") return Backup(store_, target, progress);
    return Restore(source_ / "dump", target, {}, progress);
  }
  void ExpectWhole(const fs::path& target) const {
    const Store copy = OpenExisting(target);
    EXPECT_EQ(Describe(copy), Describe(store_));
    EXPECT_TRUE(Must(Verify(copy)).problems.empty());
  }

  ScratchFolder source_;
  ScratchFolder place_;
  Store store_ = Must(Store::Open(source_ / "store"));
  fs::path mount_ = place_ / "mount";
};

INSTANTIATE_TEST_SUITE_P(, NewMount, testing::Values("Restore", "Backup"),
                         [](const auto& kind) { return kind.param; });

TEST_P(NewMount, TakesOneStoreAndKeepsItsLostAndFound) {
  WriteBytes(mount_ / "lost+found/#12", "found");
  Must(Make(mount_, [&](const Progress& /*progress*/) {
    EXPECT_EQ(NamesIn(place_.path()), Names{"mount"});
    if (NamesIn(mount_).size() > 1) {
      EXPECT_TRUE(Fails(Make(mount_), Code::kBusy, "is being written"));
      EXPECT_FALSE(Store::Open(mount_).ok());
    }
    return true;
  }));
  EXPECT_FALSE(exists(mount_ / "store.ladder-partial"));
  EXPECT_TRUE(Fails(Make(mount_), Code::kConflict, "already exists"));
  ExpectWhole(mount_);
  EXPECT_EQ(ReadBytes(mount_ / "lost+found/#12"), "found");
}

TEST_P(NewMount, MayBeTheWorkingFolder) {
  const fs::path before = fs::current_path();
  fs::remove(mount_ / "lost+found");
  fs::current_path(mount_);
  EXPECT_TRUE(Make(".").ok());
  EXPECT_TRUE(fs::exists("LADDER"));
  fs::current_path(before);
  ExpectWhole(mount_);
}

TEST_P(NewMount, YieldsToAFileThatComesMeanwhile) {
  const auto intrude = [&](const Progress& /*progress*/) {
    WriteBytes(mount_ / "CURRENT", "mine");
    return true;
  };
  EXPECT_TRUE(Fails(Make(mount_, intrude), Code::kConflict, "already exists"));
  EXPECT_EQ(NamesIn(mount_), (Names{"CURRENT", "lost+found"}));
  EXPECT_EQ(ReadBytes(mount_ / "CURRENT"), "mine");
}

TEST_P(NewMount, IsLeftAsItWasByAnyFailedSync) {
  int failures = 0;
  for (int doomed = 0, syncs = 1; doomed < syncs; ++doomed) {
    syncs = 0;
    const SyncWatch watch(place_.path(), [&](bool /*is_folder*/) {
      return syncs++ == doomed ? SyncWatch::Answer::kFail : SyncWatch::Answer::kSync;
    });
    if (Make(mount_).ok()) {
      fs::remove_all(mount_);
      fs::create_directories(mount_ / "lost+found");
      continue;
    }
    ++failures;
    ++syncs;
    ASSERT_EQ(NamesIn(mount_), Names{"lost+found"}) << doomed;
  }
  EXPECT_GT(failures, 4);
}

TEST_P(NewMount, AfterAPowerCutHoldsTheStoreOrTakesItAgain) {
  const std::vector<FolderMoment> moments = [&] {
    SyncWatch watch(mount_, [](bool /*is_folder*/) { return SyncWatch::Answer::kSync; });
    Must(Make(mount_));
    return watch.Moments();
  }();
  int cut_while_moving = 0;
  for (const FolderMoment& moment : moments) {
    for (const Survivors survivors : {Survivors::kNothing, Survivors::kTopNames,
                                      Survivors::kAllNames, Survivors::kEverything}) {
      const ScratchFolder left;
      moment.SaveAs(left.path(), survivors);
      if (!exists(left / "LADDER")) {
        ASSERT_NE(&moment, &moments.back());
        // The earlier moments differ only inside the draft.
        if (!exists(left / "CURRENT") && (&moment - moments.data()) % 8 != 0) continue;
        cut_while_moving += exists(left / "CURRENT");
        Must(Make(left.path()));
      }
      ExpectWhole(left.path());
    }
  }
  EXPECT_GT(cut_while_moving, 0);
}

}  // namespace
}  // namespace ladder::test
