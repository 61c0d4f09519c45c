#include "resp/stream.h"

#include <array>
#include <charconv>
#include <cmath>

namespace ladder::test {

std::vector<Request> Stream::Next() {
  std::vector<Request> requests;
  for (int left = OneIn(3) ? 1 : 1 + Below(30); left > 0; --left) {
    if (!OneIn(12)) {
      requests.push_back(Any());
      continue;
    }
    if (!options_.only_batches && OneIn(3)) {
      requests.push_back({"WATCH", Key(), HashKey()});
      // Each of these changes a key for both or for neither.
      if (OneIn(2)) requests.push_back(OneIn(2) ? Add(true) : Removal());
      if (OneIn(8)) requests.push_back({"UNWATCH"});
    }
    requests.push_back({"MULTI"});
    for (int queued = Below(8); queued > 0; --queued) {
      if (!options_.only_batches) {
        requests.push_back(Any());
      } else {
        requests.push_back(OneIn(5) ? Request{"DEL", Key()} : (OneIn(3) ? Removal() : Add(true)));
      }
    }
    if (OneIn(30))
      requests.push_back(OneIn(2) || options_.only_batches ? Request{"MULTI"}
                                                           : Request{"WATCH", Key()});
    requests.push_back({OneIn(10) ? "DISCARD" : "EXEC"});
    if (OneIn(30)) requests.push_back({Pick({"EXEC", "DISCARD"})});
  }
  return requests;
}

void Stream::Maybe(int chances, const Request& words, Request& request) {
  if (OneIn(chances)) request.insert(request.end(), words.begin(), words.end());
}

std::string Stream::Key() {
  if (options_.library_boards || !OneIn(8)) return 'k' + std::to_string(Below(4));
  return Pick({"K0", "k\r\n*", "k[", "k\xff"});
}

std::string Stream::Member() {
  using std::string_literals::operator""s;
  if (OneIn(8)) return Pick({"", "\0"s, "m\0"s, "m1\0"s, "\xff\xff", "a b\r\n", "M1", "m"});
  return 'm' + std::to_string(Below(options_.members));
}

std::string Stream::ScoreText() {
  if (options_.library_boards) return std::to_string((Below(81) - 40) / 4.0);
  if (!OneIn(4)) return std::to_string(Below(12) - 3);
  if (OneIn(2)) {
    return Pick(
        Split("1.5 -2.25 0.1 .3 5. +7 1e3 1E-2 inf -inf +inf Infinity 0x10 1.7e308 "
              "-1.7e308 5e-324 9007199254740993 4611686018427387904 1e21 1e22 1e-7"));
  }
  // Any number of digits, at any size.
  const double number = (OneIn(2) ? 1 : -1) * std::pow(10, Below(60) - 25) *
                        std::uniform_real_distribution<double>(1, 10)(random_);
  std::array<char, 40> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number,
                                     std::chars_format::scientific, Below(17))
                           .ptr};
}

std::string Stream::BoundText() {
  if (OneIn(4)) return Pick({"-inf", "+inf", "(inf", "(-inf", "0.005", "(-1.3", "1e300"});
  return (OneIn(3) ? "(" : "") + ScoreText();
}

std::string Stream::Index() {
  if (OneIn(20)) return Pick({"9223372036854775807", "-9223372036854775807", "-1", "0"});
  const int reach = OneIn(2) ? 4 : options_.members + 4;
  return std::to_string(Below(2 * reach) - reach);
}

std::string Stream::NameBound() {
  if (OneIn(4)) return Pick({"-", "+", "[", "(", "m1", "-x"});
  return Pick({"[", "("}) + Member();
}

std::string Stream::HashKey() { return OneIn(12) ? Key() : 'h' + std::to_string(Below(2)); }

