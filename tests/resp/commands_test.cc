// What a real Redis cannot check: library boards, seasons, LADDER.*, size, and concurrency.
#include <atomic>
#include <set>
#include <thread>

#include "resp/fixture.h"

namespace ladder::test {
namespace {

using Commands = RespTest;

TEST_F(Commands, ZAddMakesABoardThatGoesWhenEmptied) {
  Wire wire = Serve();
  EXPECT_EQ(wire("ZADD k 1.5 a 1.5 b"), "2");
  const BoardOptions expected = {
      .columns = {{.type = ColumnType::kDouble}}, .ties = Ties::kIdDesc, .drop_when_empty = true};
  EXPECT_EQ(Must(Must(store().OpenBoard("k", expected)).Top(1))[0].member, "b");
  EXPECT_EQ(wire("ZREM k a b c"), "2");
  EXPECT_EQ(store().OpenBoard("k").status().code(), Code::kNotFound);
}

TEST_F(Commands, ScoresAreNeverRounded) {
  const Board points = Must(store().OpenBoard("points", BoardOptions{}));
  const Board laps = Must(store().OpenBoard(
      "laps", {.columns = {{.type = ColumnType::kTime, .order = Order::kLowFirst}}}));
  Must(points.Submit("big", (int64_t{1} << 53) + 1));
  Wire wire = Serve();
  EXPECT_TRUE(Has(wire("ZADD points 1 a 12.7 b"), "is not a whole number"));
  EXPECT_TRUE(Has(wire("ZADD points 9007199254740993 a"), "more digits than a double"));
  EXPECT_TRUE(Has(wire("ZADD points inf a"), "cannot hold"));
  EXPECT_TRUE(Has(wire("ZRANGE points 0 -1 WITHSCORES"), "more digits than a double"));
  EXPECT_EQ(wire("ZRANGE points 0 -1"), "[big]");
  EXPECT_TRUE(Has(wire("LADDER.FIND points big"), "score 9007199254740993"));
  EXPECT_EQ(wire("ZINCRBY points 2 big"), "9007199254740995");

  EXPECT_EQ(wire("ZADD laps 87.452 ana 0.10000000000000001 bo"), "2");
  EXPECT_EQ(Must(laps.ScoreOf("ana")), Score(87'452));
  EXPECT_EQ(wire("ZRANGE laps 0 -1 WITHSCORES"), "[bo 0.1 ana 87.452]");
  EXPECT_TRUE(Has(wire("ZADD laps 1.0005 cy"), "decimal places"));
  EXPECT_TRUE(Has(wire("ZADD laps 1.00000000000000000001 cy"), "decimal places"));
  EXPECT_EQ(wire.Pipe({"ZREM laps ana bo", "EXISTS laps"}), "2 | 1");
}

TEST_F(Commands, ANameThatNoBoardCanHaveIsAMissingKey) {
  Wire wire = Serve();
  const std::string key(kMaxNameBytes + 1, 'k');
  EXPECT_TRUE(Has(wire("ZADD " + key + " 1 a"), "1024"));
  EXPECT_EQ(wire.Pipe({"ZADD k 1 a", "ZCARD " + key, "ZREM " + key + " a", "EXPIRE " + key + " 9",
                       "PERSIST " + key, "ZREMRANGEBYRANK " + key + " 0 1",
                       "ZREMRANGEBYSCORE " + key + " 0 1", "DEL " + key + " k"}),
            "1 | 0 | 0 | 0 | 0 | 0 | 0 | 1");
}

TEST_F(Commands, AnIdThatNoMemberCanHaveIsAMissingMember) {
  Wire wire = Serve();
  const std::string id(kMaxMemberBytes + 1, 'm');
  EXPECT_EQ(wire.Pipe({"ZADD k 1 a", "ZSCORE k " + id, "ZMSCORE k a " + id, "ZRANK k " + id,
                       "ZREM k " + id + " a"}),
            "1 | nil | [1 nil] | nil | 1");
}

TEST_F(Commands, AStoredResultKeepsItsSourcesIdSpace) {
  Must(Must(store().OpenBoard("songs", {.id_space = "songs"})).Submit("42", 7));
  Wire wire = Serve();
  wire.Pipe({"ZUNIONSTORE all 2 songs none", "ZRANGESTORE top songs 0 -1"});
  EXPECT_EQ(wire.Pipe({"LADDER.ERASE 42", "LADDER.ERASE 42 songs"}), "0 | 3");
}

TEST_F(Commands, ManyClientsLoseNoIncrement) {
  Serve();
  std::vector<std::thread> clients(8);
  for (std::thread& client : clients) {
    client = std::thread([this] {
      Wire wire(socket());
      for (int i = 0; i < 200; ++i) {
        // The second key keeps going and coming back under the other clients' handles.
        const std::string replies = wire.Pipe(
            {"ZINCRBY k 1 a", "ZADD flicker 1 a", "ZREM flicker a", "ZRANGE flicker 0 -1"});
        EXPECT_FALSE(Has(replies, "-ERR")) << replies;
      }
    });
  }
  for (std::thread& client : clients) client.join();
  EXPECT_EQ(Wire(socket())("ZSCORE k a"), "1600");
}

TEST_F(Commands, AKeptHandleFollowsTheName) {
  Must(store().OpenBoard("k", BoardOptions{}));
  Wire wire = Serve();
  EXPECT_EQ(wire("ZADD k 1 a"), "1");
  Must(store().DropBoard("k"));
  EXPECT_EQ(wire.Pipe({"ZCARD k", "ZADD k 1.5 a", "ZSCORE k a"}), "0 | 1 | 1.5");
}

TEST_F(Commands, LadderCommandsReadAnyBoard) {
  const Board board = Must(store().OpenBoard(
      "race",
      {.columns = {{"laps"}, {"time", ColumnType::kTime, Order::kLowFirst}}, .dense = true}));
  Must(board.Submit("ana", {3, 61'000}, {.metadata = "red"}));
  Must(board.Submit("bo", {3, 61'000}));
  Must(board.Submit("cy", {2, 500}));
  Wire wire = Serve();
  EXPECT_TRUE(Has(wire("ZSCORE race ana"), "-WRONGTYPE"));
  EXPECT_TRUE(Has(wire("ZADD race 1 ana"), "-WRONGTYPE"));
  wire("HELLO 3");
  EXPECT_EQ(wire.Pipe({"LADDER.RANK race bo", "LADDER.RANK race x", "LADDER.FIND none x"}),
            "1 | nil | nil");
  const std::string bo = "{member bo score 3,1:01.000 rank 1 position 2 total 3 dense 1";
  const std::string cy = "{member cy score 2,0.500 rank 3 position 3 total 3 dense 2";
  EXPECT_TRUE(Has(wire("LADDER.FIND race ana"), "metadata red}"));
  EXPECT_EQ(wire("LADDER.TOP race 1 1"), '[' + bo + "}]");
  EXPECT_EQ(wire("LADDER.AROUND race cy 0 1"), '[' + bo + "} " + cy + "}]");
  EXPECT_EQ(wire("LADDER.AMONG race cy x bo"),
            '[' + bo + " local_rank 1} " + cy + " local_rank 2}]");
}

TEST_F(Commands, Moderation) {
  Wire wire = Serve();
  wire.Pipe({"ZADD a 2 cheat 1 ana", "ZADD b 5 cheat 4 ana"});
  EXPECT_EQ(wire.Pipe({"LADDER.HIDE cheat", "ZREVRANK a ana", "ZSCORE b cheat"}), "2 | 0 | nil");
  EXPECT_EQ(wire("LADDER.DESCRIBE cheat"),
            "[hidden 1 entries [[board a metadata  score 2 rank nil value 2] "
            "[board b metadata  score 5 rank nil value 5]] votes []]");
  EXPECT_EQ(wire.Pipe({"LADDER.UNHIDE cheat", "ZREVRANK a ana", "LADDER.HIDE cheat clans"}),
            "2 | 1 | 0");
  EXPECT_EQ(wire.Pipe({"LADDER.ERASE cheat", "ZCARD a", "LADDER.PURGEVOTES cheat"}), "2 | 1 | 0");
}

TEST_F(Commands, ConditionsSeeAHiddenScore) {
  Wire wire = Serve();
  wire.Pipe({"ZADD a 50 cheat 1 ana", "LADDER.HIDE cheat", "ZADD a LT 90 cheat",
             "ZADD a GT 10 cheat", "ZADD a GT INCR 5 cheat", "LADDER.UNHIDE cheat"});
  EXPECT_EQ(wire("ZSCORE a cheat"), "55");
}

TEST_F(Commands, NothingChangesASealedSeason) {
  const Series series = Must(store().OpenSeries("weekly", SeriesOptions{}));
  Wire wire = Serve();
  EXPECT_EQ(wire("ZADD weekly@1 10 ana 5 bo"), "2");
  EXPECT_TRUE(Has(wire("DEL weekly"), "is a series"));
  Must(series.Close(1));
  EXPECT_EQ(wire.Pipe({"LADDER.SEASON weekly", "LADDER.SEASON none"}), "weekly@2 | nil");
  Must(series.Seal(1));
  wire("ZADD other 1 x");
  for (const char* line :
       {"ZADD weekly@1 1 ana", "ZINCRBY weekly@1 1 cy", "ZREM weekly@1 ana", "ZPOPMAX weekly@1",
        "ZREMRANGEBYRANK weekly@1 0 -1", "ZREMRANGEBYSCORE weekly@1 -inf inf", "DEL other weekly@1",
        "UNLINK weekly@1", "RENAME weekly@1 x", "RENAME other weekly@1", "EXPIRE weekly@1 0",
        "EXPIRE weekly@1 100", "ZUNIONSTORE weekly@1 1 other", "ZINTERSTORE weekly@1 1 none",
        "ZRANGESTORE weekly@1 other 0 -1"}) {
    EXPECT_TRUE(wire(line).starts_with("-ERR")) << line;
    EXPECT_TRUE(Has(wire.Pipe({"MULTI", line, "EXEC"}), "season")) << line;
  }
  EXPECT_EQ(wire.Pipe({"FLUSHALL", "KEYS *"}), "OK | [weekly@1 weekly@2]");
  EXPECT_EQ(wire("ZRANGE weekly@1 0 -1 WITHSCORES"), "[bo 5 ana 10]");
}

TEST_F(Commands, KeysExpireByTheStoresClock) {
  static std::atomic<int64_t> seconds = 1'700'000'000;
  store({.clock = [] { return Time(std::chrono::seconds(seconds)); }});
  Wire wire = Serve();
  EXPECT_EQ(wire.Pipe({"ZADD k 1 a", "EXPIRE k 100", "RENAME k j", "ZCARD j"}), "1 | 1 | OK | 1");
  seconds += 40;
  EXPECT_EQ(wire("TTL j"), "60");
  seconds += 61;
  EXPECT_EQ(wire.Pipe({"ZCARD j", "TTL j", "DBSIZE", "ZADD j 1 b", "TTL j", "ZCARD j"}),
            "0 | -2 | 0 | 1 | -1 | 1");
}

TEST_F(Commands, PipelinedWritesShareCommitsAndFailAlone) {
  Wire wire = Serve();
  std::vector<Request> requests(200, Split("ZINCRBY k 1 a"));
  EXPECT_EQ(wire.Pipeline(requests).back().text, "200");
  EXPECT_LT(store().GetMetrics().last_commit, 10);

  requests[100] = {"ZADD", "k", "1", "b", "1", std::string(kMaxMemberBytes + 1, 'x')};
  const std::vector<Reply> replies = wire.Pipeline(requests);
  EXPECT_TRUE(Has(replies[100].Brief(), "1024"));
  EXPECT_EQ(replies.back().text, "399");
  EXPECT_TRUE(Has(wire.Ask({"ZADD", "k", "1", requests[100].back()}).Brief(), "1024"));
  EXPECT_EQ(wire("ZCARD k"), "1");
}

TEST_F(Commands, MultiIsOneCommitOrNone) {
  Wire wire = Serve();
  EXPECT_TRUE(Has(wire.Pipe({"MULTI", "ZADD a 1 x", "ZUNIONSTORE b 2 a a", "ZPOPMIN b", "EXEC"}),
                  "[1 1 [x 2]]"));
  EXPECT_EQ(store().GetMetrics().last_commit, 1);

  Request half = {"ZADD", "big"};
  for (std::size_t i = 0; i <= kMaxCommitOperations / 2; ++i) {
    half.insert(half.end(), {"1", std::to_string(i)});
  }
  const std::string error = wire.Pipeline({{"MULTI"}, {"DEL", "a"}, half, half, {"EXEC"}})[4].text;
  EXPECT_TRUE(Has(error, "EXECABORT"));
  EXPECT_TRUE(Has(error, "100000 operations"));
  EXPECT_EQ(wire("KEYS *"), "[a]");
}

TEST_F(Commands, WhatIsTooLargeForACommit) {
  LoadNumbered(store(), "a", 120'000, 1000);
  Wire wire = Serve();
  wire("ZADD b 0.5 m7 -1 only");
  const Reply all = wire.Ask(Split("ZRANGE a 1 -1"));
  ASSERT_EQ(all.items.size(), 119'999);
  EXPECT_EQ(all.items.front().text + ' ' + all.items.back().text, "m1000 m99999");
  const Reply top = wire.Ask(Split("LADDER.TOP a 9000 115000"));
  ASSERT_EQ(top.items.size(), 5000);
  EXPECT_TRUE(Has(top.items.back().Brief(), "position 120000"));
  EXPECT_TRUE(Has(wire("ZUNION 2 a b"), "100000"));
  EXPECT_TRUE(Has(wire.Pipe({"MULTI", "ZUNIONSTORE c 2 a b", "EXEC"}), "EXECABORT"));
  EXPECT_EQ(wire("ZINTER 2 a b WITHSCORES"), "[m7 7.5]");

  EXPECT_EQ(wire.Pipe({"ZUNIONSTORE c 2 a b WEIGHTS 2 1", "ZMSCORE c m7 m8 only", "TTL c"}),
            "120001 | [14.5 16 -1] | -1");
  EXPECT_EQ(wire.Pipe({"ZINTERSTORE c 2 c a AGGREGATE MIN", "ZMSCORE c m7 only"}),
            "120000 | [7 nil]");
  EXPECT_EQ(wire.Pipe({"ZRANGESTORE d a (0 inf BYSCORE LIMIT 1 110000", "ZRANGE d 0 0"}),
            "110000 | [m100001]");
  EXPECT_EQ(wire.Pipe({"ZREMRANGEBYRANK c 0 -3", "ZRANGE c 0 -1"}), "119998 | [m9999 m99999]");
  EXPECT_EQ(wire.Pipe({"ZREMRANGEBYSCORE a -inf inf", "KEYS *"}), "120000 | [b c d]");
}

TEST_F(Commands, NoRequestKeepsWritersWaitingWithoutBound) {
  LoadNumbered(store(), "a", 40'000, 10);
  Wire wire = Serve({.patience = std::chrono::milliseconds(1)});
  EXPECT_TRUE(Has(wire("ZINTER 4 a a a a"), "120000 rows"));
  const std::string replies = wire.Pipe({"MULTI", "HELLO 3", "ZINTER 2 a a", "DEL a", "EXEC"});
  EXPECT_TRUE(Has(replies, "kept other writers waiting"));
  EXPECT_EQ(wire.Pipe({"ZCARD a", "CONFIG GET timeout"}), "40000 | [timeout 0]");
}

TEST_F(Commands, ALongScanLeavesOtherCursorsAlone) {
  LoadNumbered(store(), "k", 17'000, 17'000);
  Wire wire = Serve();
  const auto next = [&](const std::string& cursor) {
    return wire.Ask({"ZSCAN", "k", cursor, "COUNT", "1"});
  };
  const std::string resting = next("0").items.at(0).text;
  for (std::string cursor = next("0").items.at(0).text; cursor != "0";) {
    cursor = next(cursor).items.at(0).text;
  }
  for (int retry = 0; retry < 2; ++retry) EXPECT_EQ(next(resting).items.at(1).Brief(), "[m1 1]");
}

TEST_F(Commands, ScansReachEverythingAcrossConnections) {
  LoadNumbered(store(), "k", 1000, 3);
  Wire wire = Serve();
  for (int i = 0; i < 40; ++i) wire("ZADD b" + std::to_string(i) + " 1 a");
  for (const auto& [scan, expected] : {std::pair{"ZSCAN k ", 1000 + 3}, {"SCAN ", 41}}) {
    std::set<std::string> seen;
    int pages = 0;
    for (std::string cursor = "0"; pages == 0 || cursor != "0"; ++pages) {
      const Reply page = Wire(socket()).Ask(Split(scan + cursor + " COUNT 7"));
      cursor = page.items.at(0).text;
      for (const Reply& item : page.items[1].items) seen.insert(item.text);
      wire.Pipe({"ZADD k -1 early" + std::to_string(pages), "ZREM k early0 early1 early2"});
    }
    EXPECT_EQ(seen.size(), expected);
    EXPECT_GT(pages, 5);
  }
}

TEST_F(Commands, RandomMembersAreDistinctAndReachAll) {
  LoadNumbered(store(), "k", 10, 10);
  Wire wire = Serve();
  std::set<std::string> ever;
  for (int round = 0; round < 100; ++round) {
    std::set<std::string> drawn;
    for (const Reply& item : wire.Ask(Split("ZRANDMEMBER k 4")).items) drawn.insert(item.text);
    EXPECT_EQ(drawn.size(), 4);
    ever.merge(drawn);
  }
  EXPECT_EQ(ever.size(), 10);
  EXPECT_TRUE(Has(wire("ZRANDMEMBER k -9000000000000"), "limit"));
}

// These count from the end that the board does not, while its size keeps changing.
TEST_F(Commands, RangesComeFromOneState) {
  LoadNumbered(store(), "k", 50, 50);
  Wire wire = Serve();
  std::atomic<bool> done = false;
  std::thread writer([&] {
    const Board board = Must(store_->OpenBoard("k"));
    for (int i = 0; !done; ++i) {
      Batch batch;
      for (int j = 0; j < 5; ++j) {
        const std::string member = "top" + std::to_string(j);
        i % 2 == 0 ? batch.Submit(board, member, 100) : batch.Remove(board, member);
      }
      Must(store_->Write(batch));
    }
  });
  int wrong = 0;
  for (const char* line : {"ZRANGE k 1 2", "ZRANGEBYSCORE k -inf inf LIMIT 1 2"}) {
    for (const Reply& reply : wire.Pipeline(std::vector(20'000, Split(line)))) {
      wrong += reply.Brief() == "[m1 m2]" ? 0 : 1;
    }
  }
  done = true;
  writer.join();
  EXPECT_EQ(wrong, 0);
}

TEST_F(Commands, AReadOnlyStoreAnswersEveryRead) {
  LoadNumbered(store(), "k", 3, 3);
  store_.reset();
  store({.read_only = true});
  Wire wire = Serve();
  EXPECT_EQ(wire("ZUNION 2 k k WITHSCORES"), "[m0 0 m1 2 m2 4]");
  EXPECT_EQ(wire.Pipe({"MULTI", "ZCARD k", "EXEC"}), "OK | QUEUED | [3]");
  EXPECT_TRUE(Has(wire("ZADD k 1 a"), "read-only"));
  EXPECT_TRUE(Has(wire("ZPOPMIN k"), "read-only"));
}

TEST_F(Commands, AWriteThroughAHookSeesAKeyThatIsStillOnItsWay) {
  Batch on_its_way;
  Wire wire = Serve({.write = [&](const Batch& batch) {
    Must(store_->Write(std::exchange(on_its_way, {})));
    return store_->Write(batch);
  }});
  const auto after_making = [&](const char* key, const char* line) {
    on_its_way.CreateBoard(key, {.columns = {{.order = Order::kLowFirst}}});
    on_its_way.Submit(key, "low", 1);
    on_its_way.Submit(key, "high", 2);
    const std::string reply = wire(line);
    return reply + ' ' + wire(std::string("ZRANGE ") + key + " 0 -1");
  };
  EXPECT_EQ(after_making("a", "ZREMRANGEBYRANK a 0 0"), "1 [high]");
  EXPECT_EQ(after_making("b", "ZREMRANGEBYSCORE b 0 1"), "1 [high]");
  EXPECT_EQ(after_making("c", "ZADD c XX CH 3 low"), "1 [high low]");
  EXPECT_EQ(after_making("d", "RENAME d e"), "OK []");
}

TEST_F(Commands, AHookGetsEveryWriteByName) {
  // Another store would refuse any handle of the server's own.
  const Store other = Must(Store::Open(folder_ / "other.db"));
  std::atomic<int> batches = 0;
  Status fault;
  Wire wire = Serve({.write = [&](const Batch& batch) -> Result<std::vector<Change>> {
    ++batches;
    if (!fault.ok()) return fault;
    Result<std::vector<Change>> changes = other.Write(batch);
    return changes.ok() ? store_->Write(batch) : changes;
  }});
  EXPECT_EQ(wire("ZADD k 5 a 6 b 7 c"), "3");
  EXPECT_EQ(wire.Pipe({"ZADD k LT CH 4 a 9 b", "ZINCRBY k 1 c", "ZREMRANGEBYRANK k 1 1"}),
            "1 | 8 | 1");
  batches = 0;
  EXPECT_TRUE(Has(wire.Pipe({"MULTI", "RENAME k j", "ZADD j 1 d", "EXPIRE j 99", "PERSIST j",
                             "LADDER.HIDE a", "EXEC"}),
                  "[OK 1 1 1 1]"));
  EXPECT_EQ(batches, 1);
  EXPECT_EQ(ScanAll(Must(other.OpenBoard("j"))), ScanAll(Must(store().OpenBoard("j"))));

  const uint64_t commit = store().GetMetrics().last_commit;
  for (const char* line : {"ZPOPMIN j", "ZUNIONSTORE x 1 j", "FLUSHALL", "EXPIRE j 9 NX"}) {
    EXPECT_TRUE(Has(wire(line), "another writer")) << line;
  }
  EXPECT_TRUE(Has(wire.Pipe({"MULTI", "ZADD j 1 e", "ZCARD j", "EXEC"}), "EXECABORT"));
  EXPECT_TRUE(Has(wire.Pipe({"MULTI", "ZCARD j", "EXEC"}), "[2]"));

  // A write that may have landed is never sent again.
  fault = {Code::kOutcomeUnknown, "the log is unreachable"};
  batches = 0;
  EXPECT_TRUE(Has(wire.Pipe({"ZINCRBY j 1 c", "ZINCRBY j 1 c"}), "unreachable | -ERR"));
  EXPECT_LE(batches, 2);
  EXPECT_EQ(store().GetMetrics().last_commit, commit);
}

TEST_F(Commands, AnExpiryIsBeforeTheYear10000) {
  Wire wire = Serve();
  EXPECT_EQ(wire.Pipe({"ZADD k 1 a", "PEXPIREAT k 253402300799999"}), "1 | 1");
  for (const char* line : {"EXPIREAT k 253402300800", "PEXPIREAT k 253402300800000",
                           "EXPIRE k 253402300800", "PEXPIRE k 253402300800000 GT"}) {
    EXPECT_TRUE(Has(wire(line), "must be before the year 10000")) << line;
    EXPECT_TRUE(wire.Pipe({"MULTI", line, "PEXPIRETIME k", "EXEC"}).ends_with(" 253402300799999]"));
  }
}

TEST_F(Commands, OnlyCommandsThatSendMetadataLoadIt) {
  constexpr uint64_t kMembers = 100;
  Batch batch;
  batch.CreateBoard("k", {});
  for (uint64_t i = 0; i < kMembers; ++i) {
    batch.Submit("k", std::to_string(i), 1, {.metadata = std::string(kMaxMetadataBytes, 'm')});
  }
  Must(store().Write(batch));
  Must(store().Close());
  store_.reset();
  Wire wire = Serve();
  const uint64_t at_start = store().GetMetrics().cache_bytes;
  for (const char* line : {"ZRANGE k 0 -1", "ZRANGEBYSCORE k 0 9", "ZSCAN k 0", "ZRANDMEMBER k 100",
                           "ZUNION 1 k", "ZRANGESTORE j k 0 -1"}) {
    EXPECT_NE(wire.Ask(Split(line)).type, '-') << line;
  }
  for (uint64_t i = 0; i < kMembers; ++i) {
    const std::string id = std::to_string(i);
    wire.Pipe({"ZRANK k " + id, "ZMSCORE k 0 " + id, "LADDER.RANK k " + id});
  }
  EXPECT_LT(store().GetMetrics().cache_bytes, at_start + kMembers * kMaxMetadataBytes / 4);
  EXPECT_TRUE(Has(wire("LADDER.TOP k 100"), "metadata mmm"));
  EXPECT_GT(store().GetMetrics().cache_bytes, kMembers * kMaxMetadataBytes / 2);
}

}  // namespace
}  // namespace ladder::test
