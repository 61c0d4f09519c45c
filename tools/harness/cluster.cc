#include "harness/cluster.h"

#include <unistd.h>

#include <chrono>
#include <fstream>
#include <span>
#include <stdexcept>
#include <thread>
#include <utility>

namespace ladder::harness {
namespace {

// Below the ports that the kernel hands out.
constexpr std::size_t kFirstClientPort = 24'220;
constexpr std::size_t kFirstRoutePort = 26'220;

std::string RouteOf(std::size_t broker) {
  return Cluster::Host() + ':' + std::to_string(kFirstRoutePort + broker);
}

bool Mentions(const std::filesystem::path& log, std::string_view words) {
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    if (line.find(words) != std::string::npos) return true;
  }
  return false;
}

}  // namespace

void Await(const std::string& what, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error("waited in vain for " + what);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

void CheckNats(natsStatus status, const std::string& what) {
  if (status != NATS_OK) throw std::runtime_error(what + ": " + natsStatus_GetText(status));
}

NatsClient::NatsClient(const std::string& url) {
  natsOptions* made = nullptr;
  CheckNats(natsOptions_Create(&made), "options");
  const std::shared_ptr<natsOptions> options(made, natsOptions_Destroy);
  CheckNats(natsOptions_SetURL(made, url.c_str()), url);
  natsOptions_SetAllowReconnect(made, false);
  natsOptions_SetSendAsap(made, true);
  natsConnection* connection = nullptr;
  CheckNats(natsConnection_Connect(&connection, made), "connecting to " + url);
  connection_.reset(connection, natsConnection_Destroy);
  jsCtx* jet_stream = nullptr;
  CheckNats(natsConnection_JetStream(&jet_stream, connection, nullptr), "JetStream");
  jet_stream_.reset(jet_stream, jsCtx_Destroy);
}

std::shared_ptr<jsStreamInfo> NatsClient::Info(const std::string& stream) const {
  jsOptions brief;
  jsOptions_Init(&brief);
  brief.Wait = 500;
  jsStreamInfo* info = nullptr;
  js_GetStreamInfo(&info, jet_stream(), stream.c_str(), &brief, nullptr);
  return {info, jsStreamInfo_Destroy};
}

Cluster::Cluster(std::filesystem::path folder, std::size_t brokers, const std::string& settings)
    : folder_(std::move(folder)), brokers_(brokers) {
  create_directories(folder_);
  for (std::size_t i = 0; i < brokers; ++i) {
    std::ofstream file(DataOf(i) += ".conf");
    file << "server_name: broker" << i << "\nlisten: \"" << Host() << ':' << kFirstClientPort + i
         << "\"\njetstream { store_dir: " << DataOf(i) << " }\n"
         << settings << '\n';
    if (brokers > 1) {
      file << "cluster {\nname: ladder\nlisten: \"" << RouteOf(i) << "\"\nadvertise: \""
           << RouteOf(i) << "\"\nroutes: [\n";
      for (std::size_t other = 0; other < brokers; ++other) {
        if (other != i) file << "\"nats://" << RouteOf(other) << "\"\n";
      }
      file << "]\n}\n";
    }
    file.close();
    Start(i);
  }
}

std::string Cluster::Host() {
  const pid_t id = getpid();
  return "127." + std::to_string(64 + (id >> 16)) + '.' + std::to_string(id >> 8 & 255) + '.' +
         std::to_string(id & 255);
}

std::string Cluster::Url(std::size_t broker) {
  return "nats://" + Host() + ':' + std::to_string(kFirstClientPort + broker);
}

ReplicaOptions Cluster::OptionsFor(const std::string& stream, std::size_t first) const {
  ReplicaOptions options{.stream = stream, .stream_copies = static_cast<int>(brokers_.size())};
  for (std::size_t i = 0; i < brokers_.size(); ++i) {
    options.broker.urls.push_back(Url((first + i) % brokers_.size()));
  }
  return options;
}

std::filesystem::path Cluster::DataOf(std::size_t broker) const {
  return folder_ / ("broker" + std::to_string(broker));
}

void Cluster::Start(std::size_t broker) {
  const std::filesystem::path log = DataOf(broker) += ".log";
  std::filesystem::remove(log);
  brokers_.at(broker) = std::make_unique<Process>(
      std::vector<std::string>{"nats-server", "-c", DataOf(broker) += ".conf"}, log);
  brokers_[broker]->WaitUntil([&] { return Mentions(log, "Server is ready"); });
}

void Cluster::Stop(std::size_t broker, int signal) { brokers_.at(broker)->Stop(signal); }

std::string Cluster::AnyUrl() const {
  for (std::size_t i = 0; i < brokers_.size(); ++i) {
    if (pid(i) != 0) return Url(i);
  }
  throw std::runtime_error("no broker is running");
}

void Cluster::AwaitReady() const {
  const NatsClient client(AnyUrl());
  Await("the brokers to choose a leader", [&] {
    jsOptions brief;
    jsOptions_Init(&brief);
    brief.Wait = 200;
    jsAccountInfo* account = nullptr;
    const natsStatus status = js_GetAccountInfo(&account, client.jet_stream(), &brief, nullptr);
    jsAccountInfo_Destroy(account);
    return status == NATS_OK;
  });
}

std::size_t Cluster::LeaderOf(const std::string& stream) const {
  const auto number = [](std::string_view name) -> std::size_t { return name.back() - '0'; };
  const NatsClient client(AnyUrl());
  std::size_t leader = 0;
  Await("a leader of the stream", [&] {
    const std::shared_ptr<jsStreamInfo> info = client.Info(stream);
    if (!info || info->Cluster == nullptr || info->Cluster->Leader == nullptr) return false;
    for (const jsPeerInfo* peer : std::span(info->Cluster->Replicas, info->Cluster->ReplicasLen)) {
      const bool named = std::string_view(peer->Name).starts_with("broker");
      if (!peer->Current && named && pid(number(peer->Name)) != 0) return false;
    }
    leader = number(info->Cluster->Leader);
    return true;
  });
  return leader;
}

}  // namespace ladder::harness