Request Stream::Any() {
  if (!options_.library_boards && OneIn(4)) {
    if (OneIn(6) && !options_.only_batches) return Script();
    return OneIn(2) ? OnHash() : ByName();
  }
  const int roll = Below(100);
  if (roll < 35) return Spoil(Add(false));
  if (roll < 43) return Spoil(Removal());
  if (roll < 58) return Spoil(MemberRead());
  if (roll < 76) return Spoil(Range(false));
  if (roll < 80) return Spoil(Combination(false));
  if (roll < 83 && !options_.only_batches) {
    Request pop = {Pick({"ZPOPMIN", "ZPOPMAX"}), Key()};
    Maybe(2, {std::to_string(Below(5) - 1)}, pop);
    if (OneIn(2)) return Spoil(pop);
    pop = {"ZMPOP", "2", Key(), Key(), Pick({"MIN", "max"})};
    Maybe(2, {"COUNT", std::to_string(Below(5))}, pop);
    return Spoil(pop);
  }
  if (options_.library_boards) return Range(false);
  if (roll < 88 && !options_.only_batches) return Spoil(OneIn(2) ? Range(true) : Combination(true));
  if (roll < 92) return KeyRead();
  if (roll < 94) return Spoil(KeyWrite());
  return roll < 98 ? Expiry() : Spoil(Housekeeping());
}

Request Stream::Add(bool plain) {
  if (OneIn(5)) return {"ZINCRBY", Key(), plain ? "2" : ScoreText(), Member()};
  Request request = {Pick({"ZADD", "zadd"}), Key()};
  for (int flags = OneIn(2) ? 0 : 1 + Below(3); flags > 0; --flags) {
    request.push_back(plain ? Pick({"NX", "GT", "CH"}) : Pick(Split("NX xx GT lt CH INCR")));
  }
  for (int pairs = OneIn(2) ? 1 : 1 + Below(options_.members / 2); pairs > 0; --pairs) {
    request.push_back(ScoreText());
    request.push_back(Member());
  }
  return request;
}

Request Stream::Removal() {
  if (OneIn(4)) return {"ZREMRANGEBYRANK", Key(), Index(), Index()};
  if (OneIn(3)) return {"ZREMRANGEBYSCORE", Key(), BoundText(), BoundText()};
  Request request = {"ZREM", Key(), Member()};
  while (OneIn(2)) request.push_back(Member());
  return request;
}

Request Stream::MemberRead() {
  const std::string name =
      Pick(Split("ZSCORE ZMSCORE ZCARD ZCOUNT ZRANK ZREVRANK ZREVRANK ZRANDMEMBER"));
  Request request = {name, Key()};
  if (name == "ZCOUNT") return {name, Key(), BoundText(), BoundText()};
  if (name == "ZRANDMEMBER") {
    Maybe(2, {std::to_string(Below(60) - 20)}, request);
    if (request.size() == 3) Maybe(2, {"WITHSCORES"}, request);
  } else if (name != "ZCARD") {
    request.push_back(Member());
  }
  while (name == "ZMSCORE" && !OneIn(3)) request.push_back(Member());
  if (name.ends_with("RANK") && options_.withscore) Maybe(2, {"WITHSCORE"}, request);
  return request;
}

Request Stream::Range(bool stores) {
  const bool by_score = OneIn(2);
  const bool old_spelling = !stores && OneIn(2);
  Request request = stores ? Request{"ZRANGESTORE", Key(), Key()} : Request{"ZRANGE", Key()};
  if (old_spelling) request[0] = Pick({"ZRANGE", "ZREVRANGE"}) + (by_score ? "BYSCORE" : "");
  for (int end = 0; end < 2; ++end) request.push_back(by_score ? BoundText() : Index());
  if (by_score && !old_spelling) request.emplace_back("BYSCORE");
  Maybe(old_spelling ? 40 : 2, {"REV"}, request);
  const int reach = OneIn(2) ? 5 : options_.members;
  Maybe(by_score ? 2 : 30,
        {"LIMIT", std::to_string(Below(reach) - 1), std::to_string(Below(reach) - 2)}, request);
  Maybe(stores ? 40 : 2, {"WITHSCORES"}, request);
  return request;
}

Request Stream::Combination(bool stores) {
  Request request = {Pick({"ZUNION", "ZINTER", "ZDIFF"}) + (stores ? "STORE" : "")};
  if (!stores && OneIn(5)) request[0] = "ZINTERCARD";
  const int rarity = request[0] == "ZINTERCARD" || request[0].starts_with("ZDIFF") ? 20 : 2;
  if (stores) request.push_back(Key());
  const int keys = 1 + Below(3);
  request.push_back(std::to_string(keys));
  Request weights = {"WEIGHTS"};
  for (int i = 0; i < keys; ++i) {
    request.push_back(Key());
    weights.push_back(OneIn(5) ? "0" : ScoreText());
  }
  Maybe(rarity, weights, request);
  Maybe(rarity, {"AGGREGATE", Pick({"SUM", "min", "MAX"})}, request);
  Maybe(request[0] == "ZINTERCARD" ? 2 : 40, {"LIMIT", std::to_string(Below(6) - 1)}, request);
  Maybe(stores || request[0] == "ZINTERCARD" ? 40 : 2, {"WITHSCORES"}, request);
  return request;
}

