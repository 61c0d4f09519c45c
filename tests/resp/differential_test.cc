// The same commands go to Ladder and to a real Redis. LADDER_RESP_ROUNDS and LADDER_RESP_SEED make
// a longer or another run.
#include <algorithm>
#include <cstdlib>
#include <set>

#include "resp/fixture.h"
#include "resp/stream.h"
#include "support/environment.h"

namespace ladder::test {
namespace {

std::optional<double> NumberIn(const Reply& reply) {
  char* end = nullptr;
  const double number = std::strtod(reply.text.c_str(), &end);
  if (reply.text.empty() || end != reply.text.c_str() + reply.text.size()) return std::nullopt;
  return number;
}

std::string SignificantDigits(std::string number) {
  number.resize(std::min(number.find('e'), number.size()));
  std::erase(number, '.');
  number.erase(number.find_last_not_of('0') + 1);
  return number.erase(0, number.find_first_not_of("-0"));
}

// Each allowance here is a difference that docs/redis.md states, or is up to chance in Redis too.
struct Comparison {
  std::string command;
  bool same_digits = true;

  bool Same(Reply ours, Reply theirs) const {
    if (command == "KEYS" || command == "SCAN") {
      for (Reply* reply : {&ours, &theirs}) {
        const bool nested = command == "SCAN" && reply->items.size() == 2;
        std::ranges::sort(nested ? reply->items[1].items : reply->items, {}, &Reply::text);
      }
    }
    if (command == "ZSCAN" || command == "HSCAN") {
      for (Reply* reply : {&ours, &theirs}) SortPairs(*reply);
    }
    // A large hash has no order in Redis.
    if (command == "HGETALL" || command == "HKEYS" || command == "HVALS") {
      for (Reply* reply : {&ours, &theirs}) {
        if (command == "HGETALL") *reply = {reply->type, reply->text, {{}, *reply}};
        command == "HGETALL" ? SortPairs(*reply)
                             : void(std::ranges::sort(reply->items, {}, &Reply::text));
      }
    }
    return SameTree(ours, theirs);
  }

  static void SortPairs(Reply& scan) {
    if (scan.items.size() != 2) return;
    std::vector<Reply>& flat = scan.items[1].items;
    std::vector<Reply> pairs;
    for (std::size_t i = 0; i + 1 < flat.size(); i += 2)
      pairs.push_back({'*', flat[i].text, {flat[i + 1]}});
    std::ranges::sort(pairs, {}, &Reply::text);
    flat = pairs;
  }

  bool SameTree(const Reply& ours, const Reply& theirs) const {
    if (ours.type != theirs.type || ours.is_null != theirs.is_null) return false;
    if (ours.text != theirs.text && !Equivalent(ours, theirs)) return false;
    return std::ranges::equal(ours.items, theirs.items,
                              [this](const Reply& a, const Reply& b) { return SameTree(a, b); });
  }

  bool Equivalent(const Reply& ours, const Reply& theirs) const {
    const std::optional<double> a = NumberIn(ours);
    const std::optional<double> b = NumberIn(theirs);
    if (ours.type == ':') {
      if (!command.ends_with("TTL") && !command.ends_with("EXPIRETIME")) return false;
      return *a > 0 && *b > 0 && std::abs(*a - *b) < (command[0] == 'P' ? 60'000 : 60);
    }
    if (ours.type != '$' && ours.type != ',') return false;
    if (command == "ZRANDMEMBER" || command == "HRANDFIELD") return true;
    if (!a || a != b) return false;
    if (!same_digits || command == "ZSCAN" || *a == 0) return true;
    const std::string digits = SignificantDigits(theirs.text);
    return digits.size() >= 16 && digits != SignificantDigits(ours.text);
  }
};

class Differential : public RespTest, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    if (!StartRedis()) GTEST_SKIP() << "there is no Redis server to compare with";
  }

