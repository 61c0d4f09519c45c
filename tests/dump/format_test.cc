// The promises of docs/format.md: old files open, newer ones are refused, and the bytes are as
// told.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "api/access.h"
#include "dump/helpers.h"
#include "format/frame.h"

namespace ladder::test {
namespace {

std::filesystem::path FixtureOf(uint32_t version) {
  return std::filesystem::path(LADDER_FIXTURES) / ("v" + std::to_string(version));
}

// The first frame as the next version would write it.
std::string WithNextVersion(std::string bytes) {
  const std::size_t checked = detail::PeekFrame(bytes)->frame_bytes - detail::kFrameChecksumBytes;
  bytes[7] = detail::kFormatVersion + 1;
  detail::StoreWord(&bytes[checked], XXH3_64bits(bytes.data(), checked));
  return bytes;
}

std::string NewerFormatWords() {
  return "has format version " + std::to_string(detail::kFormatVersion + 1) +
         ", and this Ladder reads up to version " + std::to_string(detail::kFormatVersion);
}

TEST(Format, TheFixturesOfEveryVersionOpen) {
  for (uint32_t version = 1; version <= detail::kFormatVersion; ++version) {
    EXPECT_NO_THROW(CheckFixture(FixtureOf(version))) << "version " << version;
  }
}

TEST(Format, TheCurrentFixtureStillDumpsToTheSameBytes) {
  const ScratchFolder scratch;
  const std::filesystem::path fixture = FixtureOf(detail::kFormatVersion);
  std::filesystem::copy(fixture / "store", scratch / "store");
  Must(Dump(OpenExisting(scratch / "store"), scratch / "dump"));
  EXPECT_TRUE(ReadBytes(scratch / "dump") == ReadBytes(fixture / "store.dump"));
}

TEST(Format, AStoreNamesNeitherItsHostNorItsPath) {
  const ScratchFolder scratch;
  const Store store = MakeSample(scratch / "store");
  Must(store.Close());
  int tables = 0;
  for (const auto& [name, bytes] : FilesIn(scratch / "store")) {
    tables += name.ends_with(".sst") ? 1 : 0;
    EXPECT_EQ(bytes.find("host.identity"), std::string::npos) << name;
    EXPECT_EQ(bytes.find(scratch.path().filename()), std::string::npos) << name;
  }
  EXPECT_GT(tables, 0);
}

TEST(Format, ANewerStoreIsRefusedByNameAndLeftAlone) {
  const ScratchFolder scratch;
  Must(MakeSample(scratch.path()).Close());
  WriteBytes(scratch / "LADDER", WithNextVersion(ReadBytes(scratch / "LADDER")));
  const auto files = FilesIn(scratch.path());
  for (const bool read_only : {false, true}) {
    EXPECT_TRUE(Fails(Store::Open(scratch.path(), {.read_only = read_only}).status(),
                      Code::kNewerFormat, NewerFormatWords()));
  }
  EXPECT_TRUE(FilesIn(scratch.path()) == files);
}

// Boost's archives can take their number format from the host.
TEST(Format, DoesNotDependOnTheLocale) {
  struct Grouping : std::numpunct<char> {
    std::string do_grouping() const override { return "\1"; }
    char do_decimal_point() const override { return ','; }
  };
  const ScratchFolder scratch;
  const Store store = MakeSample(scratch / "store");
  Must(Dump(store, scratch / "plain"));
  const std::locale usual = std::locale::global({std::locale(), new Grouping});
  EXPECT_TRUE(Restore(scratch / "plain", scratch / "copy").ok());
  EXPECT_TRUE(Dump(OpenExisting(scratch / "copy"), scratch / "grouped").ok());
  std::locale::global(usual);
  EXPECT_TRUE(ReadBytes(scratch / "grouped") == ReadBytes(scratch / "plain"));
}

TEST(Format, ANewerDumpIsRefusedByName) {
  const ScratchFolder scratch;
  WriteBytes(scratch / "dump",
             WithNextVersion(ReadBytes(FixtureOf(detail::kFormatVersion) / "store.dump")));
  EXPECT_TRUE(
      Fails(Restore(scratch / "dump", scratch / "store"), Code::kNewerFormat, NewerFormatWords()));
  EXPECT_EQ(NamesIn(scratch.path()), Names{"dump"});
}

TEST(Format, TheDocumentedExampleIsWhatIsStored) {
  using detail::Family;
  const ScratchFolder scratch;
  const Store store = Must(Store::Open(scratch.path()));
  Must(Must(store.OpenBoard("arena", {})).Submit("ana", 1200, {.metadata = "red"}));
  detail::Engine& engine = detail::Access::StateOf(store).core.engine();
  const auto stored = [&](Family family, std::string_view key) {
    return detail::ToHex(engine.database().Get(family, *detail::FromHex(key)).value());
  };
  const std::string journal = ReadBytes(scratch / "journal-0000000000000000");
  EXPECT_EQ(detail::ToHex(journal.substr(journal.size() - 66, 8)), "00000032ffffffcd");
  EXPECT_EQ(detail::ToHex(journal.substr(journal.size() - 50)),
            "01010202"
            "01"
            "2903616e610201e11204"
            "02"
            "136907706c617965727303616e616d6172656e610200"
            "066d0129616e610203726564");
  Checkpoint(store);
  EXPECT_EQ(stored(Family::kMembers, "0129616e61"), "01e11204");
  EXPECT_EQ(stored(Family::kOrder, "68012901"),
            "00"
            "0000000000000000"
            "0103616e61"
            "0100"
            "e11200"
            "0400");
  EXPECT_EQ(stored(Family::kRecords, "6d0129616e61"), "726564");
  EXPECT_EQ(stored(Family::kRecords, "63012900"), "000001000001");
}

}  // namespace
}  // namespace ladder::test