// Only on a key whose scores are all equal, since Redis leaves the rest open.
Request Stream::ByName() {
  const std::string key = "names";
  if (OneIn(3)) return {"ZADD", key, "0", Member(), "0", Member(), "0", Member()};
  if (OneIn(5)) return {"ZLEXCOUNT", key, NameBound(), NameBound()};
  if (OneIn(8) && !options_.only_batches) return {"ZREMRANGEBYLEX", key, NameBound(), NameBound()};
  Request request = {Pick(Split("ZRANGE ZRANGEBYLEX ZREVRANGEBYLEX")), key, NameBound(),
                     NameBound()};
  if (request[0] == "ZRANGE") {
    request.emplace_back("BYLEX");
    Maybe(2, {"REV"}, request);
    if (OneIn(3) && !options_.only_batches) {
      request[0] = "ZRANGESTORE";
      request.insert(request.begin() + 1, Key());
    }
  }
  Maybe(2, {"LIMIT", std::to_string(Below(5) - 1), std::to_string(Below(6) - 2)}, request);
  Maybe(30, {"WITHSCORES"}, request);
  return request;
}

Request Stream::OnHash() {
  const auto value = [&] {
    return OneIn(3) ? Member() : Pick(Split("1 -7 2.5 0.1 1e3 9223372036854775807"));
  };
  const std::vector<Request> choices = {
      {"HSET", HashKey(), Member(), value()},
      {Pick({"HSET", "HMSET"}), HashKey(), Member(), value(), Member(), value()},
      {"HSETNX", HashKey(), Member(), value()},
      {Pick(Split("HGET HEXISTS HSTRLEN HDEL")), HashKey(), Member()},
      {Pick({"HMGET", "HDEL"}), HashKey(), Member(), Member()},
      {Pick(Split("HGETALL HKEYS HVALS HLEN HRANDFIELD TYPE PERSIST ZCARD")), HashKey()},
      {"HRANDFIELD", HashKey(), std::to_string(Below(9) - 3), "WITHVALUES"},
      {"HSCAN", HashKey(), "0", "COUNT", "5000", "MATCH", Pick({"*", "m1*"})},
      OneIn(4) ? Request{"RENAME", HashKey(), HashKey()}
               : Request{"EXPIREAT", HashKey(), "20000000000"},
      {options_.only_batches ? "HSET" : Pick({"HINCRBY", "HINCRBYFLOAT"}), HashKey(), Member(),
       value()}};
  const Request& request = choices[random_() % choices.size()];
  return request[0][0] == 'H' ? Spoil(request) : request;
}

Request Stream::Script() {
  const std::string source = Pick(
      {"return redis.call('ZINCRBY', KEYS[1], tonumber(ARGV[1]) or 1, ARGV[2])",
       "return {redis.call('zrevrange', KEYS[1], 0, 3), redis.call('hget', KEYS[2], ARGV[2]), 7}",
       "redis.call('hset', KEYS[2], ARGV[2], 0.5)\nreturn redis.call('zadd', KEYS[1], 'x', 'y')",
       "return redis.pcall('hlen', KEYS[1])", "return {pcall(redis.call, 'zcard', KEYS[2])}",
       "redis.call('select', 1) return {redis.call('exists', KEYS[1]), redis.call('ping')}",
       "return {1.9, -1.9, true, false, 'a', {ok = 'fine'}, {err = 'NO good'}, {{}}, nil, 2}",
       "return cjson.encode({ARGV[2], cjson.decode('{\"a\":[1,2.5,null]}')})",
       "return {string.match(ARGV[2], '^(%a+)(%d*)$'), string.gsub(ARGV[2], '[0-4]', '<%0>')}",
       "return redis.sha1hex(ARGV[2])",
       "return {{map = {a = {1}}}, {set = {b = true}}, {double = 1.5}}",
       "return redis.error_reply(ARGV[1] and 'MINE own')", "\nerror('own')", "return unknown",
       "return redis.call('nosuch')", "return redis.call('zcard')", "return redis.call('multi')",
       "return redis.call('zcard', {})", "return +"});
  if (OneIn(6)) return {"SCRIPT", "LOAD", source};
  if (OneIn(20)) return {"SCRIPT", "FLUSH"};
  // That of the first of the scripts.
  const std::string sha = "ffd1a04f46cdacef8857fa5907e1d7c9c984417f";
  if (OneIn(20)) return {"SCRIPT", "EXISTS", sha, "none"};
  Request request = {Pick({"EVAL", "EVAL", "EVAL", "EVAL_RO"}),
                     source,
                     OneIn(20) ? Pick({"9", "-1", "x"}) : "2",
                     Key(),
                     HashKey(),
                     std::to_string(Below(9)),
                     Member()};
  if (OneIn(5)) std::tie(request[0], request[1]) = std::pair("EVALSHA", sha);
  return request;
}

