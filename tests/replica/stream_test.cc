// Replicas in this process, on one real broker.
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <future>
#include <thread>

#include "harness/cluster.h"
#include "replica/helpers.h"

namespace ladder::test {
namespace {

using namespace std::chrono_literals;
using harness::Await;
using harness::CheckNats;
using harness::Cluster;
using harness::NatsClient;

class Stream : public testing::Test {
 protected:
  Result<Replica> TryOpen(const std::string& name) {
    return Replica::Open(folder_ / name, options_);
  }
  Replica Open(const std::string& name) { return Must(TryOpen(name)); }
  // For tests that wait for a timeout.
  void BeImpatient() { options_.timeout = 1500ms; }

  // A signal takes a moment to reach all threads.
  void FreezeBroker() {
    kill(cluster_.pid(0), SIGSTOP);
    ASSERT_EQ(waitpid(cluster_.pid(0), nullptr, WUNTRACED), cluster_.pid(0));
  }

  static NatsClient Operator() { return NatsClient(Cluster::Url(0)); }
  static Status AwaitStop(const Replica& replica) {
    Await("the replica to stop", [&] { return replica.GetState().stopped; });
    return replica.GetState().trouble;
  }
  // A replica that opens in spite of its stream has to stop soon.
  Status Refusal(const std::string& name) {
    const Result<Replica> replica = TryOpen(name);
    return replica.ok() ? AwaitStop(*replica) : replica.status();
  }

