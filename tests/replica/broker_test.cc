// Brokers that refuse, restrict or fall silent, and what a connection does to the host's process.
#include <fcntl.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <set>
#include <thread>

#include "harness/cluster.h"
#include "replica/fake_broker.h"
#include "replica/helpers.h"

namespace ladder::test {
namespace {

using namespace std::chrono_literals;
using harness::Await;
using harness::Cluster;

class BrokerSettings : public testing::Test {
 protected:
  void StartBroker(const std::string& settings) {
    broker_.emplace(folder_ / "brokers", 1, settings);
    options_ = broker_->OptionsFor("scores");
    options_.timeout = 10s;
  }
  Result<Replica> TryOpen(const std::string& name = "a") {
    return Replica::Open(folder_ / name, options_);
  }

  // Makes NAME.pem, which signs itself, and NAME.key.
  std::string MakeCertificate(const std::string& name) {
    const std::string stem = folder_ / name;
    harness::Process(
        {"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
         "-nodes", "-subj", "/CN=" + name, "-addext", "subjectAltName=IP:" + Cluster::Host(),
         "-keyout", stem + ".key", "-out", stem + ".pem"},
        folder_ / "openssl.log")
        .Wait();
    return stem + ".pem";
  }
  // Returns the broker's certificate.
  std::string StartTlsBroker() {
    std::string certificate = MakeCertificate("broker");
    StartBroker("tls { cert_file: \"" + certificate + "\", key_file: \"" +
                (folder_ / "broker.key").string() + "\" }");
    options_.broker.tls_ca_file = certificate;
    return certificate;
  }

  // The broker reads its permissions from a file of their own, which a test can change.
  void Permit(const std::string& permissions) {
    std::ofstream(folder_ / "user.conf")
        << "authorization { users: [{user: game, password: secret, permissions: {" << permissions
        << "}}] }\n";
    if (broker_) return static_cast<void>(kill(broker_->pid(0), SIGHUP));
    StartBroker("include \"../user.conf\"");
    options_.broker.user = "game";
    options_.broker.password = "secret";
  }

  void ChangeStream(const std::function<void(jsStreamConfig&)>& change) {
    const harness::NatsClient client(Cluster::Url(0));
    const auto info = client.Info("scores");
    change(*info->Config);
    harness::CheckNats(
        js_UpdateStream(nullptr, client.jet_stream(), info->Config, nullptr, nullptr), "update");
  }

