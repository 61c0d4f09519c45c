// Power cuts and failed syncs while a dump, a restore or a backup is being made.
#include <iostream>

#include "dump/helpers.h"
#include "dump/sync_watch.h"

namespace ladder::test {
namespace {

using Answer = SyncWatch::Answer;

class CutCopies : public testing::TestWithParam<std::string> {
 protected:
  CutCopies() {
    LoadMembers(OpenTuned(source_ / "store"), 30);
    store_ = Must(Store::Open(source_ / "store", {.read_only = true}));
    Must(Dump(*store_, source_ / "dump"));
  }

  Status Make(const std::filesystem::path& target) const {
    if (GetParam() == "Dump") return Dump(*store_, target);
    if (GetParam() == "Backup") return Backup(*store_, target);
    return Restore(source_ / "dump", target);
  }

  bool IsWhole(const std::filesystem::path& target) const {
    if (GetParam() == "Dump") return ReadBytes(target) == ReadBytes(source_ / "dump");
    const Result<Store> copy = Store::Open(target, {.read_only = true});
    return copy.ok() && Must(Verify(*copy)).problems.empty() &&
           Describe(*copy) == Describe(*store_);
  }

  std::vector<FolderMoment> Record(const SyncWatch::Policy& policy) const {
    const ScratchFolder place;
    SyncWatch watch(place.path(), policy);
    Must(Make(place / "new/copy"));
    return watch.Moments();
  }

  // Cuts that leave a part of the copy under its name, or lose a copy that was reported as made.
  int BrokenPromises(const std::vector<FolderMoment>& moments) const {
    int broken = 0;
    for (const FolderMoment& moment : moments) {
      for (const Survivors survivors : {Survivors::kNothing, Survivors::kTopNames,
                                        Survivors::kAllNames, Survivors::kEverything}) {
        const ScratchFolder left;
        moment.SaveAs(left.path(), survivors);
        const bool promised = &moment == &moments.back();
        broken += exists(left / "new/copy") ? !IsWhole(left / "new/copy") : promised;
      }
    }
    return broken;
  }

  ScratchFolder source_;
  std::optional<Store> store_;
};

TEST_P(CutCopies, AreWholeOrAbsentAtEverySync) {
  const std::vector<FolderMoment> moments = Record([](bool) { return Answer::kSync; });
  EXPECT_EQ(BrokenPromises(moments), 0);
  std::cout << moments.size() << " moments\n";
}

TEST_P(CutCopies, BreakWhenSyncsAreTakenOut) {
  for (const bool of_folders : {false, true}) {
    const auto policy = [&](bool is_folder) {
      return is_folder == of_folders ? Answer::kPretend : Answer::kSync;
    };
    EXPECT_GT(BrokenPromises({Record(policy).back()}), 0);
  }
}

TEST_P(CutCopies, LeaveNothingIfTheLastSyncFails) {
  const ScratchFolder place;
  const SyncWatch watch(
      place.path(), [&](bool) { return exists(place / "copy") ? Answer::kFail : Answer::kSync; });
  EXPECT_TRUE(Fails(Make(place / "copy"), Code::kIoError, "could not sync"));
  EXPECT_EQ(NamesIn(place.path()), Names{});
}

INSTANTIATE_TEST_SUITE_P(By, CutCopies, testing::Values("Dump", "Restore", "Backup"));

}  // namespace
}  // namespace ladder::test
