// Where Redis's keys meet the rest of a store: series, id spaces, databases, WATCH and SUBSCRIBE.
#include <future>

#include "resp/fixture.h"

namespace ladder::test {
namespace {

using Reach = RespTest;

TEST_F(Reach, ASeriesNameIsItsOpenSeason) {
  const Series daily = Must(store().OpenSeries("daily", {}));
  Wire wire = Serve();
  EXPECT_EQ(wire.Pipe({"ZADD daily 5 ana", "ZINCRBY daily 2 ana", "ZSCORE daily@1 ana",
                       "ZCARD daily", "LADDER.RANK daily ana"}),
            "1 | 7 | 7 | 1 | 1");
  EXPECT_EQ(wire("WATCH daily"), "OK");
  Must(daily.Close(1));
  EXPECT_EQ(wire.Pipe({"MULTI", "ZCARD daily", "EXEC"}), "OK | QUEUED | nil");
  EXPECT_EQ(wire.Pipe({"ZCARD daily", "ZADD daily 1 bo", "ZRANGE daily@2 0 -1"}), "0 | 1 | [bo]");
  EXPECT_TRUE(Has(wire("DEL daily"), "is a series"));
}

TEST_F(Reach, APrefixGivesKeysTheirIdSpace) {
  Wire wire = Serve({.key_spaces = {{"g", "games"}, {"guild:", "guilds"}}});
  wire.Pipe({"ZADD guild:all 1 7", "ZADD arena 1 7", "HSET names 7 Ana",
             "ZUNIONSTORE guild:copy 1 arena", "SELECT 3", "ZADD guild:all 1 7", "LADDER.HIDE 7"});
  EXPECT_EQ(wire.Pipe({"ZCARD guild:all", "SELECT 0", "ZCARD guild:all", "ZCARD guild:copy",
                       "ZCARD arena", "HGET names 7"}),
            "1 | OK | 1 | 1 | 0 | Ana");
  EXPECT_EQ(wire.Pipe({"LADDER.HIDE 7 guilds", "LADDER.ERASE 7 redis-hashes", "EXISTS names"}),
            "3 | 1 | 0");
  wire.Pipe({"HSET coins ana 500", "LADDER.HIDE ana redis-hashes"});
  EXPECT_TRUE(Has(wire("HINCRBY coins ana 5"), "is hidden"));
  EXPECT_EQ(wire.Pipe({"LADDER.UNHIDE ana redis-hashes", "HGET coins ana"}), "1 | 500");
  for (const std::vector<resp::KeySpace>& spaces :
       {std::vector<resp::KeySpace>{{"a", ""}}, {{"a", "x"}, {"a", "y"}}}) {
    EXPECT_TRUE(
        Has(resp::Server::Start(store(), {.port = 0, .key_spaces = spaces}).status().message(),
            "id space"));
  }
}

TEST_F(Reach, DatabasesAndHashesAreBoardsThatLast) {
  Wire wire = Serve();
  wire.Pipeline({Split("SELECT 5"),
                 {"HSET", "names", "ana", "Ana", "bo", ""},
                 Split("EXPIRE names 1000"),
                 Split("LADDER.SEASON.CREATE cup"),
                 Split("LADDER.SUBMIT cup ana 3")});
  EXPECT_EQ(wire.Pipe({"LADDER.SEASON cup", "ZSCORE ladder:db5:cup@1 ana", "KEYS *"}),
            "ladder:db5:cup@1 | 3 | [cup@1 names]");
  EXPECT_TRUE(Has(wire.Ask({"HSET", "names", "cy", std::string(kMaxMetadataBytes + 1, 'v')}).text,
                  "at most 65536 bytes"));
  server_.reset();
  store_.reset();
  EXPECT_EQ(Must(Must(store().OpenBoard("ladder:db5:names")).Find("ana"))->metadata, "Ana");
  EXPECT_TRUE(Must(Verify(store())).problems.empty());
  wire = Serve();
  EXPECT_EQ(wire.Pipe({"DBSIZE", "FLUSHDB", "SELECT 5", "HGETALL names", "PERSIST names"}),
            "0 | OK | OK | [ana Ana bo ] | 1");
  EXPECT_TRUE(Has(wire("INFO keyspace"), "db5:keys=2,expires=0"));
}

TEST_F(Reach, ScansOfADatabaseAndOfALargeHashMissNothing) {
  Wire wire = Serve();
  for (const char* database : {"0", "1", "10", "2"}) {
    wire.Ask({"SELECT", database});
    for (int i = 0; i < 25; ++i) wire("ZADD k" + std::to_string(i) + " 1 a");
  }
  Request fill = {"HSET", "big"};
  for (int i = 0; i < 5000; ++i) fill.insert(fill.end(), {std::to_string(i), "v"});
  wire.Ask(fill);
  EXPECT_EQ(wire.Ask(Split("HGETALL big")).items.size(), 10'000U);
  for (const auto& [database, command, items] :
       {std::tuple("2", "HSCAN big ", 10'000U), {"0", "SCAN ", 25}, {"1", "SCAN ", 25}}) {
    wire.Ask({"SELECT", database});
    std::size_t found = 0;
    std::string cursor = "0";
    do {
      const Reply reply = wire.Ask(Split(command + cursor + " COUNT 7"));
      cursor = reply.items.at(0).text;
      found += reply.items[1].items.size();
    } while (cursor != "0");
    EXPECT_EQ(found, items) << command << database;
  }
}

TEST_F(Reach, WatchSeesTheHostsWritesAndNoOthers) {
  LoadNumbered(store(), "arena", 1, 1);
  const Board arena = Must(store().OpenBoard("arena"));
  const Board other = Must(store().OpenBoard("other", {}));
  Must(arena.Submit("ana", 1));
  Wire wire = Serve();
  const auto commits_despite = [&](const std::function<void()>& write) {
    wire("WATCH arena missing");
    write();
    return wire.Pipe({"MULTI", "PING", "EXEC"}).ends_with("[PONG]");
  };
  EXPECT_TRUE(commits_despite([&] { Must(other.Submit("ana", 2)), Must(arena.Submit("ana", 1)); }));
  EXPECT_FALSE(
      commits_despite([&] { Must(arena.Submit("ana", 2)), Must(arena.Submit("ana", 1)); }));
  EXPECT_FALSE(commits_despite([&] { Must(arena.SetMetadata("ana", "m")); }));
  EXPECT_FALSE(commits_despite([&] { Must(store().Hide("ana")); }));
  EXPECT_FALSE(commits_despite([&] { LoadNumbered(store(), "arena", 5000, 10); }));
  EXPECT_FALSE(commits_despite([&] { Must(store().OpenBoard("missing", {})); }));
  EXPECT_FALSE(commits_despite(
      [&] { Must(store().DropBoard("arena")), Must(store().OpenBoard("arena", {})); }));
}

TEST_F(Reach, WatchLosesNoUpdate) {
  Serve()("ZADD k 0 n");
  const auto count = [&] {
    Wire wire(socket());
    for (int done = 0; done < 200;) {
      wire("WATCH k");
      const int next = std::stoi(wire("ZSCORE k n")) + 1;
      done += wire.Pipe({"MULTI", "ZADD k " + std::to_string(next) + " n", "EXEC"}).ends_with("nil")
                  ? 0
                  : 1;
    }
  };
  auto other = std::async(std::launch::async, count);
  count();
  other.get();
  EXPECT_EQ(Wire(socket())("ZSCORE k n"), "400");
}

TEST_F(Reach, SubscribersGetTheTopWhenItChanges) {
  const Series cup = Must(store().OpenSeries("cup", {}));
  Wire wire = Serve();
  EXPECT_TRUE(Has(wire("SUBSCRIBE news"), "Ladder has ladder:top:N:KEY"));
  EXPECT_EQ(wire("SUBSCRIBE ladder:top:1:cup"), "[subscribe ladder:top:1:cup 1]");
  const auto next = [&] { return wire.Receive().items.at(2).text; };
  EXPECT_EQ(next(), "[]");
  Must(cup.Submit("a\"\n", 5));
  EXPECT_EQ(next(), R"([{"member":"a\"\n","score":5,"rank":1,"position":1}])");
  Must(cup.Submit("bo", 4));
  EXPECT_TRUE(Has(wire("ZCARD cup"), "only (P|S)SUBSCRIBE"));
  Must(cup.Close(1));
  EXPECT_EQ(next(), "[]");
  EXPECT_EQ(wire.Pipe({"PING", "UNSUBSCRIBE", "ZCARD cup@1"}),
            "[pong ] | [unsubscribe ladder:top:1:cup 0] | 2");
}

TEST_F(Reach, SubscribersGetTheFeedFromAnyPosition) {
  const Board arena = Must(store().OpenBoard("arena", {.feed = true}));
  Batch batch;
  for (int i = 0; i < 2500; ++i) batch.Submit(arena, "ana", i);
  Must(store().Write(batch));
  Wire from_start = Serve();
  Wire from_now(socket());
  from_now("HELLO 3");
  EXPECT_TRUE(Has(from_now("SUBSCRIBE ladder:feed:9999"), "-ERR"));
  EXPECT_EQ(from_now.Ask(Split("SUBSCRIBE ladder:feed")).type, '>');
  EXPECT_EQ(from_now("ZCARD arena"), "1");
  from_start("SUBSCRIBE ladder:feed:1");
  Must(arena.Submit("bo", 1));
  for (int position = 2; position <= 2502; ++position) {
    ASSERT_TRUE(Has(from_start.Receive().items.at(2).text,
                    "{\"position\":" + std::to_string(position) + ','));
  }
  EXPECT_TRUE(
      Has(from_now.Receive().items.at(2).text, R"("member":"bo","cause":"write","new_score":1)"));
  Must(store().SetFeedLimit(1));
  Wire late(socket());
  late("SUBSCRIBE ladder:feed:1");
  EXPECT_TRUE(Has(late.Receive().items.at(2).text, R"("kind":"missed")"));
}

TEST_F(Reach, ScreensCursorsAndMetadata) {
  Wire wire = Serve();
  wire.Pipe({"HELLO 3", "ZADD k 3 a 2 b 1 c", "LADDER.SUBMIT k a 9 WHEN if-new",
             "LADDER.SUBMIT k c 1 METADATA m"});
  EXPECT_EQ(wire("LADDER.SCREEN k c TOP 0 ABOVE 0 BELOW 0"),
            "{top [] me {member c score 1 rank 3 position 3 total 3 metadata m} around [{member c "
            "score 1 rank 3 position 3 total 3 metadata m}] total 3}");
  const Reply page = wire.Ask(Split("LADDER.PAGE k 1"));
  EXPECT_TRUE(Has(page.Brief(), "{rows [{member a score 3 "));
  EXPECT_TRUE(Has(wire("LADDER.PAGE k 1 AFTER " + page.items.at(5).text), "{rows [{member b "));
  EXPECT_TRUE(Has(wire("LADDER.SET-METADATA k b note"), "metadata note"));
  EXPECT_EQ(wire.Pipe({"LADDER.COUNT k WORST 2", "LADDER.RANK-OF k 2.5"}), "{count 2} | {rank 2}");
}

TEST_F(Reach, TheServerExplainsItsCommands) {
  Wire wire = Serve();
  wire("HELLO 3");
  EXPECT_TRUE(Has(wire("LADDER.HELP"), "LADDER.VOTE.CAST board voter member [WEIGHT n]"));
  EXPECT_TRUE(Has(wire("LADDER.HELP top"), "LADDER.TOP board [n] [offset] [GROUP grouping=group]"));
  EXPECT_TRUE(Has(wire("LADDER.HELP ladder.submit"), "REQUEST-ID id: Makes a retry safe"));
  EXPECT_TRUE(Has(wire("LADDER.HELP nothing"), "-ERR there is no command"));
  EXPECT_EQ(wire.Ask(Split("COMMAND DOCS")).text, wire("COMMAND COUNT"));
  EXPECT_TRUE(
      Has(wire("COMMAND DOCS LADDER.CREATE"), "type pure-token token DENSE flags [optional]"));
  EXPECT_TRUE(Has(Shell("echo help ladder.rank-of | redis-cli -s ladder.sock").out,
                  "the rank that a score would get"));
}

TEST_F(Reach, TimeIsTheStores) {
  store({.clock = [] { return Time(std::chrono::milliseconds(1'772'452'800'123)); }});
  EXPECT_EQ(Serve()("TIME"), "[1772452800 123000]");
}

}  // namespace
}  // namespace ladder::test
