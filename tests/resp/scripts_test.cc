// What scripts may not do. The differential test has what they may.
#include <future>
#include <set>

#include "resp/fixture.h"

namespace ladder::test {
namespace {

using namespace std::chrono_literals;

class Scripts : public RespTest {
 protected:
  static std::string Eval(Wire& wire, const std::string& source) {
    return wire.Ask({"EVAL", source, "0"}).Brief();
  }
};

TEST_F(Scripts, AreOffUntilAskedFor) {
  {
    Wire wire = Serve();
    EXPECT_TRUE(Has(Eval(wire, "return 1"), "--scripts"));
    EXPECT_TRUE(Has(wire("SCRIPT FLUSH"), "--scripts"));
  }
  server_.reset();
  store_.reset();
  const Daemon daemon = StartCommand({"--scripts", "--script-ms", "30", "--script-mib", "1"});
  Wire wire(socket());
  EXPECT_TRUE(Has(Eval(wire, "while true do end"), "more than 30 ms"));
  EXPECT_TRUE(Has(Eval(wire, "return #string.rep('x', 2e6)"), "more than 1048576 bytes"));
}

TEST_F(Scripts, AreOneCommit) {
  Wire wire = Serve({.scripts = true});
  EXPECT_EQ(
      Eval(wire,
           "for i = 1, 50 do redis.call('zadd', 'k' .. i, i, 'a') end return redis.call('dbsize')"),
      "50");
  EXPECT_EQ(store().GetMetrics().last_commit, 1U);
}

TEST_F(Scripts, ReachNoFileProcessOrLoader) {
  Wire wire = Serve({.scripts = true});
  for (const std::string& name : Split("io os package require module debug dofile loadfile load "
                                       "loadstring newproxy print coroutine getfenv setfenv")) {
    EXPECT_TRUE(Has(Eval(wire, "return " + name), "nonexistent global variable '" + name));
  }
  EXPECT_EQ(Eval(wire, "return {type(string.dump), type(('').dump), type(cjson.new)}"),
            "[nil nil nil]");
  EXPECT_TRUE(Has(Eval(wire, "\x1bLuaQ"), "it is bytecode"));
  for (const std::string command : {"'eval', 'return 1', 0", "'ladder.drop', 'k'", "'auth', 'x'",
                                    "'subscribe', 'x'", "'watch', 'k'"}) {
    EXPECT_TRUE(Has(Eval(wire, "return redis.call(" + command + ")"), "not allowed from script"));
  }
  Eval(wire, "string.len = nil rawset(_G, 'kept', 1)");
  EXPECT_EQ(Eval(wire, "return {string.len('ab'), rawget(_G, 'kept')}"), "[2]");
  EXPECT_EQ(Eval(wire, "return {ok = 'a\\r\\n+b'}"), "a  +b");
}

TEST_F(Scripts, PastALimitAreUndoneWhole) {
  Wire wire = Serve({.max_unread_bytes = 1 << 20,
                     .scripts = true,
                     .script_timeout = 100ms,
                     .script_memory_bytes = 4 << 20});
  const std::string doubling = "local t = {'x'} for i = 1, 60 do t = {t, t} end ";
  for (const auto& [rest, words] : std::vector<std::pair<std::string, std::string>>{
           {"while true do end", "100 ms"},
           {"while true do pcall(function() while true do end end) end", "100 ms"},
           {"xpcall(function() while true do end end, function() while true do end end)", "100 ms"},
           {"xpcall(error, function() while true do end end) return 1", "100 ms"},
           {"while true do redis.pcall('zcard', 'k') end", "100 ms"},
           {"local s = 'x' while true do s = s .. s end", "bytes"},
           {"pcall(string.rep, 'x', 1e7) return 1", "bytes"},
           {doubling + "return #cjson.encode(t)", "has been undone"},
           {doubling + "return t", "-ERR"},
           {"redis.pcall('hset', 'h', 'f', string.rep('v', 7e4)) return 1", "65536"},
           {"pcall(string.find, string.rep('a', 99), string.rep('a*', 9) .. 'b') return 1",
            "undone"},
           {"redis.pcall('zadd', 'k', 1, string.rep('m', 2000)) return 1", "1024"}}) {
    EXPECT_TRUE(Has(Eval(wire, "redis.call('zadd', 'k', 1, 'a') " + rest), words)) << rest;
    ASSERT_EQ(wire("EXISTS k"), "0") << rest;
  }
  EXPECT_TRUE(Has(
      wire.Pipeline({{"MULTI"}, Split("ZADD k 1 a"), {"EVAL", "while true do end", "0"}, {"EXEC"}})
          .back()
          .text,
      "EXECABORT"));
  EXPECT_EQ(wire("EXISTS k"), "0");
}

TEST_F(Scripts, CannotHideInC) {
  Wire wire = Serve({.scripts = true, .script_timeout = 30s});
  for (const auto& [source, words] : std::vector<std::pair<std::string, std::string>>{
           {"return string.rep('a', 200):find(string.rep('a*', 20) .. 'b')", "would take too long"},
           {"return string.rep('a', 3e5):match(string.rep('a?', 3e5))", "would take too long"},
           {"return string.rep('a', 1e6):gsub('[^b]-b', '')", "would take too long"},
           {"return string.rep('(', 1e6):gmatch('%b()')()", "would take too long"},
           {"return string.rep('a', 4e6):find(string.rep('a', 2e6) .. 'b', 1, true)",
            "would take too long"},
           {"return string.rep('', 2 ^ 31 - 1)", "out of range"},
           {"return unpack({}, -2 ^ 31, 2 ^ 31 - 1)", "out of range"},
           {"table.insert({}, -2 ^ 31, 1)", "out of bounds"},
           {"local function f() return 1 + f() end return f()", "stack overflow"},
           {"local function f() return string.gsub('a', 'a', f) end return f()", "stack overflow"},
           {"local t = {} t[1] = t return cjson.encode(t)", "nesting"},
           {"local t = {} t[1] = t return t", "stack limit"},
           {"return cjson.decode(string.rep('[', 1e5))", "nested"},
           {"return " + std::string(5000, '('), "too many syntax levels"}}) {
    EXPECT_TRUE(Has(Eval(wire, source), words)) << source.substr(0, 80);
  }
  EXPECT_EQ(Eval(wire, "return select(2, string.rep('12:ab;', 5e4):gsub('(%d+):(%a+);', '%2'))"),
            "50000");
  for (const char* match :
       {"string.rep('x', 1e5):match('([^,]+)')", "string.rep('ab:', 1e4):match('(.*):(.*):(.*)')",
        "('{' .. string.rep('{}', 1e4) .. '}'):match('%b{}')",
        "string.rep('a', 1e5):find('.-$', -9)"}) {
    EXPECT_EQ(Eval(wire, std::string("return ") + match + " ~= nil"), "1") << match;
  }
}

TEST_F(Scripts, GetWhatRedisGivesThem) {
  Wire wire = Serve({.scripts = true, .script_timeout = 30s, .script_memory_bytes = 8 << 20});
  std::set<std::string> unseeded;
  std::set<std::string> seeded;
  for (int i = 0; i < 40; ++i) {
    unseeded.insert(Eval(wire, "return math.random(100)"));
    seeded.insert(Eval(wire, "math.randomseed(" + std::to_string(i) + ") return math.random(100)"));
  }
  EXPECT_GT(std::min(unseeded.size(), seeded.size()), 15U);
  EXPECT_TRUE(seeded.contains(Eval(wire, "math.randomseed(7) return math.random(100)")));
  EXPECT_EQ(
      Eval(wire,
           "local s = string.rep('x', 1e6) for i = 1, 40 do local garbage = s .. i end return 1"),
      "1");
  EXPECT_TRUE(
      Has(Eval(wire, "#!lua flags=no-writes\nreturn redis.call('del', 'k')"), "read-only scripts"));
}

TEST_F(Scripts, TheirWritesAreSerialized) {
  Serve({.scripts = true});
  const auto count = [&] {
    Wire wire(socket());
    for (int i = 0; i < 100; ++i)
      Eval(wire, "redis.call('hset', 'h', 'n', (redis.call('hget', 'h', 'n') or 0) + 1)");
  };
  auto other = std::async(std::launch::async, count);
  count();
  other.get();
  EXPECT_EQ(Wire(socket())("HGET h n"), "200");
}

}  // namespace
}  // namespace ladder::test
