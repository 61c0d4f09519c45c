// What a copy holds. Each test runs for a dump that is restored, and for a backup.
#include <atomic>
#include <thread>

#include "api/access.h"
#include "board/board_builder.h"
#include "board/rebuild.h"
#include "dump/helpers.h"

namespace ladder::test {
namespace {

using detail::Family;

detail::Engine& EngineOf(const Store& store) {
  return detail::Access::StateOf(store).core.engine();
}

std::map<std::string, std::string> StoredPairs(const Store& store, Family family) {
  std::map<std::string, std::string> pairs;
  const detail::Snapshot snapshot = EngineOf(store).TakeSnapshot();
  for (detail::Scanner scan = snapshot.Scan(family, {}); scan.Valid(); scan.Next()) {
    pairs.emplace(scan.key(), scan.value());
  }
  return pairs;
}

class Copies : public testing::TestWithParam<std::string> {
 protected:
  Status CopyTo(const std::string& name, const Store& store) const {
    if (GetParam() == "Backup") return Backup(store, scratch_ / name);
    const std::filesystem::path file = scratch_ / (name + ".dump");
    if (Status status = Dump(store, file); !status.ok()) return status;
    return Restore(file, scratch_ / name, {.memory_budget_bytes = kMinMemoryBudgetBytes});
  }
  Store Copy(const Store& store, const std::string& name = "copy") const {
    Must(CopyTo(name, store));
    Store copy = OpenExisting(scratch_ / name);
    RequireSound(copy);
    return copy;
  }
  // Read-only, so that no reaper tidies it first.
  void ExpectNoGhosts() const {
    const Store copy = Must(Store::Open(scratch_ / "copy", {.read_only = true}));
    for (const Family family : {Family::kRecords, Family::kMembers, Family::kOrder}) {
      for (const auto& [key, value] : StoredPairs(copy, family)) {
        EXPECT_EQ((key + value).find("ghost"), std::string::npos);
        EXPECT_FALSE(detail::IsRecordOf(detail::RecordKind::kGarbage, key));
      }
    }
    RequireSound(copy);
  }