Request Stream::KeyRead() {
  const std::string pattern =
      Pick(Split(R"(* k? k[0-2] k[^1] [kK]0 *1 k\[ k[ k[2-0] ?*? m*1* **3 m[]1] m1\ [a-)"));
  const std::vector<Request> choices = {
      {"EXISTS", Key(), Key(), Key()},
      {"TYPE", Key()},
      {"DBSIZE"},
      {"KEYS", pattern},
      {"SCAN", "0", "COUNT", "1000", "MATCH", pattern, "TYPE", Pick({"zset", "ZSET", "hash"})},
      {"SCAN", Pick({"x", "1.5", " 0"})},
      {"SCAN", "0", "COUNT", Pick({"0", "x"})},
      {"SCAN", "0", "MATCH"},
      {"ZSCAN", Key(), "0", "COUNT", "5000", Pick({"MATCH", "MATCH", "TYPE"}), pattern}};
  return choices[random_() % choices.size()];
}

Request Stream::KeyWrite() {
  if (OneIn(20) && !options_.only_batches) return {Pick({"FLUSHDB", "FLUSHALL"}), "ASYNC"};
  return {Pick({"DEL", "UNLINK", "RENAME", "RENAME"}), Key(), Key()};
}

// Times are past or far off, and far apart, so that the two servers' clocks cannot disagree.
Request Stream::Expiry() {
  if (OneIn(2)) return {Pick(Split("TTL PTTL EXPIRETIME PEXPIRETIME PERSIST")), Key()};
  const std::string name = Pick(Split("EXPIRE PEXPIRE EXPIREAT PEXPIREAT"));
  const int64_t seconds =
      name.ends_with("AT") ? 20'000'000'000 + Below(3) : 1'000'000 + Below(2'000'000'000);
  Request request = {name, Key(), std::to_string(seconds * (name[0] == 'P' ? 1000 : 1))};
  if (OneIn(8)) request[2] = Pick({"0", "-1", "x", "1.5"});
  if (OneIn(30) && name != "PEXPIREAT") request[2] = "9223372036854775807";
  while (!options_.only_batches && OneIn(3)) request.push_back(Pick(Split("NX XX GT lt what")));
  return request;
}

Request Stream::Housekeeping() {
  const std::vector<Request> choices = {{"PING"},
                                        {"PING", Member()},
                                        {"ECHO", Member()},
                                        {"SELECT", Pick({"0", "0", "1", "15", "16"})},
                                        {"ECHO"},

                                        {"NOSUCH", "a", "b\r\nc", std::string(200, 'x')}};
  return choices[random_() % choices.size()];
}

// Drops, adds or replaces a word after the first.
Request Stream::Spoil(Request request) {
  const bool takes_withscore = request[0] == "ZRANK" || request[0] == "ZREVRANK";
  if (!OneIn(15) || options_.library_boards || (takes_withscore && !options_.withscore)) {
    return request;
  }
  const auto place = request.begin() + 1 + Below(static_cast<int>(request.size()));
  const std::string junk = Pick({"x", "nan", "1e999", "1e-999", " 1", "1 ", "007", "-0x", "(", "0",
                                 "-2", "1.5", "LIMIT", "WITHSCORES", "NX", "99999999999999999999"});
  if (place == request.end() || OneIn(3)) {
    request.insert(place, junk);
  } else if (OneIn(2)) {
    request.erase(place);
  } else {
    *place = junk;
  }
  return request;
}

}  // namespace ladder::test
