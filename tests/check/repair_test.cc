// Repair of stores that will not open, salvage, and repair beside writers.
#include <atomic>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

#include "check/fixture.h"
#include "format/journal_batch.h"
#include "storage/scanner.h"
#include "support/version_1.h"

namespace ladder::test {
namespace {

namespace fs = std::filesystem;
using detail::Family;

void FlipByte(const fs::path& file, std::streamoff offset) {
  std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
  const int byte = stream.seekg(offset).get();
  stream.seekp(offset).put(static_cast<char>(~byte));
}

class RepairTest : public CheckTest {
 protected:
  Code OpenCode() const { return Store::Open(folder_, {.read_only = true}).status().code(); }

  void ExpectSound() {
    const Store store = Open();
    EXPECT_EQ(ContentsOf(store), contents_);
    Must(Must(store.OpenBoard("arena")).Submit("new", 3));
    EXPECT_EQ(Must(Verify(store)).problems, Lines{});
  }

  // Sees a plain repair refuse, and gives what salvage then drops.
  Lines Salvage() {
    EXPECT_TRUE(Mentions(Must(Verify(folder_)).problems, "the store cannot be opened"));
    const Status refusal = Repair(folder_).status();
    EXPECT_EQ(refusal.code(), Code::kDamaged);
    EXPECT_TRUE(Mentions({refusal.message()}, "only salvage can go on"));
    EXPECT_NE(OpenCode(), Code::kOk);
    const RepairReport report = Must(Repair(folder_, {.salvage = true}));
    EXPECT_EQ(report.remaining, Lines{});
    return report.dropped;
  }

  // Of WriteAndKill's ten commits, which are numbered 4 to 13.
  int SurvivingWrites() {
    const Store store = Open();
    const Board arena = Must(store.OpenBoard("arena"));
    int kept = 0;
    while (kept < 10 && Must(arena.Find("m" + std::to_string(kept)))->score == 100 + kept) ++kept;
    for (int i = kept; i < 10; ++i) {
      EXPECT_EQ(Must(arena.Find("m" + std::to_string(i)))->score, Score(i / 2));
    }
    EXPECT_EQ(Must(Verify(store)).problems, Lines{});
    return kept;
  }

  std::vector<fs::path> FilesNamed(const std::string& extension) const {
    std::vector<fs::path> files;
    for (const fs::path& file : fs::directory_iterator(folder_)) {
      if (file.extension() == extension && fs::file_size(file) > 0) files.push_back(file);
    }
    std::ranges::sort(files);
    return files;
  }

  // The only one that holds anything.
  fs::path JournalFile() const {
    std::vector<fs::path> files = FilesNamed("");
    std::erase_if(files, [](const fs::path& file) {
      return !file.filename().string().starts_with("journal-");
    });
    EXPECT_EQ(files.size(), 1U);
    return files.at(0);
  }

  // Of the ten records that WriteAndKill leaves.
  void ReplaceRecord(std::size_t index, const std::string& bytes) const {
    std::string journal = (std::ostringstream() << std::ifstream(JournalFile()).rdbuf()).str();
    std::size_t begin = 0;
    const auto length = [&] {
      return detail::kJournalHeaderBytes +
             detail::JournalRecordBytes(journal.substr(begin)).value();
    };
    for (; index > 0; --index) begin += length();
    journal.replace(begin, length(), bytes);
    std::ofstream(JournalFile()) << journal;
  }

  void MakeVersion1() const {
    RawStore raw(folder_);
    RewriteAsVersion1(raw.database());
  }

  // Moves version 1's journal from RocksDB's log into a table.
  fs::path JournalTable() const {
    MakeVersion1();
    RawStore(folder_).database().Close();
    return FilesNamed(".sst").back();
  }

