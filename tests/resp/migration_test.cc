// Import from a real Redis, and export back into it.
#include <random>

#include "resp/fixture.h"

namespace ladder::test {
namespace {

class Migration : public RespTest {
 protected:
  void SetUp() override {
    if (!StartRedis({"--requirepass", "p@ss"})) GTEST_SKIP() << "there is no Redis server";
    redis_wire_.emplace(redis_socket());
    Redis("AUTH p@ss");
  }

  std::string Redis(std::string_view line) { return (*redis_wire_)(line); }
  Ran Ladder(const std::string& line) const {
    return Shell("export REDISCLI_AUTH=p@ss; ladder " + line);
  }

  std::vector<std::string> Members(const Request& request) {
    std::vector<std::string> members;
    for (const Reply& item : redis_wire_->Ask(request).items) members.push_back(item.text);
    return members;
  }

  std::vector<std::string> Members(const std::string& board) {
    std::vector<std::string> members;
    for (const Standing& row : ScanAll(Must(store().OpenBoard(board))))
      members.push_back(row.member);
    return members;
  }

  std::optional<Wire> redis_wire_;
};

TEST_F(Migration, PositionsAreRedisRanksAndExportRestoresTheKey) {
  std::mt19937 random(1);
  Request add = Split("ZADD k inf top -inf bottom 0.1 tenth 5e-324 tiny 1e22 huge");
  for (int i = 0; i < 5000; ++i) {
    std::string member(random() % 6, '\0');
    for (char& byte : member) byte = "\0\r\n a\xff"[random() % 6];
    add.insert(add.end(), {std::to_string(random() % 7), member});
  }
  redis_wire_->Ask(add);
  const Ran high = Ladder("import scores.db k unix://redis.sock");
  EXPECT_EQ(high.err, "");
  EXPECT_TRUE(Has(high.out, "has " + Redis("ZCARD k") + " members"));
  redis_wire_->Ask(Split("ZADD few 1 top"));
  EXPECT_EQ(Ladder("import scores.db twice unix://redis.sock --key k").err, "");
  EXPECT_TRUE(
      Has(Ladder("import scores.db twice unix://redis.sock --key few").err, "drop it first"));
  // The second goes through a process that holds the store.
  const resp::Inspector inspector = Must(resp::Inspector::Start(store()));
  EXPECT_EQ(Ladder("import scores.db low unix://redis.sock --key k --score lap:low").err, "");
  EXPECT_EQ(Members("k"), Members(Split("ZREVRANGE k 0 -1")));
  EXPECT_EQ(Members("low"), Members(Split("ZRANGE k 0 -1")));

  const Ran back =
      Ladder("export scores.db low --redis --key back | redis-cli -s redis.sock --pipe");
  EXPECT_TRUE(Has(back.out, "errors: 0"));
  EXPECT_EQ(Redis("ZRANGE back 0 -1 WITHSCORES"), Redis("ZRANGE k 0 -1 WITHSCORES"));
}

TEST_F(Migration, TypesAreExactBothWays) {
  Redis("SELECT 2");
  Redis("ZADD k 87.452 ana 0.1 bo");
  const std::string from = " 'unix://:p%40ss@redis.sock?db=2' --key k";
  EXPECT_TRUE(
      Has(Shell("ladder import scores.db b" + from + " --score s:int").err, "whole number"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "scores.db"));
  EXPECT_TRUE(Has(Shell("ladder import scores.db d" + from + " --score s:decimal1 --skip-bad").out,
                  "Imported 1 row and skipped 1"));
  EXPECT_EQ(Shell("ladder import scores.db b" + from + " --score lap:low:time").exit, 0);
  EXPECT_TRUE(Has(Ladder("top scores.db b").out, "1:27.452"));
  Ladder("export scores.db b --redis | redis-cli -s redis.sock -n 2 --pipe");
  EXPECT_EQ(Redis("ZRANGE b 0 -1 WITHSCORES"), Redis("ZRANGE k 0 -1 WITHSCORES"));

  Ladder("create scores.db big && ladder submit scores.db big ana 9007199254740993");
  EXPECT_TRUE(Has(Ladder("export scores.db big --redis").err, "would round"));
  Ladder("create scores.db two --score a --score b");
  EXPECT_TRUE(Has(Ladder("export scores.db two --redis").err, "one score"));
}

TEST_F(Migration, ErrorsNameTheCauseAndMakeNoStore) {
  Redis("SET text 1");
  for (const auto& [line, reason] : std::vector<std::pair<std::string, std::string>>{
           {"k unix://redis.sock", "has no key \"k\""},
           {"text unix://redis.sock", "not a sorted set"},
           {"k unix://:hunter2@redis.sock", "WRONGPASS"},
           {"k unix://none.sock", "cannot be reached"},
           {"k unix://redis.sock?db=x", "the URL must be"},
           {"k redis://:hunter2@:1", "the URL must be"},
           {"k rediss://:hunter2@", "TLS"},
           {"k unix://redis.sock --member 1", "for a file"}}) {
    const Ran ran = Ladder("import scores.db " + line);
    EXPECT_EQ(ran.exit, 2) << line;
    EXPECT_TRUE(Has(ran.err, reason));
    EXPECT_FALSE(Has(ran.err, "hunter2"));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "scores.db")) << line;
  }
  EXPECT_TRUE(Has(Shell("REDISCLI_AUTH= ladder import scores.db k unix://redis.sock").err,
                  "set REDISCLI_AUTH"));
}

