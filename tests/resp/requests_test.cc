// The LADDER.* commands that come from the table of requests.
#include <algorithm>
#include <random>

#include "resp/fixture.h"
#include "service/request.h"

namespace ladder::test {
namespace {

using Requests = RespTest;

std::string CommandOf(const service::Request& request) {
  std::string name = "ladder." + request.name;
  std::ranges::replace(name, ' ', '.');
  return name;
}

TEST_F(Requests, AllAreOfferedExceptThoseThatUseTheCallersFiles) {
  Wire wire = Serve();
  std::string left_out;
  for (const service::Request& request : service::AllRequests()) {
    if (request.run && wire("COMMAND INFO " + CommandOf(request)) == "[nil]") {
      left_out += request.name + ' ';
    }
  }
  EXPECT_EQ(left_out, "detach dump restore backup ");
}

TEST_F(Requests, ReachTheFeaturesOfALiveGame) {
  Wire wire = Serve();
  wire("HELLO 3");
  wire("LADDER.CREATE b OP add SPLIT-BY country ROLLUP guild KEEP-HISTORY 1d FEED");
  wire("LADDER.GROUP ana country NZ");
  wire("LADDER.GROUP ana guild owls");
  wire("LADDER.PROFILE.SET ana Anastasia");
  wire("LADDER.SUBMIT b bo 9");
  wire("ZINCRBY b 5 ana");
  wire("LADDER.MARK-RANKS b");
  EXPECT_EQ(wire("LADDER.TOP b GROUP country=NZ PROFILES"),
            "[{member ana score 5 rank 1 position 1 total 1 profile Anastasia}]");
  EXPECT_EQ(wire("LADDER.RANK b owls GROUPS guild"), "1");
  EXPECT_EQ(wire("LADDER.FIND b ana"),
            "{member ana score 5 rank 2 position 2 total 2 previous_rank 2}");
  EXPECT_EQ(wire("LADDER.AMONG b profiles"), "[]");
  EXPECT_TRUE(Has(wire("LADDER.FRIENDS b ana PROFILES"), "Anastasia"));
  EXPECT_TRUE(Has(wire("LADDER.HISTORY b ana"), "cause write new_score 5"));
  EXPECT_TRUE(Has(wire("LADDER.FEED AFTER 2"), "member ana cause write new_score 5 new_rank 2"));
  EXPECT_TRUE(Has(wire("LADDER.REVERT b TO 1h"), "reverted 2"));
  wire("LADDER.SEASON.CREATE cup DIVISIONS bronze,gold PROMOTE 1");
  wire("LADDER.SUBMIT cup ana 1");
  EXPECT_EQ(wire("LADDER.RANK cup ana"), "1");
  EXPECT_TRUE(Has(wire("LADDER.LEAGUE cup ana"), "division bronze cohort 1 place 1 zone promote"));
}

TEST_F(Requests, OptionsFollowThePositionalArgumentsByName) {
  Wire wire = Serve();
  wire("HELLO 3");
  EXPECT_EQ(wire("LADDER.CREATE op SCORE wins score lap:low:time DENSE OP add"),
            "[{name op size 0 op add ties first dense 1 columns [wins:high:int lap:low:time]}]");
  const std::string standing =
      "{member op\\x20 score 2,1:01.000 rank 1 position 1 total 1 dense 1}";
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_EQ(wire("LADDER.SUBMIT op op\\x20 2 1:01 REQUEST-ID r1"), standing);
  }
  for (const char* words : {"CAP", "NONSENSE", "DENSE 1"}) {
    EXPECT_EQ(wire(std::string("LADDER.CREATE b ") + words), "-ERR syntax error");
  }
  EXPECT_TRUE(Has(wire("LADDER.CREATE b CAP 0"), "1 or more"));
  EXPECT_TRUE(Has(wire("LADDER.CREATE b OP add OP set"), "at most 1 time"));
  EXPECT_TRUE(Has(wire("LADDER.SUBMIT op ana"), "wrong number of arguments"));
  EXPECT_TRUE(Has(wire.Pipe({"MULTI", "LADDER.DROP op", "EXEC"}), "not allowed inside"));
  EXPECT_EQ(wire.Pipe({"LADDER.DROP op", "LADDER.BOARDS"}), "{dropped op} | []");
}

TEST_F(Requests, ShortFormsKeepTheirErrorsAndEmptyReplies) {
  Wire wire = Serve();
  wire("ZADD k 1 a");
  for (const char* line : {"TOP k 1 2 3", "AROUND k a 1", "HIDE a b c", "DESCRIBE a b c"}) {
    EXPECT_EQ(wire(std::string("LADDER.") + line), "-ERR syntax error") << line;
  }
  EXPECT_EQ(wire("LADDER.TOP k x"), "-ERR value is not an integer or out of range");
  EXPECT_EQ(wire("LADDER.TOP none -1"), "-ERR value is out of range, must be positive");
  EXPECT_EQ(wire.Pipe({"LADDER.TOP none", "LADDER.AROUND k x", "LADDER.AMONG none a",
                       "LADDER.DESCRIBE x"}),
            "[] | [] | [] | [hidden 0 entries [] votes []]");
  EXPECT_EQ(wire.Ask(Split("LADDER.FIND k x")).type, '*');
  EXPECT_EQ(wire.Ask(Split("LADDER.RANK k x")).type, '$');
  EXPECT_TRUE(
      Has(wire.Pipe({"MULTI", "ZADD j 1 a 2 b", "LADDER.RANK j a", "LADDER.TOP none", "EXEC"}),
          "[2 2 []]"));
}

TEST_F(Requests, AServerThatForwardsWritesChangesNothingItself) {
  LoadNumbered(store(), "k", 3, 3);
  const Store other = Must(Store::Open(folder_ / "other.db"));
  LoadNumbered(other, "k", 3, 3);
  const uint64_t commit = store().GetMetrics().last_commit;
  Wire wire = Serve({.write = [&](const Batch& batch) { return other.Write(batch); }});
  EXPECT_EQ(wire("LADDER.REMOVE k m0"), "[board k removed 1]");
  EXPECT_EQ(Must(Must(other.OpenBoard("k")).Size()), 2);
  EXPECT_TRUE(Has(wire("LADDER.SUBMIT k a 1 REQUEST-ID r"), "takes no request id"));
  wire.Pipe({"LADDER.DROP k", "LADDER.CREATE j", "LADDER.SEASON.CREATE s"});
  EXPECT_EQ(Must(other.ListBoards()).size(), 2U);
  EXPECT_EQ(store().GetMetrics().last_commit, commit);
}

TEST_F(Requests, RandomWordsGetOneReplyEachAndLeaveTheStoreSound) {
  Wire wire = Serve();
  const Request values = {
      "k",        "k",   "s",  "0",        "1",         "-1", "", "9223372036854775807",
      "\r\n\xff", "add", "1d", "a=rank:1", "per-member"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 4000; ++round) {
    const service::Request& request =
        service::AllRequests()[random() % service::AllRequests().size()];
    const auto& parameters = request.parameters;
    if (parameters.empty()) continue;
    Request words = {CommandOf(request)};
    for (auto left = random() % 7; left > 0; --left) {
      const service::Parameter& parameter = parameters[random() % parameters.size()];
      if (!parameter.positional()) words.push_back(parameter.name.substr(2));
      words.push_back(values[random() % values.size()]);
    }
    const std::vector<Reply> replies = wire.Pipeline({words, {"PING"}});
    ASSERT_EQ(replies[1].text, "PONG") << Encode(words);
    if (replies[0].type != '-') ++accepted;
  }
  EXPECT_GT(accepted, 200);
  EXPECT_TRUE(Has(wire("LADDER.VERIFY"), "sound 1"));
}

TEST_F(Requests, TheCoresNamedOperationsWorkAlsoThroughAnotherWriter) {
  Wire wire = Serve({.write = [&](const Batch& batch) { return store().Write(batch); }});
  for (const OperationInfo& operation : NamedOperations()) {
    EXPECT_TRUE(Has(wire("COMMAND INFO ladder." + std::string(operation.name)), "[write]"));
  }
  EXPECT_EQ(wire.Pipe({"ZADD k 1 a 2 b 3 c", "ZCARD k", "LADDER.SET-CAP k 2"}),
            "3 | 3 | [outcome updated affected 1]");
  // The connection's handle still has the old cap.
  EXPECT_EQ(wire.Pipe({"ZADD k 4 d", "ZRANGE k 0 -1", "LADDER.SET-CAP k 3"}),
            "1 | [c d] | [outcome updated affected 0]");
  EXPECT_TRUE(Has(wire.Pipe({"MULTI", "ZADD k 5 e", "EXEC"}), "[1]"));
  wire.Pipe({"LADDER.HIDE d", "LADDER.ERASE-KEEPING-BAN d ID-SPACE players"});
  EXPECT_EQ(wire("LADDER.DESCRIBE d"), "[hidden 1 entries [] votes []]");
}

TEST_F(Requests, HealthTellsWhenTheStoreTakesNoWrites) {
  Wire wire = Serve();
  EXPECT_EQ(wire("LADDER.HEALTH"), "[healthy 1 background_errors 0]");
  EXPECT_TRUE(Has(wire("INFO persistence"), "store_status:ok\r\n"));
  Must(store().Close());
  EXPECT_TRUE(Has(wire("LADDER.HEALTH"), "[healthy 0 error "));
  EXPECT_TRUE(Has(wire("INFO persistence"), "store_status:unavailable\r\n"));
}

}  // namespace
}  // namespace ladder::test
