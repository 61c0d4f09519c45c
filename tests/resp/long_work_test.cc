// Commands that split long work, so that it does not hold up the store in one commit.
#include <thread>

#include "resp/fixture.h"

namespace ladder::test {
namespace {

class LongWork : public RespTest {
 protected:
  void MakeKeys(int count) {
    Batch batch;
    for (int i = 0; i < count; ++i) batch.CreateBoard("k" + std::to_string(i), {});
    Must(store().Write(batch));
  }

  uint64_t CommitsOf(Wire& wire, const std::vector<std::string>& lines,
                     const std::string& replies) {
    const uint64_t before = store().GetMetrics().last_commit;
    EXPECT_EQ(wire.Pipe(lines), replies);
    return store().GetMetrics().last_commit - before;
  }
};

TEST_F(LongWork, FlushAllTakesSmallCommitsExceptInsideMulti) {
  Wire wire = Serve();
  MakeKeys(32);
  EXPECT_EQ(CommitsOf(wire, {"FLUSHALL", "DBSIZE"}, "OK | 0"), 1);
  MakeKeys(2500);
  EXPECT_GE(CommitsOf(wire, {"FLUSHALL", "DBSIZE"}, "OK | 0"), 2500 / 32);
  MakeKeys(500);
  EXPECT_TRUE(Has(wire.Pipe({"MULTI", "FLUSHALL", "ZADD a 1 x", "KEYS *", "EXEC"}), "[OK 1 [a]]"));
}

TEST_F(LongWork, StoppingTheServerEndsAFlushAll) {
  MakeKeys(1000);
  Wire wire = Serve();
  Wire idle(socket());
  std::thread stopper;
  // The transaction holds the command up until the server has begun to stop.
  Must(store().Transact([&](Transaction&) {
    wire.SendBytes("FLUSHALL\r\n");
    for (int i = 0; i < 100; ++i) idle("PING");
    stopper = std::thread([&] { server_->Stop(); });
    idle.Rest();
    return Status();
  }));
  stopper.join();
  EXPECT_FALSE(Has(wire.Rest(), "+OK"));
  EXPECT_EQ(Must(store().ListBoards()).size(), 1000);
}

TEST_F(LongWork, ALoadedResultEqualsOneThatIsCommitted) {
  LoadNumbered(store(), "a", 3000, 10);
  Wire wire = Serve();
  wire.Pipe({"ZADD up inf m1 1.7e308 m2 5 only", "ZADD down -inf m1 1.7e308 m2"});
  for (const std::string form : {"ZUNIONSTORE % 3 a up down", "ZINTERSTORE % 2 a a WEIGHTS 1 -3",
                                 "ZRANGESTORE % a 7 2500 REV"}) {
    SCOPED_TRACE(form);
    const auto into = [&](const char* key) {
      return std::string(form).replace(form.find('%'), 1, key);
    };
    wire.Pipe({"ZADD loaded 1 old", "EXPIRE loaded 1000"});
    const Reply exec = wire.Pipeline({{"MULTI"}, Split(into("committed")), {"EXEC"}})[2];
    EXPECT_GT(CommitsOf(wire, {into("loaded")}, exec.items.at(0).text), 1);
    EXPECT_EQ(wire("ZRANGE loaded 0 -1 WITHSCORES"), wire("ZRANGE committed 0 -1 WITHSCORES"));
    EXPECT_EQ(wire.Pipe({"TTL loaded", "KEYS *"}), "-1 | [a committed down loaded up]");
  }
}

TEST_F(LongWork, AStoreOfManyRowsReadsASnapshot) {
  LoadNumbered(store(), "a", 12'000, 100);
  Wire wire = Serve();
  wire("ZADD few 1 m7 2 other");
  for (const std::string form :
       {"ZRANGESTORE % a 90 3 BYSCORE REV", "ZUNIONSTORE % 3 a few none"}) {
    const auto into = [&](const char* key) {
      return std::string(form).replace(form.find('%'), 1, key);
    };
    const Reply exec = wire.Pipeline({{"MULTI"}, Split(into("committed")), {"EXEC"}})[2];
    EXPECT_GT(std::stoi(exec.items.at(0).text), 10'000);
    EXPECT_EQ(wire(into("loaded")), exec.items[0].text);
    EXPECT_EQ(wire("ZRANGE loaded 0 -1 WITHSCORES"), wire("ZRANGE committed 0 -1 WITHSCORES"));
  }
}

TEST_F(LongWork, AStoreIsOneCommitIfItIsSmallOrReadsItsOwnKey) {
  LoadNumbered(store(), "a", 3000, 10);
  Wire wire = Serve();
  EXPECT_EQ(CommitsOf(wire, {"ZRANGESTORE b a 0 1999"}, "2000"), 1);
  EXPECT_EQ(CommitsOf(wire, {"ZUNIONSTORE b 2 a b"}, "3000"), 1);
  EXPECT_EQ(CommitsOf(wire, {"ZRANGESTORE b b 1 -1"}, "2999"), 1);
}

TEST_F(LongWork, APipelineGivesALongRemovalOrABanItsOwnCommit) {
  LoadNumbered(store(), "a", 6000, 6000);
  Wire wire = Serve();
  EXPECT_EQ(CommitsOf(wire, {"ZADD b 1 x", "ZREMRANGEBYRANK a 0 9", "ZREMRANGEBYSCORE a 0 19"},
                      "1 | 10 | 10"),
            1);
  EXPECT_GT(CommitsOf(wire, {"ZADD b 2 x", "ZREMRANGEBYRANK a 0 2499"}, "0 | 2500"), 1);
  EXPECT_GT(CommitsOf(wire, {"ZADD b 3 x", "ZREMRANGEBYSCORE a 3000 inf"}, "0 | 3000"), 1);
  EXPECT_GT(CommitsOf(wire, {"ZADD b 4 x", "LADDER.HIDE x"}, "0 | 1"), 1);
}

}  // namespace
}  // namespace ladder::test