TEST_F(Migration, OverTcpFromAnotherLadder) {
  LoadNumbered(store(), "k", 3000, 7);
  const resp::Server server = Must(resp::Server::Start(store(), {.port = 0, .password = "p@ss"}));
  const Ran ran =
      Ladder("import new.db k redis://127.0.0.1:" + std::to_string(server.port()) + "/0");
  EXPECT_EQ(ran.err, "");
  EXPECT_EQ(ScanAll(Must(Must(Store::Open(folder_ / "new.db")).OpenBoard("k"))),
            ScanAll(Must(store().OpenBoard("k"))));
}

TEST_F(Migration, CopiesManyKeysWithTheirHashesAndExpiries) {
  std::vector<Request> fill = {Split("SELECT 2"),
                               Split("SET lb:text x"),
                               Split("ZADD other 1 a"),
                               Split("ZADD lb:guilds 1 owls"),
                               {"HSET", "lb:names", "ana", "A\r\n", "bo", ""},
                               Split("PEXPIRE lb:names 5000000")};
  for (int i = 0; i < 300; ++i)
    fill.push_back(Split("ZADD lb:" + std::to_string(i) + " 0.5 a -inf b 0.5 c"));
  for (int i = 0; i < 3000; ++i) {
    fill.push_back({"ZADD", "lb:large", std::to_string(i % 7), std::to_string(i)});
    fill.push_back({"HSET", "lb:wide", std::to_string(i), std::to_string(-i)});
  }
  fill.push_back(Split("EXPIRE lb:large 9000"));
  redis_wire_->Pipeline(fill);
  const std::string migrate =
      "migrate scores.db 'unix://redis.sock?db=2' --match 'lb:*' --key-space lb:guild=guilds";
  const Ran ran = Ladder(migrate);
  EXPECT_EQ(ran.out, "Copied 302 sorted sets and 2 hashes, with 6903 members.\n") << ran.err;
  EXPECT_TRUE(Has(ran.err, "left 1 key of other types"));
  EXPECT_TRUE(Has(Ladder(migrate).err, "--replace replaces it"));
  EXPECT_TRUE(Has(Ladder("migrate scores.db unix://redis.sock").err,
                  "no sorted set or hash was copied from database 0"));
  redis_wire_->Pipeline({Split("ZREM lb:large 5"),
                         Split("ZREM lb:7 a"),
                         {"HSET", "lb:bad", "f", std::string(70'000, 'v')}});
  EXPECT_TRUE(Has(Ladder(migrate + " --replace").err,
                  "key \"lb:bad\": the value of \"f\" is longer than 64 KiB"));
  redis_wire_->Pipeline(
      {Split("COPY lb:wide lb:wide-bad"), {"HSET", "lb:wide-bad", "f", std::string(70'000, 'v')}});
  EXPECT_EQ(Ladder(migrate + " --replace --skip-bad").exit, 0);

  Wire wire = Serve();
  EXPECT_EQ(wire.Pipe({"DBSIZE", "SELECT 2", "DBSIZE", "TTL lb:7"}), "0 | OK | 304 | -1");
  for (const char* line : {"ZRANGE lb:7 0 -1 WITHSCORES", "ZREVRANGE lb:large 0 -1",
                           "HGETALL lb:names", "HMGET lb:wide 0 2999"}) {
    EXPECT_EQ(wire(line), Redis(line)) << line;
  }
  for (const char* line : {"TTL lb:names", "TTL lb:large"})
    EXPECT_NEAR(std::stod(wire(line)), std::stod(Redis(line)), 60);
  EXPECT_EQ(Must(store().OpenBoard("ladder:db2:lb:guilds")).options().id_space, "guilds");
}

}  // namespace
}  // namespace ladder::test