  static Batch LargeIncrement() {
    Batch batch = Increment("ana");
    batch.SetMetadata("arena", "ana", std::string(60'000, 'x'));
    return batch;
  }

  ScratchFolder folder_;
  std::optional<Cluster> broker_;
  ReplicaOptions options_{.stream = "scores", .timeout = 2s};
};

TEST_F(BrokerSettings, ASilentOrSlowTlsHandshakeTimesOut) {
  const FakeBroker silent([](int socket) { net::SendAll(socket, FakeBroker::kTlsGreeting); });
  const FakeBroker slow([](int socket) {
    net::SendAll(socket, FakeBroker::kTlsGreeting);
    char hello = 0;
    net::ReceiveSome(socket, &hello, 1);
    // The header of a record of 16,000 bytes, which then come one at a time.
    for (net::SendAll(socket, "\x16\x03\x03\x3e\x80");; std::this_thread::sleep_for(50ms))
      net::SendAll(socket, "x");
  });
  for (const FakeBroker* broker : {&silent, &slow}) {
    options_.broker.urls = {broker->url()};
    EXPECT_TRUE(Failed(TryOpen().status(), Code::kUnavailable, "TLS handshake timed out"));
  }
}

TEST_F(BrokerSettings, AReplicaMovesOnFromASilentBrokerAndClosesDuringAHandshake) {
  StartBroker("");
  std::atomic<int> greetings = 0;
  const FakeBroker silent([&](int socket) {
    net::SendAll(socket, FakeBroker::kTlsGreeting);
    ++greetings;
  });
  options_.broker.urls = {silent.url(), Cluster::Url(0)};
  const Replica a = Must(TryOpen());
  Must(a.Write(Increment("ana")));
  broker_->Stop(0, SIGKILL);
  Await("another handshake", [&] { return greetings > 1; });
  EXPECT_TRUE(a.Close().ok());
}

TEST_F(BrokerSettings, ABrokerThatWaitsForTheHandshakeIsNamedAsACause) {
  {
    const FakeBroker handshake_first([](int) {});
    options_.broker.urls = {handshake_first.url()};
    EXPECT_TRUE(Failed(TryOpen().status(), Code::kUnavailable, "handshake_first"));
  }
  options_.broker.urls = {Cluster::Url(0)};
  const Status nobody_listens = TryOpen().status();
  EXPECT_TRUE(Failed(nobody_listens, Code::kUnavailable, "connecting to"));
  EXPECT_FALSE(Failed(nobody_listens, Code::kUnavailable, "handshake_first"));
}

TEST_F(BrokerSettings, TheCaFileAddsToTheSystemsUnlessItIsTrustedAlone) {
  const std::string certificate = StartTlsBroker();
  setenv("SSL_CERT_FILE", certificate.c_str(), 1);  // OpenSSL takes this for the system's.
  options_.broker.tls_ca_file = MakeCertificate("other");
  EXPECT_TRUE(TryOpen().ok());
  options_.broker.tls_ca_only = true;
  EXPECT_TRUE(Failed(TryOpen().status(), Code::kInvalidArgument, "SSL handshake"));
  options_.broker.tls_ca_file = certificate;
  EXPECT_TRUE(Must(TryOpen()).Write(Increment("ana")).ok());
  options_.broker.tls_ca_file.clear();
  EXPECT_TRUE(Failed(TryOpen().status(), Code::kInvalidArgument, "needs a CA file"));
  unsetenv("SSL_CERT_FILE");
}

TEST_F(BrokerSettings, AUserAndPasswordMayHoldAnyCharacter) {
  StartBroker(R"(authorization { user: "g\"a\\me", password: "q\"u\\o\tté" })");
  options_.broker.urls = {"nats://g\"a\\me:q\"u\\o\tté@" + Cluster::Url(0).substr(7)};
  EXPECT_EQ(TryOpen().status().ToString(), "ok");
  options_.broker = {.urls = {Cluster::Url(0)}, .user = "g\"a\\me", .password = "q\"u\\o\tté"};
  EXPECT_EQ(TryOpen().status().ToString(), "ok");
}

TEST_F(BrokerSettings, ATokenMayHoldAnyCharacter) {
  StartBroker(R"(authorization { token: "t\"o\\ken" })");
  options_.broker.token = "t\"o\\ken";
  EXPECT_EQ(TryOpen().status().ToString(), "ok");
}

TEST_F(BrokerSettings, OpenNamesAMissingPermission) {
  for (const auto& [permissions, subject] : std::vector<std::pair<std::string, std::string>>{
           {R"(publish: {deny: "$JS.FC.>"})", "$JS.FC.scores"},
           {R"(publish: {deny: "$JS.API.STREAM.INFO.>"})", "$JS.API.STREAM.INFO"},
           {R"(publish: {deny: "$JS.API.CONSUMER.>"})", "$JS.API.CONSUMER"},
           {R"(subscribe: {deny: "_INBOX.>"})", "_INBOX."}}) {
    broker_.reset();
    Permit(permissions);
    EXPECT_TRUE(Failed(TryOpen().status(), Code::kInvalidArgument, subject));
  }
}

TEST_F(BrokerSettings, ADeniedWriteIsDefinitelyRefused) {
  Permit(R"(publish: {deny: "ladder.>"})");
  const Replica a = Must(TryOpen());
  for (int i = 0; i < 3; ++i) {
    EXPECT_TRUE(Failed(a.Write(Increment("ana")).status(), Code::kUnavailable,
                       "Permissions Violation for Publish to \"ladder.scores."));
  }
  Permit(R"(publish: ["ladder.scores.*", "$JS.API.>", "$JS.FC.>"], subscribe: "_INBOX.>")");
  Await("the permission to count", [&] { return a.Write(Increment("bo")).ok(); });
  EXPECT_EQ(PointsOf(a.store(), "ana"), 0);
}

TEST_F(BrokerSettings, LosingTheFlowControlPermissionShowsInTheState) {
  Permit(R"(publish: ">")");
  options_.timeout = 2s;
  const Replica a = Must(TryOpen());
  Permit(R"(publish: {deny: "$JS.FC.>"})");
  Await("the denial to show", [&] {
    static_cast<void>(a.Write(LargeIncrement()));
    return static_cast<bool>(Failed(a.GetState().trouble, Code::kInvalidArgument, "$JS.FC."));
  });
  Permit(R"(publish: ">")");
  Await("the replica to come back", [&] { return a.CatchUp().ok(); });
}

TEST_F(BrokerSettings, AReplicaWhoseFlowControlAnswersAreLostReconnects) {
  StartBroker(R"(mappings { "$JS.FC.>": "nowhere.>" })");
  options_.timeout = 5s;
  const Replica a = Must(TryOpen());
  // Several times what flow control lets through at once.
  for (int i = 0; i < 100; ++i) Must(a.Write(LargeIncrement()));
  EXPECT_EQ(PointsOf(a.store(), "ana"), 100);
}

TEST_F(BrokerSettings, AFullOrSealedStreamDefinitelyRefuses) {
  StartBroker("");
  options_.stream_max_bytes = 100'000;
  const Replica a = Must(TryOpen());
  Must(a.Write(LargeIncrement()));
  EXPECT_TRUE(Failed(a.Write(LargeIncrement()).status(), Code::kUnavailable, "is full"));
  ChangeStream([](jsStreamConfig& config) {
    config.MaxBytes = -1;
    config.MaxMsgs = 2;
  });
  Must(a.Write(LargeIncrement()));
  EXPECT_TRUE(Failed(a.Write(Increment("ana")).status(), Code::kUnavailable, "is full"));
  ChangeStream([](jsStreamConfig& config) { config.Sealed = true; });
  EXPECT_TRUE(Failed(a.Write(Increment("ana")).status(), Code::kUnavailable, "is sealed"));
  EXPECT_EQ(PointsOf(a.store(), "ana"), 2);
}

TEST_F(BrokerSettings, ARefusedTickIsNotRepeatedAtOnce) {
  StartBroker("");
  options_.timeout = 1min;
  const Replica a = Must(TryOpen());
  Must(a.Write(Increment("ana")));
  ChangeStream([](jsStreamConfig& config) {
    config.MaxMsgs = 2;
    config.Discard = js_DiscardNew;
  });
  const harness::NatsClient client(Cluster::Url(0));
  natsSubscription* made = nullptr;
  harness::CheckNats(natsConnection_SubscribeSync(&made, client.connection(), "ladder.>"), "watch");
  const std::shared_ptr<natsSubscription> published(made, natsSubscription_Destroy);
  harness::CheckNats(natsConnection_Flush(client.connection()), "flush");
  const auto count = [&] {
    int messages = 0;
    natsSubscription_GetPending(made, &messages, nullptr);
    return messages;
  };
  Batch batch;
  batch.ExpireBoard("arena",
                    std::chrono::ceil<Time::duration>(std::chrono::system_clock::now()) + 2s);
  Must(a.Write(batch));
  Await("a tick", [&] { return count() >= 2; });
  std::this_thread::sleep_for(300ms);
  EXPECT_EQ(count(), 2);
}

TEST_F(BrokerSettings, AnAccountMayRequireALimitOnTheStreamsSize) {
  StartBroker(
      R"(accounts { games { jetstream { max_bytes_required: true, disk_max_stream_bytes: 2000000 }
                                    users: [{user: game, password: secret}] } }
                 no_auth_user: game)");
  for (const uint64_t bytes : {0, 3'000'000}) {
    options_.stream_max_bytes = bytes;
    EXPECT_TRUE(Failed(TryOpen().status(), Code::kInvalidArgument, "stream_max_bytes"));
  }
  options_.stream_max_bytes = 1'000'000;
  EXPECT_TRUE(Must(TryOpen()).Write(Increment("ana")).ok());
}