  void Compare(Wire ladder, Stream::Options options, uint64_t rounds) {
    Wire redis(redis_socket());
    options.withscore = redis("INFO server").find("redis_version:7.0") == std::string::npos;
    const Request hello = {"HELLO", std::to_string(GetParam())};
    ASSERT_EQ(ladder.Ask(hello).text, redis.Ask(hello).text);
    const uint64_t seed = NumberFromEnvironment("LADDER_RESP_SEED", 1);
    Stream stream(seed * 4 + GetParam(), options);
    uint64_t commands = 0;
    uint64_t errors = 0;
    for (uint64_t round = 0; round < NumberFromEnvironment("LADDER_RESP_ROUNDS", rounds); ++round) {
      const std::vector<Request> requests = stream.Next();
      std::vector<Reply> ours;
      std::vector<Reply> theirs;
      ASSERT_NO_THROW(ours = ladder.Pipeline(requests)) << testing::PrintToString(requests);
      ASSERT_NO_THROW(theirs = redis.Pipeline(requests)) << testing::PrintToString(requests);
      std::vector<Request> queued;
      for (std::size_t i = 0; i < requests.size(); ++i) {
        SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round));
        if (requests[i][0] == "MULTI" && theirs[i].text == "OK") queued.clear();
        if (theirs[i].text == "QUEUED") queued.push_back(requests[i]);
        if (requests[i][0] == "EXEC" && theirs[i].type == '*' && !theirs[i].is_null) {
          ASSERT_EQ(ours[i].items.size(), queued.size()) << ours[i].Full();
          for (std::size_t j = 0; j < queued.size(); ++j) {
            ASSERT_TRUE(Agree(queued[j], ours[i].items[j], theirs[i].items[j], options));
          }
        } else {
          ASSERT_TRUE(Agree(requests[i], ours[i], theirs[i], options));
        }
        errors += theirs[i].type == '-' ? 1 : 0;
      }
      commands += requests.size();
    }
    // A stream of nothing but errors would agree too.
    EXPECT_LT(errors, commands / 4);
    std::cout << commands << " commands, of which " << errors << " are errors\n";
    EXPECT_TRUE(Must(Verify(store())).problems.empty());
  }

  static testing::AssertionResult Agree(const Request& request, const Reply& ours,
                                        const Reply& theirs, const Stream::Options& options) {
    if (Comparison{request[0], options.withscore}.Same(ours, theirs)) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << testing::PrintToString(request) << "\nLadder: " << testing::PrintToString(ours.Full())
           << "\nRedis:  " << testing::PrintToString(theirs.Full());
  }
};

TEST_P(Differential, SmallSets) { Compare(Serve({.scripts = true}), {}, 1500); }

TEST_P(Differential, LargeSetsInATinyCache) {
  store_ = OpenTuned(folder_ / "scores.db");
  Compare(Serve({.scripts = true}), {.members = 600}, 60);
}

TEST_P(Differential, WritesThroughAHook) {
  const auto write = [this](const Batch& batch) { return store_->Write(batch); };
  Compare(Serve({.write = write}), {.only_batches = true}, 600);
}

TEST_P(Differential, LibraryBoardsInEitherDirection) {
  for (int i = 0; i < 4; ++i) {
    const bool low = i % 2 == 0;
    const Column column = {.type = std::array{ColumnType::kDouble, ColumnType::kDecimal,
                                              ColumnType::kTime, ColumnType::kTime}[i],
                           .order = low ? Order::kLowFirst : Order::kHighFirst,
                           .decimals = i == 1 ? 2 : 0};
    Must(store().OpenBoard('k' + std::to_string(i), {.columns = {column},
                                                     .op = Op::kAdd,
                                                     .ties = low ? Ties::kId : Ties::kIdDesc,
                                                     .dense = i == 2}));
  }
  Compare(Serve(), {.library_boards = true}, 600);
}

TEST_P(Differential, GreetingsAndInlineCommands) {
  Serve();
  for (const std::string script :
       {"PING\r\n\r\n  ping   hello \nECHO \"a\\x41\\n\\\"b\"\nECHO 'it\\'s\\n'\nECHO a\"b c\"\n",
        "*0\r\n*-1\r\nECHO \"\"\nHELLO 4\nHELLO x\nHELLO 2 what\nAUTH x\n",
        // Redis 7.2 leaves this error out if another reply is waiting.
        "HELLO 2 AUTH ana x\n", "AUTH ana x\nAUTH default x\n",
        "CLIENT GETNAME\nCLIENT SETNAME a\nCLIENT GETNAME\nCLIENT SETNAME 'a b'\nCLIENT ID 1\n",
        "CONFIG GET timeout\nCONFIG GET none\nCONFIG GET\nCOMMAND INFO none\n",
        "MULTI\nEXEC 1\nEXEC\nMULTI\nPING\nQUIT\n", "ECHO \"open\n", "ECHO \"a\"b\n", "*x\r\n",
        "*1\r\n+PING\r\n", "*1\r\n$-1\r\n", "*1\r\n$1x\r\n"}) {
    const auto answer = [&](const std::filesystem::path& server) {
      Wire wire(server);
      wire.Ask({"HELLO", std::to_string(GetParam())});
      wire.SendBytes(script + "QUIT\n");
      return wire.Rest();
    };
    EXPECT_EQ(answer(socket()), answer(redis_socket())) << script;
  }
}

INSTANTIATE_TEST_SUITE_P(Resp, Differential, testing::Values(2, 3),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace ladder::test