  ScratchFolder scratch_;
};

INSTANTIATE_TEST_SUITE_P(, Copies, testing::Values("Dump", "Backup"),
                         [](const auto& kind) { return kind.param; });

TEST_P(Copies, HoldEveryBoardRowCursorAndCounter) {
  const Store store = MakeSample(scratch_ / "store");
  const Store copy = Copy(store);
  EXPECT_EQ(Describe(copy), Describe(store));
  EXPECT_EQ(copy.GetMetrics().synced_commit, store.GetMetrics().last_commit);

  const std::string cursor = Must(Must(store.OpenBoard("race")).PageAfter("", 5)).next;
  EXPECT_EQ(Must(Must(copy.OpenBoard("race")).PageAfter(cursor, 3)).rows,
            Must(Must(store.OpenBoard("race")).Page(5, 3)));

  // The same writes have the same effect, down to ties and the ids of new boards.
  for (const Store& each : {store, copy}) {
    Must(Must(each.OpenBoard("arena")).Submit("late", 2));
    Must(Must(each.OpenBoard("race")).Submit("late", {87'450, 350}));
    Must(Must(each.OpenBoard("dropped", {})).Submit("late", 1));
  }
  EXPECT_EQ(Describe(copy), Describe(store));
}

TEST_P(Copies, OfAnEmptyStoreAreEmptyStores) {
  EXPECT_EQ(Describe(Copy(Must(Store::Open(scratch_ / "store")))), "commit 0\n");
}

TEST_P(Copies, DumpToTheSameBytesAsTheOriginal) {
  const Store store = MakeSample(scratch_ / "store");
  Must(Dump(store, scratch_ / "first"));
  Must(Dump(Copy(store), scratch_ / "second"));
  EXPECT_EQ(ReadBytes(scratch_ / "first"), ReadBytes(scratch_ / "second"));
}

TEST_P(Copies, HoldMoreThanTheBudgetAndTheLargestRows) {
  const Store store =
      Must(Store::Open(scratch_ / "store", {.memory_budget_bytes = kMinMemoryBudgetBytes}));
  LoadMembers(store, 25'000);
  const Board wide =
      Must(store.OpenBoard(std::string(kMaxNameBytes, 'n'), {.ties = Ties::kIdDesc}));
  for (const char byte : {'\0', 'a', '\xff'}) {
    Must(wide.Submit(std::string(kMaxMemberBytes, byte), 1,
                     {.metadata = std::string(kMaxMetadataBytes, byte)}));
  }
  const Store copy = Copy(store);
  for (const std::string& name : {wide.name(), std::string("large")}) {
    EXPECT_TRUE(Must(Must(copy.OpenBoard(name)).Top(kMaxRows)) ==
                ScanAll(Must(store.OpenBoard(name))));
  }
}

TEST_P(Copies, HoldRecordsOfAnyKind) {
  const Store store = MakeSample(scratch_ / "store");
  const std::map<std::string, std::string> records = {{std::string(1, '\0'), "lowest"},
                                                      {"d-between", ""},
                                                      {"h-large", std::string(3 << 20, 'x')},
                                                      {"\xff\xff", "highest"}};
  detail::Access::StateOf(store).core.Commit({}, [&](detail::StoreTxn& txn) {
    for (const auto& [key, value] : records) txn.SetRecord(key, value);
  });
  Must(CopyTo("copy", store));
  const auto copied = StoredPairs(OpenExisting(scratch_ / "copy"), Family::kRecords);
  for (const auto& [key, value] : records) EXPECT_TRUE(copied.at(key) == value) << key;
}

TEST_P(Copies, OfAReadOnlyStoreHoldItsJournalAndChangeNothing) {
  const Store store = MakeSample(scratch_ / "store");
  CopyAsKilled(scratch_ / "store", scratch_ / "killed");
  const auto files = FilesIn(scratch_ / "killed");
  {
    const Store killed = Must(Store::Open(scratch_ / "killed", {.read_only = true}));
    ASSERT_GT(killed.GetMetrics().last_commit, killed.GetMetrics().checkpointed_commit);
    ASSERT_TRUE(std::ranges::any_of(StoredPairs(killed, Family::kMembers), [](const auto& pair) {
      return pair.first.ends_with("ghost-1");
    }));
    EXPECT_EQ(Describe(Copy(killed)), Describe(store));
  }
  EXPECT_TRUE(FilesIn(scratch_ / "killed") == files);
}

TEST_P(Copies, LeaveOutADroppedBoardThatIsStillOnTheDisk) {
  const Store store = MakeSample(scratch_ / "store");
  CopyAsKilled(scratch_ / "store", scratch_ / "killed");
  Must(CopyTo("copy", Must(Store::Open(scratch_ / "killed", {.read_only = true}))));
  ExpectNoGhosts();
}

TEST_P(Copies, LeaveOutABoardThatIsBeingBuilt) {
  const Store store = MakeSample(scratch_ / "store");
  detail::StoreCore& core = detail::Access::StateOf(store).core;
  const detail::Rebuild rebuild(core, "arena", {}, detail::Rebuild::Members::kChanged, 1,
                                [](detail::StoreTxn&) {});
  detail::BoardBuilder builder(core, rebuild.new_trees());
  builder.Add({"ghost", {.tie = rebuild.first_arrival()}}, "ghost");
  const ProgressFunction silent;
  detail::ProgressMeter progress(core.database(), silent);
  builder.Finish(progress);
  Must(CopyTo("copy", store));
  ExpectNoGhosts();
  EXPECT_EQ(Describe(OpenExisting(scratch_ / "copy")), Describe(store));
}

TEST_P(Copies, OfManyBoardsTakeAFewFiles) {
  constexpr int kBoards = 1500;
  const Store store = Must(Store::Open(scratch_ / "store"));
  for (int i = 0; i < kBoards; ++i) {
    Must(Must(store.OpenBoard(std::to_string(i), {.dense = i % 2 == 0})).Submit("ana", i));
  }
  Must(CopyTo("copy", store));
  EXPECT_LE(NamesIn(scratch_ / "copy").size(), 20);
  const Store copy = OpenExisting(scratch_ / "copy");
  RequireSound(copy);
  for (int i = 0; i < kBoards; ++i) {
    ASSERT_EQ(Must(Must(copy.OpenBoard(std::to_string(i))).ScoreOf("ana")), Score(i));
  }
}

TEST_P(Copies, AreOfOneCommitWhileWritersGoOn) {
  const Store store = OpenTuned(scratch_ / "store");
  const Board up = Must(store.OpenBoard("up", {.op = Op::kAdd}));
  const Board down = Must(store.OpenBoard("down", {.op = Op::kAdd}));
  const uint64_t first_commit = store.GetMetrics().last_commit;
  std::atomic<int64_t> acknowledged = 0;
  const std::jthread writer([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      Batch batch;
      batch.Submit(up, std::to_string(acknowledged % 300), 1);
      batch.Submit(down, std::to_string(acknowledged % 7), -1);
      Must(store.Write(batch));
      ++acknowledged;
    }
  });
  const auto sum = [](const Store& copy, const char* name) {
    int64_t total = 0;
    for (const Standing& row : ScanAll(Must(copy.OpenBoard(name)))) total += row.score[0].AsInt();
    return total;
  };
  for (int round = 1; round <= 4; ++round) {
    while (acknowledged < round * 100) std::this_thread::yield();
    const int64_t before = acknowledged;
    const Store copy = Copy(store, std::to_string(round));
    const auto commits = static_cast<int64_t>(copy.GetMetrics().last_commit - first_commit);
    EXPECT_GE(commits, before);
    EXPECT_EQ(sum(copy, "up"), commits);
    EXPECT_EQ(sum(copy, "down"), -commits);
  }
}

TEST_P(Copies, AreRefusedIfAMemberIsMissing) {
  const Store store = Must(Store::Open(scratch_ / "store"));
  LoadMembers(store, 3);
  EngineOf(store).database().EraseKeys(Family::kMembers,
                                       {StoredPairs(store, Family::kMembers).begin()->first});
  EXPECT_TRUE(Fails(CopyTo("copy", store), Code::kDamaged, "counts 3 entries and has 2 members"));
  EXPECT_EQ(NamesIn(scratch_.path()), Names{"store"});
}

TEST_P(Copies, AreRefusedOnceTheStoreIsClosed) {
  const Store store = Must(Store::Open(scratch_ / "store"));
  Must(store.Close());
  EXPECT_TRUE(Fails(CopyTo("copy", store), Code::kUnavailable, "closed"));
  EXPECT_EQ(NamesIn(scratch_.path()), Names{"store"});
}

}  // namespace
}  // namespace ladder::test