  ScratchFolder folder_;
  Cluster cluster_{folder_ / "brokers", 1};
  ReplicaOptions options_ = [&] {
    ReplicaOptions options = cluster_.OptionsFor("scores");
    options.timeout = 10s;
    return options;
  }();
};

TEST_F(Stream, AWriterGetsItsResultAndReadsItsWrite) {
  const Replica a = Open("a");
  const Replica b = Open("b");
  EXPECT_EQ(Must(a.Write(Increment("ana", 5))).back().new_score, Score(5));
  EXPECT_EQ(PointsOf(a.store(), "ana"), 5);
  Must(b.CatchUp());
  const Board board = Must(b.store().OpenBoard("arena"));
  EXPECT_TRUE(Failed(board.Submit("ana", 1).status(), Code::kUnavailable, "is a replica"));

  Batch batch;
  batch.Require(board, "ana", 5);
  batch.Submit(board, "ana", 2);
  EXPECT_EQ(Must(b.Write(batch, {.sync = true, .request_id = "r"})).back().new_score, Score(7));
  const Metrics metrics = b.store().GetMetrics();
  EXPECT_EQ(metrics.synced_commit, metrics.last_commit);
  EXPECT_TRUE(Must(a.Write(batch, {.request_id = "r"})).back().duplicate);
  EXPECT_TRUE(Failed(a.Write(batch).status(), Code::kConflict, "precondition"));
  EXPECT_EQ(a.GetState().applied, 5U);
  Must(a.Close());
  EXPECT_TRUE(Failed(a.Write(batch).status(), Code::kUnavailable, "closed"));
}

TEST_F(Stream, WritesShareMessagesBelowTheStreamsLimitAndKeepTheirOrder) {
  Must(Open("a").Close());
  const NatsClient client = Operator();
  const auto info = client.Info("scores");
  info->Config->MaxMsgSize = 8000;
  CheckNats(js_UpdateStream(nullptr, client.jet_stream(), info->Config, nullptr, nullptr),
            "update");

  const Replica a = Open("a");
  Batch large = Increment("bo");
  large.SetMetadata("arena", "bo", std::string(8000, 'x'));
  EXPECT_TRUE(Failed(a.Write(large).status(), Code::kInvalidArgument, "at most 8000"));
  std::vector<std::future<Result<std::vector<Change>>>> results(2000);
  FreezeBroker();
  for (auto& result : results) result = Must(a.WriteAsync(Increment("ana")));
  kill(cluster_.pid(0), SIGCONT);
  Must(a.Close());
  int64_t expected = 0;
  for (auto& result : results) ASSERT_EQ(Must(result.get()).back().new_score, Score(++expected));
  EXPECT_LT(client.Info("scores")->State.Msgs, 100U);
}

TEST_F(Stream, ALoweredLimitIsNoticed) {
  BeImpatient();
  const Replica a = Open("a");
  const NatsClient client = Operator();
  const auto info = client.Info("scores");
  info->Config->MaxMsgSize = 8000;
  CheckNats(js_UpdateStream(nullptr, client.jet_stream(), info->Config, nullptr, nullptr),
            "update");
  Batch large = Increment("bo");
  large.SetMetadata("arena", "bo", std::string(8000, 'x'));
  Await("a clear refusal", [&] {
    return static_cast<bool>(
        Failed(a.Write(large).status(), Code::kInvalidArgument, "at most 8000"));
  });
}

TEST_F(Stream, ExamineSeesOneStateWhileTheLagGrows) {
  const Replica a = Open("a");
  const Replica b = Open("b");
  Must(b.Write(Increment("ana")));
  Must(b.store().Examine([&](Transaction& transaction) {
    std::jthread([&] {
      for (int i = 0; i < 20; ++i) Must(a.Write(Increment("ana")));
    }).join();
    Await("the lag to show", [&] { return b.GetState().lag >= 19; });
    const Board board = Must(transaction.OpenBoard("arena"));
    EXPECT_EQ(Must(transaction.View(board).ScoreOf("ana")), Score(1));
    EXPECT_TRUE(Failed(transaction.Submit(board, "bo", 1).status(), Code::kUnavailable, "replica"));
    EXPECT_TRUE(Failed(transaction.Write(Increment("bo")).status(), Code::kUnavailable, "replica"));
    return Status();
  }));
  Must(b.CatchUp());
  EXPECT_EQ(PointsOf(b.store(), "ana"), 21);
}

TEST_F(Stream, AMessageThatIsPublishedAgainCountsOnce) {
  const Replica a = Open("a");
  Must(a.Write(Increment("ana")));
  const NatsClient client = Operator();
  natsMsg* message = nullptr;
  CheckNats(js_GetMsg(&message, client.jet_stream(), "scores", 1, nullptr, nullptr), "get");
  CheckNats(js_Publish(nullptr, client.jet_stream(), natsMsg_GetSubject(message),
                       natsMsg_GetData(message), natsMsg_GetDataLength(message), nullptr, nullptr),
            "publish");
  natsMsg_Destroy(message);
  Must(a.CatchUp());
  EXPECT_EQ(a.GetState().applied, 3U);
  EXPECT_EQ(PointsOf(a.store(), "ana"), 1);
}

TEST_F(Stream, ABoardExpiresOnAQuietStreamWhateverTheLocalClockSays) {
  options_.store.clock = [] { return Time(); };
  const Replica a = Open("a");
  Must(a.Write(Increment("ana")));
  Batch batch;
  batch.ExpireBoard("arena",
                    std::chrono::ceil<Time::duration>(std::chrono::system_clock::now()) + 700ms);
  Must(a.Write(batch));
  Await("the board to expire", [&] { return Must(a.store().ListBoards()).empty(); });
  EXPECT_LE(a.GetState().applied, 5U);
}

TEST_F(Stream, ANewServerStartsFromACopyAndCatchesUp) {
  Must(Must(Store::Open(folder_ / "a")).Write(Increment("old")));
  const Replica a = Open("a");
  EXPECT_TRUE(Failed(TryOpen("empty").status(), Code::kConflict, "backup or dump"));
  Must(a.Write(Increment("ana")));
  Must(Backup(a.store(), folder_ / "b"));
  Must(Dump(a.store(), folder_ / "dump"));
  Must(Restore(folder_ / "dump", folder_ / "c"));
  // Several times what flow control lets through at once.
  for (int i = 0; i < 200; ++i) {
    Batch batch = Increment("ana");
    batch.SetMetadata("arena", "ana", std::string(60'000, static_cast<char>(i)));
    Must(a.Write(batch));
  }
  for (const char* name : {"b", "c"}) {
    const Replica late = Open(name);
    const ReplicaState state = late.GetState();
    EXPECT_GE(state.applied + state.lag, 201U);
    Must(late.CatchUp());
    Await("the lag to end", [&] { return late.GetState().lag == 0; });
    EXPECT_EQ(PointsOf(late.store(), "ana"), 201);
    EXPECT_EQ(Must(Digest(late.store())).digest, Must(Digest(a.store())).digest);
  }
}

TEST_F(Stream, WithoutABrokerReadsGoOnAndWritesSayWhetherTheyMayHaveLanded) {
  BeImpatient();
  Replica a = Open("a");
  Must(a.Write(Increment("ana")));
  FreezeBroker();
  const WriteOptions once{.request_id = "once"};
  EXPECT_TRUE(Failed(a.Write(Increment("ana"), once).status(), Code::kOutcomeUnknown, "may have"));
  kill(cluster_.pid(0), SIGCONT);
  Await("a retry to land", [&] { return a.Write(Increment("ana"), once).ok(); });
  EXPECT_EQ(PointsOf(a.store(), "ana"), 2);

  cluster_.Stop(0, SIGTERM);
  Await("the replica to notice", [&] { return !a.GetState().trouble.ok(); });
  EXPECT_TRUE(Failed(a.Write(Increment("ana")).status(), Code::kUnavailable, "has not landed"));
  EXPECT_GE(a.GetState().since_contact, options_.timeout);
  Must(a.Close());
  a = Open("a");
  EXPECT_EQ(PointsOf(a.store(), "ana"), 2);
  EXPECT_TRUE(Failed(TryOpen("new").status(), Code::kUnavailable, "connecting to"));

  cluster_.Start(0);
  Await("the replica to come back", [&] { return a.CatchUp().ok(); });
  EXPECT_EQ(PointsOf(a.store(), "ana"), 2);
}

TEST_F(Stream, WriteUntilWithdrawsOnlyWhatWasNotSent) {
  options_.timeout = 1min;
  const Replica a = Open("a");
  const auto in = [](auto duration) { return std::chrono::steady_clock::now() + duration; };
  EXPECT_TRUE(Failed(a.WriteUntil(Increment("bo"), in(0s)).status(), Code::kUnavailable, "passed"));
  for (const auto cancelled : {+[] { return true; }, +[]() -> bool { throw std::bad_cast(); }}) {
    EXPECT_TRUE(Failed(a.WriteUntil(Increment("bo"), in(1min), cancelled).status(),
                       Code::kCancelled, "has not landed"));
  }
  FreezeBroker();
  EXPECT_TRUE(
      Failed(a.WriteUntil(Increment("ana"), in(1s)).status(), Code::kOutcomeUnknown, "may have"));
  auto before = Must(a.WriteAsync(Increment("ana")));
  EXPECT_TRUE(Failed(a.WriteUntil(Increment("bo"), in(50ms)).status(), Code::kUnavailable,
                     "has not landed"));
  auto after = Must(a.WriteAsync(Increment("ana")));
  kill(cluster_.pid(0), SIGCONT);
  EXPECT_EQ(Must(before.get()).back().new_score, Score(2));
  EXPECT_EQ(Must(after.get()).back().new_score, Score(3));
  EXPECT_EQ(PointsOf(a.store(), "bo"), 0);
}

TEST_F(Stream, TrimmingStopsOnlyAReplicaThatIsBehind) {
  Must(Open("behind").Write(Increment("ana")));
  Must(Open("current").Write(Increment("ana")));
  CheckNats(js_PurgeStream(Operator().jet_stream(), "scores", nullptr, nullptr), "purge");
  EXPECT_TRUE(Failed(TryOpen("behind").status(), Code::kConflict, "trimmed"));
  EXPECT_TRUE(Failed(TryOpen("empty").status(), Code::kConflict, "trimmed"));
  EXPECT_EQ(Must(Open("current").Write(Increment("ana"))).back().new_score, Score(3));
}

TEST_F(Stream, AMissingMessageStopsAReplica) {
  Must(Open("behind").Write(Increment("ana")));
  for (int i = 0; i < 2; ++i) Must(Open("current").Write(Increment("ana")));
  CheckNats(js_DeleteMsg(Operator().jet_stream(), "scores", 2, nullptr, nullptr), "delete");
  BeImpatient();
  EXPECT_TRUE(Failed(Refusal("behind"), Code::kConflict, "has lost message 2"));

  CheckNats(js_DeleteMsg(Operator().jet_stream(), "scores", 3, nullptr, nullptr), "delete");
  EXPECT_EQ(Must(Open("current").Write(Increment("ana"))).back().new_score, Score(4));
}

TEST_F(Stream, ADeletedOrRecreatedStreamStopsAReplica) {
  BeImpatient();
  const Replica a = Open("a");
  Must(a.Write(Increment("ana")));
  CheckNats(js_DeleteStream(Operator().jet_stream(), "scores", nullptr, nullptr), "delete");
  EXPECT_TRUE(Failed(AwaitStop(a), Code::kConflict, "deleted"));
  EXPECT_TRUE(Failed(a.Write(Increment("ana")).status(), Code::kUnavailable, "deleted"));
  EXPECT_EQ(PointsOf(a.store(), "ana"), 1);
  Must(a.Close());

  for (int i = 0; i < 2; ++i) Must(Open("new").Write(Increment("bo")));
  EXPECT_TRUE(Failed(TryOpen("a").status(), Code::kConflict, "recreated"));
}

TEST_F(Stream, ARewoundStreamStopsAReplicaEvenOnceItHasGrownAgain) {
  Must(Open("a").Write(Increment("ana")));
  cluster_.Stop(0, SIGTERM);
  copy(cluster_.DataOf(0), folder_ / "earlier", std::filesystem::copy_options::recursive);
  cluster_.Start(0);
  Must(Open("a").Write(Increment("ana")));
  cluster_.Stop(0, SIGTERM);
  remove_all(cluster_.DataOf(0));
  rename(folder_ / "earlier", cluster_.DataOf(0));
  cluster_.Start(0);

  BeImpatient();
  EXPECT_TRUE(Failed(Refusal("a"), Code::kConflict, "was rewound: it ends at message 1"));
  for (int i = 0; i < 2; ++i) Must(Open("b").Write(Increment("bo")));
  EXPECT_TRUE(Failed(Refusal("a"), Code::kConflict, "not the one that this store applied"));
  EXPECT_EQ(PointsOf(Must(Store::Open(folder_ / "a")), "bo"), 0);
}

TEST_F(Stream, RefusesWrongSettings) {
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = "scores";
  CheckNats(js_AddStream(nullptr, Operator().jet_stream(), &config, nullptr, nullptr), "create");
  EXPECT_TRUE(Failed(TryOpen("a").status(), Code::kConflict, "not made by Ladder"));
  options_.stream = "a.b";
  EXPECT_TRUE(Failed(TryOpen("a").status(), Code::kInvalidArgument, "a stream's name"));
  options_.stream = "other";
  options_.timeout = 500ms;
  options_.stream_copies = 3;
  EXPECT_TRUE(Failed(TryOpen("a").status(), Code::kUnavailable, "replicas > 1"));
  options_.create_stream = false;
  EXPECT_TRUE(Failed(TryOpen("a").status(), Code::kNotFound, "no stream named other"));
  for (const char* scheme : {"TLS", "wss"}) {
    options_.broker.urls = {scheme + Cluster::Url(0).substr(4)};
    EXPECT_TRUE(Failed(TryOpen("a").status(), Code::kInvalidArgument, "tls://HOST"));
  }
}

TEST(StreamQuorum, ALoneBrokersShortCopyIsNoRewind) {
  const ScratchFolder folder;
  Cluster cluster(folder / "brokers", 3);
  cluster.AwaitReady();
  Must(Must(Replica::Open(folder / "a", cluster.OptionsFor("scores"))).Write(Increment("ana")));
  const std::size_t leader = cluster.LeaderOf("scores");
  const std::size_t behind = (leader + 1) % 3;
  cluster.Stop(behind, SIGTERM);
  ReplicaOptions options = cluster.OptionsFor("scores", leader);
  options.timeout = 20s;
  Must(Must(Replica::Open(folder / "a", options)).Write(Increment("ana")));
  for (const std::size_t other : {leader, (leader + 2) % 3}) cluster.Stop(other, SIGKILL);
  cluster.Start(behind);

  options.broker.urls = {Cluster::Url(behind)};
  options.timeout = 5s;
  const Replica a = Must(Replica::Open(folder / "a", options));
  Await("the broker's answer", [&] {
    const ReplicaState state = a.GetState();
    return state.stopped || state.trouble.message() == "the stream has no leader";
  });
  EXPECT_FALSE(a.GetState().stopped);
}

TEST(StreamSecurity, CredentialsAndTlsPassThrough) {
  const ScratchFolder folder;
  const std::string key = folder / "key.pem";
  const std::string certificate = folder / "certificate.pem";
  harness::Process({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=broker", "-addext",
                    "subjectAltName=IP:" + Cluster::Host(), "-keyout", key, "-out", certificate},
                   folder / "openssl.log")
      .Wait();
  const Cluster cluster(folder / "brokers", 1,
                        "authorization { user: game, password: secret }\ntls { verify: true\n"
                        "key_file: \"" +
                            key + "\"\ncert_file: \"" + certificate + "\"\nca_file: \"" +
                            certificate + "\"\n}");
  ReplicaOptions options = cluster.OptionsFor("scores");
  options.broker.user = "game";
  options.broker.password = "mistaken";
  options.broker.tls_certificate_file = certificate;
  options.broker.tls_key_file = key;
  const auto open = [&] { return Replica::Open(folder / "a", options); };
  EXPECT_TRUE(Failed(open().status(), Code::kInvalidArgument, "SSL"));
  options.broker.tls_ca_file = certificate;
  EXPECT_TRUE(Failed(open().status(), Code::kInvalidArgument, "Authorization"));
  options.broker.password = "secret";
  Must(Must(open()).Write(Increment("ana")));
}

}  // namespace
}  // namespace ladder::test
