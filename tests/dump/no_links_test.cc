// A file system without hard links, such as exFAT or a virtual machine's shared folder.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>

#include "dump/helpers.h"

namespace ladder::test {
namespace {

std::atomic<int> link_error = 0;
std::atomic<int> links_refused = 0;

class WithoutLinks : public testing::TestWithParam<int> {
 protected:
  WithoutLinks() { link_error = GetParam(); }
  void TearDown() override { link_error = 0; }

  ScratchFolder place_;
};

INSTANTIATE_TEST_SUITE_P(, WithoutLinks, testing::Values(EPERM, EACCES, ENOSYS, EMLINK, ENOTSUP));

TEST_P(WithoutLinks, LoadsCheckpointsCopiesAndRepairsWork) {
  const Store store = OpenTuned(place_ / "store");
  LoadMembers(store, 3000);
  const Board board = Must(store.OpenBoard("large"));
  for (int i = 0; i < 300; ++i) Must(board.Submit("n" + std::to_string(i), i));
  Checkpoint(store);
  Must(Dump(store, place_ / "dump"));
  Must(Backup(store, place_ / "backup"));
  Must(Restore(place_ / "dump", place_ / "restored"));
  const std::string expected = Describe(store);
  Must(store.Close());
  Must(Repair(place_ / "store", {.salvage = true}));
  EXPECT_GT(links_refused, 0);

  for (const char* name : {"store", "backup", "restored"}) {
    for (const std::string& file : NamesIn(place_ / name))
      EXPECT_FALSE(file.starts_with("scratch"));
    const Store copy = OpenExisting(place_ / name);
    EXPECT_EQ(Describe(copy), expected) << name;
    EXPECT_TRUE(Must(Verify(copy)).problems.empty()) << name;
  }
}

TEST_P(WithoutLinks, ADumpYieldsToWhatTakesItsNameMeanwhile) {
  const Store store = Must(Store::Open(place_ / "store"));
  const auto take_name = [&](const Progress& /*progress*/) {
    WriteBytes(place_ / "dump", "mine");
    return true;
  };
  EXPECT_TRUE(Fails(Dump(store, place_ / "dump", take_name), Code::kConflict, "already exists"));
  EXPECT_EQ(ReadBytes(place_ / "dump"), "mine");
}

}  // namespace
}  // namespace ladder::test

// These take the place of the C library's, for RocksDB too.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int link(const char* from, const char* to) noexcept {
  if (ladder::test::link_error == 0) return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
  ++ladder::test::links_refused;
  errno = ladder::test::link_error;
  return -1;
}

// Such file systems often lack its flags as well.
extern "C" int renameat2(int from_folder, const char* from, int to_folder, const char* to,
                         unsigned flags) noexcept {
  if (ladder::test::link_error == 0 || flags == 0) {
    return static_cast<int>(syscall(SYS_renameat2, from_folder, from, to_folder, to, flags));
  }
  errno = EINVAL;
  return -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
