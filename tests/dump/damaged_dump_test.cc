// A dump that is not as it was written is refused, and nothing is made from it.
#include <sys/stat.h>

#include <numeric>
#include <thread>

#include "dump/helpers.h"
#include "format/catalog.h"
#include "maintenance/dump/dump_file.h"

namespace ladder::test {
namespace {

using detail::FrameKind;
using Frames = std::vector<std::string>;

std::string Joined(const Frames& frames) {
  return std::accumulate(frames.begin(), frames.end(), std::string());
}

Frames SplitFrames(std::string_view dump) {
  Frames frames;
  for (; !dump.empty(); dump.remove_prefix(frames.back().size())) {
    frames.emplace_back(dump.substr(0, detail::PeekFrame(dump)->frame_bytes));
  }
  return frames;
}

std::string LittleEndian(uint64_t number, int bytes) {
  std::string out;
  for (int i = 0; i < bytes; ++i) detail::PutByte(out, number >> (8 * i));
  return out;
}

// Frames that are all in order, around pairs that DumpWriter would refuse. One serial is given out.
std::string DumpOf(const std::vector<detail::StoredPair>& pairs, uint64_t stated_pairs) {
  std::string dump = EncodeFrame(FrameKind::kDumpStart,
                                 LittleEndian(9, 8) + LittleEndian(9, 8) + LittleEndian(1, 8));
  const auto append = [&](FrameKind kind, const std::string& payload) {
    dump += EncodeFrame(kind, LittleEndian(detail::StoredChecksum(dump), 8) + payload);
  };
  for (const auto& [family, key, value] : pairs) {
    append(FrameKind::kDumpChunk, LittleEndian(static_cast<int>(family), 1) +
                                      LittleEndian(key.size(), 4).append(key) +
                                      LittleEndian(value.size(), 4).append(value));
  }
  append(FrameKind::kDumpEnd, LittleEndian(stated_pairs, 8));
  return dump;
}

class DamagedDump : public testing::Test {
 protected:
  std::string DumpWith(int members) const {
    const ScratchFolder scratch;
    const Store store = Must(Store::Open(scratch / "store"));
    LoadMembers(store, members);
    Must(Dump(store, scratch / "dump"));
    return ReadBytes(scratch / "dump");
  }
  Status RestoreFrom(const std::string& dump, const ProgressFunction& progress = {}) const {
    std::filesystem::remove(source_ / "dump");
    WriteBytes(source_ / "dump", dump);
    return Restore(source_ / "dump", place_ / "store", {}, progress);
  }
  testing::AssertionResult IsRefused(const std::string& dump, const std::string& words = "") const {
    const Status status = RestoreFrom(dump);
    if (!NamesIn(place_.path()).empty()) return testing::AssertionFailure() << "it made something";
    return Fails(status, Code::kDamaged, words);
  }

