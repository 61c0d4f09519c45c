// Tagged fields, and the checks that test builds make of the library's own code.
#include "base/mutex.h"
#include "engine/fixture.h"
#include "format/archive.h"

namespace ladder::test {

namespace {

using detail::ArchiveReader;
using detail::ArchiveWriter;
using detail::FieldTag;
using detail::FrameKind;

// A record as three releases know it: with no tagged field, with one, and with two.
struct Options {
  uint64_t cap = 0;
  uint32_t limit = 10;
  std::string group{};

  friend bool operator==(const Options&, const Options&) = default;
};

void Fields(auto& archive, auto& all, int release) {
  archive.Length(all, 10);
  for (auto& options : all) {
    archive.Number(options.cap);
    if (release >= 1) archive.Tagged(FieldTag{1}, options.limit, uint32_t{10});
    if (release >= 2) archive.Tagged(FieldTag{2}, options.group);
  }
}

std::string Encode(const std::vector<Options>& all, int release) {
  ArchiveWriter archive;
  Fields(archive, all, release);
  return archive.Frame(FrameKind::kBoard);
}

Result<std::vector<Options>> Decode(const std::string& frame, int release) {
  return detail::Guard([&] {
    ArchiveReader archive(FrameKind::kBoard, frame, "the record");
    std::vector<Options> all;
    Fields(archive, all, release);
    archive.Require(archive.done());
    return all;
  });
}

TEST(TaggedFields, ChangeNoByteWhileTheyHaveTheirDefaults) {
  const std::vector<Options> plain = {{.cap = 5}, {.cap = 6}};
  EXPECT_EQ(Encode(plain, 2), Encode(plain, 0));
  EXPECT_EQ(detail::VersionOfFrame(Encode(plain, 2)), 1U);
  EXPECT_EQ(Must(Decode(Encode(plain, 0), 2)), plain);
  const std::vector<Options> limited = {{}, {.limit = 0}};
  EXPECT_EQ(Encode(limited, 2), Encode(limited, 1));
}

TEST(TaggedFields, ComeBackToTheirOwnRecordOrAreRefusedAsNewer) {
  const std::vector<Options> all = {{.group = "nz"}, {.cap = 1}, {.limit = 3, .group = "au"}};
  EXPECT_EQ(Must(Decode(Encode(all, 2), 2)), all);
  EXPECT_TRUE(Fails(Decode(Encode(all, 2), 1), Code::kNewerFormat, "does not know"));
}

TEST(LockOrder, IsCheckedInTestBuilds) {
  if (!detail::kChecksInvariants) GTEST_SKIP() << "this build has no assertions";
  detail::Mutex earlier(detail::LockRank::kWriter);
  detail::Mutex later(detail::LockRank::kCache);
  const detail::MutexLock held(later);
  EXPECT_DEATH(detail::MutexLock{earlier}, "broken invariant");
}

}  // namespace

}  // namespace ladder::test