  // A table that holds all of one family.
  fs::path TableOf(Family family) const {
    RawStore raw(folder_);
    raw.database().Flush();
    raw.database().Compact(family, {});
    const std::vector<fs::path> before = FilesNamed(".sst");
    {
      const detail::Scanner first(raw.database(), family, {});
      raw.Put(family, std::string(first.key()), first.value());
    }
    raw.database().Compact(family, {});
    EXPECT_EQ(FilesNamed(".sst").size(), before.size());
    return FilesNamed(".sst").back();
  }
};

TEST_F(RepairTest, LeavesASoundStoreAsItIs) {
  WriteAndKill();
  const RepairReport report = Must(Repair(folder_, {.salvage = true}));
  EXPECT_EQ(report.problems, Lines{});
  EXPECT_EQ(report.dropped, Lines{});
  EXPECT_EQ(report.rebuilt_boards, 0U);
  ExpectSound();
}

TEST_F(RepairTest, KeepsAJournalThatDamagedCountsCannotReplay) {
  WriteAndKill();
  {
    RawStore raw(folder_);
    raw.Put(Family::kRecords, NodeKey(raw.Entries(), raw.LowestNode(raw.Entries())), "?");
  }
  ASSERT_EQ(OpenCode(), Code::kDamaged);
  const RepairReport report = Must(Repair(folder_));
  EXPECT_TRUE(Mentions(report.problems, "the journal could not be replayed"));
  EXPECT_EQ(report.dropped, Lines{});
  EXPECT_EQ(report.rebuilt_boards, 1U);
  ExpectSound();
}

TEST_F(RepairTest, GivesNoWrongRankWhenInterruptedAtAnyStep) {
  WriteAndKill();
  {
    RawStore raw(folder_);
    raw.Erase(Family::kRecords, NodeKey(raw.Entries(), detail::kRootNodeId));
  }
  int cancelled = 0;
  while (true) {
    int left = cancelled;
    const Status status = Repair(folder_, {}, [&](const Progress&) { return left-- > 0; }).status();
    if (status.ok()) break;
    ASSERT_EQ(status.code(), Code::kCancelled);
    ++cancelled;
    const Result<Store> store = Store::Open(folder_, {.read_only = true});
    const Status read =
        store.ok() ? Must(store->OpenBoard("arena")).Rank("m30").status() : store.status();
    // The last steps come after the board has been rebuilt.
    if (read.ok()) {
      EXPECT_EQ(Must(Verify(*store)).problems, std::vector<std::string>());
      break;
    }
    EXPECT_EQ(read.code(), Code::kDamaged);
  }
  EXPECT_GE(cancelled, 5);
  ExpectSound();
}

TEST_F(RepairTest, ReplacesAMissingOrderFile) {
  const fs::path table = TableOf(Family::kOrder);
  WriteAndKill();
  ASSERT_TRUE(fs::remove(table));
  ASSERT_EQ(OpenCode(), Code::kDamaged);
  const RepairReport report = Must(Repair(folder_));
  EXPECT_TRUE(Mentions(report.problems, "the order's files"));
  EXPECT_EQ(report.rebuilt_boards, 2U);
  ExpectSound();
}

TEST_F(RepairTest, ReplacesAnOrderFileWithAFlippedByte) {
  FlipByte(TableOf(Family::kOrder), 20);
  EXPECT_TRUE(Mentions(Problems(), R"(board "arena": the order: could not read the store)"));
  EXPECT_EQ(Must(Repair(folder_)).remaining, Lines{});
  ExpectSound();
}

TEST_F(RepairTest, SendsDamagedMemberFilesToABackup) {
  const fs::path table = TableOf(Family::kMembers);
  FlipByte(table, 20);
  const RepairReport report = Must(Repair(folder_, {.salvage = true}));
  EXPECT_TRUE(Mentions(report.remaining, "restore a backup"));
  EXPECT_EQ(report.dropped, Lines{});
  fs::rename(table, scratch_ / "table");
  EXPECT_TRUE(
      Mentions({Repair(folder_, {.salvage = true}).status().message()}, "restore a backup"));
  fs::rename(scratch_ / "table", table);
  FlipByte(table, 20);
  ExpectSound();
}

TEST_F(RepairTest, SalvagesAMalformedJournalRecord) {
  WriteAndKill();
  std::string framed = std::string(detail::kJournalHeaderBytes, ' ') + "?";
  detail::FillJournalHeader(framed);
  ReplaceRecord(7, framed);
  EXPECT_EQ(Salvage(), (Lines{"every commit after 10, of which there were at least 3",
                              R"(commit 12 changed member "m8" of board "arena")",
                              R"(commit 13 changed member "m9" of board "arena")"}));
  EXPECT_EQ(SurvivingWrites(), 7);
}

TEST_F(RepairTest, SalvagesAJournalWithAHole) {
  WriteAndKill();
  ReplaceRecord(2, "");
  EXPECT_EQ(Salvage().at(0), "every commit after 5, of which there were at least 8");
  EXPECT_EQ(SurvivingWrites(), 2);
}

// The rest of the file would otherwise pass for a record that a crash cut short.
TEST_F(RepairTest, SalvagesADamagedLengthInTheJournal) {
  WriteAndKill();
  FlipByte(JournalFile(), 1);
  RawStore(folder_).database().folder().WriteHead({.created = true, .synced_commit = 3});
  EXPECT_EQ(Salvage().size(), 1U);
  EXPECT_EQ(SurvivingWrites(), 0);
}

TEST_F(RepairTest, ReplacesAPageThatTheJournalChanges) {
  {
    RawStore raw(folder_);
    raw.Put(Family::kOrder, raw.FirstKey(detail::PagePart::kPage), "?");
  }
  {
    // Removals from a segment do not read it, but their checkpoint does.
    const Store store = Open();
    for (const char* member : {"m59", "m58", "m57"})
      Must(Must(store.OpenBoard("arena")).Remove(member));
    EXPECT_EQ(store.Close().code(), Code::kDamaged);
  }
  EXPECT_EQ(Must(Repair(folder_)).remaining, Lines{});
  EXPECT_EQ(ContentsOf(Open())["arena"].size(), 57U);
}

TEST_F(RepairTest, SalvagesAFlippedByteInTheLogOfVersion1) {
  WriteAndKill();
  MakeVersion1();
  const fs::path log = FilesNamed(".log").back();
  FlipByte(log, static_cast<std::streamoff>(fs::file_size(log) * 11 / 20));
  const Lines dropped = Salvage();
  EXPECT_TRUE(Mentions(dropped, "the write-ahead log from its first damaged record on"));
  const int kept = SurvivingWrites();
  EXPECT_GT(kept, 3);
  EXPECT_TRUE(Mentions(dropped, "every commit after " + std::to_string(3 + kept) +
                                    ", of which there were at least " + std::to_string(10 - kept)));
}

TEST_F(RepairTest, SalvagesAMissingJournalFile) {
  WriteAndKill();
  fs::remove(JournalFile());
  EXPECT_EQ(Salvage(), Lines{"every commit after 3, of which there were at least 10"});
  EXPECT_EQ(SurvivingWrites(), 0);
}

TEST_F(RepairTest, SalvagesAMissingJournalTable) {
  WriteAndKill();
  fs::remove(JournalTable());
  EXPECT_EQ(Salvage(), Lines{"every commit after 3, of which there were at least 10"});
  EXPECT_EQ(SurvivingWrites(), 0);
}

TEST_F(RepairTest, SalvagesAJournalTableUpToItsDamage) {
  WriteAndKill();
  // Each fills a block of the table, and the last is damaged.
  KillAfter([](const Board& arena) {
    std::string noise(5000, ' ');
    std::ranges::generate(noise, std::mt19937(1));
    for (const char* member : {"kept", "lost"}) {
      Must(arena.Submit(member, -1, {.metadata = noise}));
    }
  });
  FlipByte(JournalTable(), 8000);
  EXPECT_EQ(Salvage(), Lines{"every commit after 14, of which there were at least 1"});
  EXPECT_EQ(SurvivingWrites(), 10);
  EXPECT_EQ(ContentsOf(Open())["arena"].back().member, "kept");
}

TEST_F(RepairTest, SalvagesADamagedHeadFile) {
  WriteAndKill();
  FlipByte(folder_ / "LADDER", 14);
  EXPECT_TRUE(Mentions(Salvage(), "the LADDER file"));
  ExpectSound();
}

TEST_F(RepairTest, SalvagesAMissingHeadFile) {
  fs::remove(folder_ / "LADDER");
  EXPECT_TRUE(Mentions(Salvage(), "the LADDER file"));
  ExpectSound();
}

TEST_F(RepairTest, SalvagesAMissingMark) {
  WriteAndKill();
  RawStore(folder_).Erase(Family::kRecords, RecordKey(detail::RecordKind::kMark));
  EXPECT_TRUE(Mentions(Salvage(), "the checkpoint mark"));
  ExpectSound();
}

TEST_F(RepairTest, NeverTouchesWhatIsNotAFreeStore) {
  EXPECT_EQ(Repair(scratch_ / "none", {.salvage = true}).status().code(), Code::kNotFound);
  const fs::path other = scratch_ / "other";
  fs::create_directory(other);
  for (const char* name : {"notes.txt", "LADDER"}) {
    std::ofstream(other / name) << "mine";
    const auto before = FilesIn(other);
    EXPECT_FALSE(Repair(other, {.salvage = true}).ok());
    EXPECT_TRUE(FilesIn(other) == before);
  }
  EXPECT_FALSE(fs::exists(scratch_ / "none"));
  const Store store = OpenToRead();
  EXPECT_EQ(Repair(folder_).status().code(), Code::kBusy);
  EXPECT_EQ(Repair(store).status().code(), Code::kUnavailable);
}

TEST_F(RepairTest, RefusesTwoBoardsThatShareATree) {
  {
    RawStore raw(folder_);
    raw.Put(Family::kRecords, RecordKey(detail::RecordKind::kBoard, "twin"),
            EncodeBoard(raw.Board("laps")));
  }
  const RepairReport report = Must(Repair(folder_, {.salvage = true}));
  EXPECT_TRUE(Mentions(report.remaining, "tree 5 belongs to another board too; restore a backup"));
  EXPECT_EQ(ContentsOf(Open())["laps"], contents_["laps"]);
}

TEST_F(RepairTest, MendsAnOpenStoreBesideAWriter) {
  {
    RawStore raw(folder_);
    raw.Put(Family::kRecords, NodeKey(raw.Entries(), 99'999), "unreachable");
  }
  const Store store = Open();
  const Board arena = Must(store.OpenBoard("arena"));
  std::atomic<bool> done = false;
  uint64_t written = 0;
  std::thread writer([&] {
    while (!done) Must(arena.Submit("w" + std::to_string(written++), 1000));
  });
  const Result<RepairReport> report = Repair(store);
  done = true;
  writer.join();
  EXPECT_EQ(Must(report).rebuilt_boards, 1U);
  EXPECT_EQ(Must(arena.Rank("m59")), written + 1);
  EXPECT_EQ(Must(Verify(store)).problems, Lines{});
}

}  // namespace
}  // namespace ladder::test