  ScratchFolder source_;
  ScratchFolder place_;
};

TEST_F(DamagedDump, AnyFlippedBit) {
  std::string dump = DumpWith(3);
  for (std::size_t bit = 0; bit < dump.size() * 8; ++bit) {
    dump[bit / 8] ^= static_cast<char>(1 << bit % 8);
    ASSERT_TRUE(IsRefused(dump)) << bit;
    dump[bit / 8] ^= static_cast<char>(1 << bit % 8);
  }
  EXPECT_TRUE(RestoreFrom(dump).ok());
}

TEST_F(DamagedDump, AnyShorterOrLongerFile) {
  const std::string dump = DumpWith(3);
  EXPECT_TRUE(IsRefused("", "the file is empty"));
  for (std::size_t size = 1; size < dump.size(); ++size) {
    ASSERT_TRUE(IsRefused(dump.substr(0, size), size < detail::kFrameHeaderBytes
                                                    ? "does not begin as a Ladder dump"
                                                    : "stops at byte " + std::to_string(size)));
  }
  for (const std::string& more : {std::string(1, '\0'), SplitFrames(dump).back(), dump}) {
    EXPECT_TRUE(IsRefused(dump + more, "past its end, at byte " + std::to_string(dump.size())));
  }
}

TEST_F(DamagedDump, AnyDroppedRepeatedMovedOrForeignFrame) {
  const Frames whole = SplitFrames(DumpWith(7000));
  const Frames other = SplitFrames(DumpWith(7001));
  ASSERT_GE(whole.size(), 6);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const bool chunk = i > 0 && i + 1 < whole.size();
    const std::string words = chunk ? "missing, repeated or moved frame" : "";
    Frames frames = whole;
    frames[i].clear();
    EXPECT_TRUE(IsRefused(Joined(frames), words)) << i;
    frames[i] = whole[i] + whole[i];
    EXPECT_TRUE(IsRefused(Joined(frames), words)) << i;
    frames[i] = other.at(i);
    EXPECT_TRUE(IsRefused(Joined(frames), words)) << i;
    for (std::size_t j = 0; j < i; ++j) {
      frames = whole;
      std::swap(frames[i], frames[j]);
      EXPECT_TRUE(IsRefused(Joined(frames))) << i << " and " << j;
    }
  }
}

TEST_F(DamagedDump, IsFoundBeforeAnythingIsBuilt) {
  std::string dump = DumpWith(7000);
  dump.back() ^= 1;
  std::set<std::string, std::less<>> stages;
  const Status status = RestoreFrom(dump, [&](const Progress& progress) {
    stages.emplace(progress.stage);
    return true;
  });
  EXPECT_TRUE(Fails(status, Code::kDamaged, "fails its checksum"));
  EXPECT_EQ(stages, (decltype(stages){"checking the dump"}));
}

TEST_F(DamagedDump, AHugeLengthIsRefusedWithoutReadingOn) {
  const std::string header("LDRD\0\0\0\1\x7f\xff\xff\xff", detail::kFrameHeaderBytes);
  std::size_t asked = 0;
  const Status status = detail::Guard([&] {
    const detail::DumpReader reader([&](char* buffer, std::size_t bytes) {
      asked += bytes;
      return header.copy(buffer, bytes);
    });
  });
  EXPECT_TRUE(Fails(status, Code::kDamaged, "damaged frame at byte 0"));
  EXPECT_EQ(asked, header.size());
}

TEST_F(DamagedDump, WrongContentUnderRightChecksums) {
  using detail::Family;
  const detail::TreeId tree(1, 1, true);
  const std::string ana = TreeKey(tree, "ana");
  const std::string bo = TreeKey(tree, "bo");
  const std::string unissued = TreeKey(detail::TreeId(2, 1, true), "ana");
  const std::string node = NodeKey(tree, 0);
  const std::string board = detail::EncodeBoard({.id = 2, .trees = {tree}});
  const std::string_view first("\0\2\2", 3);
  const std::string_view second("\0\2\4", 3);
  const std::vector<std::pair<std::string, std::vector<detail::StoredPair>>> cases = {
      {"sequence of keys", {{Family::kMembers, bo, first}, {Family::kMembers, ana, second}}},
      {"sequence of keys", {{Family::kMembers, ana, first}, {Family::kMembers, ana, second}}},
      {"sequence of keys", {{Family::kMembers, ana, first}, {Family::kRecords, "z", ""}}},
      {"sequence of keys", {{Family::kRecords, "", ""}}},
      {"sequence of keys", {{Family::kRecords, "k", ""}}},
      {"sequence of keys", {{Family::kRecords, node, ""}}},
      {"is malformed", {{Family::kOrder, ana, first}}},
      {"a member's score is malformed", {{Family::kMembers, ana, "\1"}}},
      {"a board's record is malformed", {{Family::kRecords, "barena", "junk"}}},
      {"serial number 2", {{Family::kMembers, unissued, first}}},
      {"serial number 2", {{Family::kRecords, "barena", board}}},
      {"same position", {{Family::kMembers, ana, first}, {Family::kMembers, bo, first}}},
  };
  for (const auto& [words, pairs] : cases)
    EXPECT_TRUE(IsRefused(DumpOf(pairs, pairs.size()), words));
  const std::vector<detail::StoredPair> sound = {{Family::kMembers, ana, first},
                                                 {Family::kMembers, bo, second}};
  EXPECT_TRUE(IsRefused(DumpOf(sound, 3), "as many keys as it says"));
  EXPECT_TRUE(RestoreFrom(DumpOf(sound, 2)).ok());
}

TEST_F(DamagedDump, SomethingElseIsNamed) {
  EXPECT_TRUE(IsRefused("name,points\nana,90\n", "does not begin as a Ladder dump"));
  EXPECT_TRUE(IsRefused(detail::EncodeHead({}), "does not begin as a Ladder dump"));
  EXPECT_TRUE(Fails(Restore(source_ / "none", place_ / "store"), Code::kNotFound, "none"));
  EXPECT_TRUE(Fails(Restore(source_.path(), place_ / "store"), Code::kInvalidArgument, "a folder"));
  EXPECT_EQ(NamesIn(place_.path()), Names{});
}

TEST_F(DamagedDump, APipeHasTheSameChecks) {
  const std::string dump = DumpWith(7000);
  ASSERT_EQ(mkfifo((source_ / "pipe").c_str(), 0600), 0);
  const auto restore = [&](const std::string& bytes) {
    const std::jthread writer([&] { WriteBytes(source_ / "pipe", bytes); });
    return Restore(source_ / "pipe", place_ / "store");
  };
  EXPECT_TRUE(Fails(restore(dump.substr(0, dump.size() - 1)), Code::kDamaged, "cut short"));
  EXPECT_EQ(NamesIn(place_.path()), Names{});
  Must(restore(dump));
  EXPECT_EQ(Must(Must(OpenExisting(place_ / "store").OpenBoard("large")).Size()), 7000);
}

}  // namespace
}  // namespace ladder::test
