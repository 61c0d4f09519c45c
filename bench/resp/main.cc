// `ladder serve` beside Valkey: the same commands through the same client, one server at a time.
#include <gflags/gflags.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/redis_connection.h"
#include "common/timing.h"
#include "harness/process.h"
#include "harness/scratch_folder.h"
#include "resp/http.h"

DEFINE_uint64(members, 10'000'000, "Members of the sorted set");
DEFINE_uint64(operations, 200'000, "Commands of a pipelined row in each round; others get a tenth");
DEFINE_uint32(rounds, 3, "Times that every row is run");
DEFINE_string(peer, "valkey-server", "The server to compare with");
DEFINE_string(ladder, LADDER_BINARY, "The ladder command");
DEFINE_string(folder, "/var/tmp", "Where the servers keep their files meanwhile");

namespace ladder::bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr uint64_t kScores = 1'000'000;
constexpr uint64_t kPageRows = 20;
constexpr uint64_t kPipeline = 100;

// Keeps a digest of every reply, so that two servers can be shown to agree.
class DigestingClient {
 public:
  explicit DigestingClient(const fs::path& socket) : connection_(socket) {}

  uint64_t digest() const { return digest_; }

  void Send(const Words& words) {
    views_.assign(words.begin(), words.end());
    connection_.Send(views_);
  }
  void Receive() { Digest(*connection_.Receive()); }

 private:
  void Digest(const redisReply& reply) {
    digest_ = digest_ * 31 + reply.integer + std::hash<std::string_view>()(TextOf(reply));
    for (std::size_t i = 0; i < reply.elements; ++i) Digest(*reply.element[i]);
  }

  RedisConnection connection_;
  std::vector<std::string_view> views_;
  uint64_t digest_ = 0;
};

std::string Player(uint64_t number) {
  return "player:" + std::to_string(1'000'000'000 + number).substr(1);
}

Words RandomAdd(std::mt19937_64& random) {
  return {"ZADD", "board", std::to_string(random() % kScores), Player(random() % FLAGS_members)};
}

Words RandomRank(std::mt19937_64& random) {
  return {"ZREVRANK", "board", Player(random() % FLAGS_members)};
}

Words RandomPage(std::mt19937_64& random) {
  const uint64_t first = random() % FLAGS_members;
  return {"ZREVRANGE", "board", std::to_string(first), std::to_string(first + kPageRows - 1),
          "WITHSCORES"};
}

struct Line {
  const char* name;
  Words (*make)(std::mt19937_64&);
  uint64_t depth;
};

constexpr Line kLines[] = {
    {"ZADD, pipelined", RandomAdd, kPipeline},       {"ZREVRANK, pipelined", RandomRank, kPipeline},
    {"ZREVRANGE, pipelined", RandomPage, kPipeline}, {"ZADD, one at a time", RandomAdd, 1},
    {"ZREVRANK, one at a time", RandomRank, 1},      {"ZREVRANGE, one at a time", RandomPage, 1}};

// Microseconds a command, for each round trip.
using Samples = std::vector<double>;

double MicrosecondsEach(Clock::time_point start, uint64_t count) {
  return SecondsSince(start) * 1e6 / static_cast<double>(count);
}

void Load(DigestingClient& client, std::mt19937_64& random) {
  constexpr uint64_t kInFlight = 10;
  for (uint64_t member = 0; member < FLAGS_members;) {
    uint64_t sent = 0;
    for (; sent < kInFlight && member < FLAGS_members; ++sent) {
      Words words = {"ZADD", "board"};
      for (const uint64_t end = std::min(member + 100, FLAGS_members); member < end; ++member) {
        words.insert(words.end(), {std::to_string(random() % kScores), Player(member)});
      }
      client.Send(words);
    }
    for (; sent > 0; --sent) client.Receive();
  }
}

void Time(const Line& line, DigestingClient& client, std::mt19937_64& random, Samples& samples) {
  const uint64_t commands = line.depth > 1 ? FLAGS_operations : FLAGS_operations / 10 + 1;
  std::vector<Words> requests(line.depth);
  for (uint64_t done = 0; done < commands; done += line.depth) {
    for (Words& words : requests) words = line.make(random);
    const Clock::time_point start = Clock::now();
    for (const Words& words : requests) client.Send(words);
    for (uint64_t left = line.depth; left > 0; --left) client.Receive();
    samples.push_back(MicrosecondsEach(start, line.depth));
  }
}

struct ServerTimes {
  double load = 0;
  std::vector<Samples> lines{std::size(kLines)};
  uint64_t digest = 0;
  FrontTimes fronts;
};

// From what `ladder serve --format json` has printed.
uint16_t PortIn(const fs::path& log, const std::string& field) {
  std::string text;
  std::getline(std::ifstream(log), text, '\0');
  const std::string key = '"' + field + "\":";
  return static_cast<uint16_t>(std::stoul(text.substr(text.find(key) + key.size())));
}

ServerTimes Measure(const Words& command, const fs::path& socket) {
  const fs::path log = socket.string() + ".log";
  harness::Process server(command, log);
  server.WaitUntil([&] { return RedisConnection(socket).connected(); });
  DigestingClient client(socket);
  std::mt19937_64 random(1);
  ServerTimes times;
  const Clock::time_point start = Clock::now();
  Load(client, random);
  times.load = MicrosecondsEach(start, FLAGS_members);
  server.WaitUntil([&] {
    return RedisConnection(socket).Info("persistence", "aof_rewrite_in_progress") != "1";
  });
  for (uint32_t round = 0; round < FLAGS_rounds; ++round) {
    for (std::size_t i = 0; i < std::size(kLines); ++i) {
      Time(kLines[i], client, random, times.lines[i]);
    }
  }
  times.digest = client.digest();
  if (command[0] == FLAGS_ladder) {
    times.fronts =
        MeasureFronts(PortIn(log, "port"), PortIn(log, "http_port"), FLAGS_operations / 2,
                      [&] { return Player(random() % FLAGS_members); });
  }
  return times;
}

double Mean(const Samples& samples) {
  double sum = 0;
  for (const double sample : samples) sum += sample;
  return sum / static_cast<double>(samples.size());
}

double Median(const Samples& samples) { return Quantile(samples, 0.5); }

void Compare(const fs::path& folder) {
  if (FLAGS_members == 0 || FLAGS_operations == 0 || FLAGS_rounds == 0) {
    throw std::runtime_error("--members, --operations and --rounds must be above zero");
  }
  const std::string memory = std::to_string(64 + FLAGS_members / 2500) + 'M';
  const fs::path ours = folder / "ladder.sock";
  const fs::path theirs = folder / "peer.sock";
  const ServerTimes peer = Measure(RedisCommandLine(FLAGS_peer, folder, theirs), theirs);
  const ServerTimes ladder = Measure({FLAGS_ladder, "serve", folder / "store", "--socket", ours,
                                      "--memory", memory, "--port=0", "--http=0", "--format=json"},
                                     ours);
  if (ladder.digest != peer.digest) throw std::runtime_error("the servers' replies differ");

  std::cout << FLAGS_members << " members. Microseconds a command: mean (median).\n\n| | Ladder | "
            << FLAGS_peer << " | Ladder's speed |\n|---|---:|---:|---:|\n";
  for (std::size_t i = 0; i < std::size(kLines); ++i) {
    const Samples& a = ladder.lines[i];
    const Samples& b = peer.lines[i];
    std::printf("| %s | %.1f (%.1f) | %.1f (%.1f) | %.2f x (%.2f x) |\n", kLines[i].name, Mean(a),
                Median(a), Mean(b), Median(b), Mean(b) / Mean(a), Median(b) / Median(a));
  }
  std::printf("| load by ZADD, for each member | %.1f | %.1f | %.2f x |\n", ladder.load, peer.load,
              peer.load / ladder.load);
  const auto [resp_us, http_us] = ladder.fronts;
  std::printf(
      "\nOne rank at a time over TCP: RESP %.1f, HTTP %.1f, which is %.2f of RESP's rate.\n",
      resp_us, http_us, resp_us / http_us);
}

}  // namespace
}  // namespace ladder::bench

int main(int argc, char** argv) {
  gflags::ParseCommandLineFlags(&argc, &argv, true);
  std::signal(SIGPIPE, SIG_IGN);
  return ladder::harness::RunInScratchFolder(FLAGS_folder, ladder::bench::Compare);
}