std::atomic<int> sigpipes_caught = 0;

TEST_F(BrokerSettings, TheHostKeepsItsSigpipeHandlerAndGetsNoSignal) {
  const auto handler = +[](int) { ++sigpipes_caught; };
  const auto before = std::signal(SIGPIPE, handler);
  StartTlsBroker();
  // It runs in the threads that write to the broker, and stands in for a write to a broken socket.
  options_.cancel_open = [] { return std::raise(SIGPIPE) != 0; };
  options_.broker.urls.insert(options_.broker.urls.begin(), Cluster::Url(1));
  const Replica a = Must(TryOpen());
  Must(a.WriteUntil(Increment("ana"), std::chrono::steady_clock::time_point::max(),
                    options_.cancel_open));
  Must(a.Close());
  EXPECT_EQ(sigpipes_caught, 0);
  std::raise(SIGPIPE);
  EXPECT_EQ(sigpipes_caught, 1);
  EXPECT_EQ(std::signal(SIGPIPE, before), handler);
}

std::set<std::string> InheritableSockets() {
  std::set<std::string> sockets;
  for (const auto& file : std::filesystem::directory_iterator("/proc/self/fd")) {
    const std::string number = file.path().filename();
    std::error_code closed;
    if (file.is_socket(closed) && fcntl(std::stoi(number), F_GETFD) == 0) sockets.insert(number);
  }
  return sockets;
}

TEST_F(BrokerSettings, ChildProcessesInheritNoSocket) {
  StartBroker("");
  const std::set<std::string> before = InheritableSockets();
  const Replica a = Must(TryOpen());
  EXPECT_EQ(InheritableSockets(), before);

  std::atomic<bool> accepted = false;
  const FakeBroker listener([&](int) {
    if (!accepted.exchange(true)) {
      // Only the socket of the replica that is still connecting.
      EXPECT_EQ(InheritableSockets().size(), before.size() + 1);
    }
  });
  options_ = {.broker = {.urls = {listener.url()}}, .stream = "scores", .timeout = 2s};
  EXPECT_FALSE(TryOpen("b").ok());
  EXPECT_TRUE(accepted);
}

}  // namespace
}  // namespace ladder::test
