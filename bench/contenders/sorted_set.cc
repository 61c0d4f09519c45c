// Design 6: a sorted set in a server that speaks the Redis protocol, over a Unix socket.
#include <csignal>
#include <utility>
#include <vector>

#include "common/redis_connection.h"
#include "contender.h"
#include "harness/process.h"

namespace ladder::bench {
namespace {

// A shared rank takes two commands, the second depending on the first. A script makes that one
// round trip.
constexpr std::string_view kRankScript = R"(
  local score = redis.call('ZSCORE', KEYS[1], ARGV[1])
  local rank = 1 + redis.call('ZCOUNT', KEYS[1], '(' .. score, '+inf')
  if not ARGV[2] then return rank end
  return {rank, 1 + redis.call('ZREVRANK', KEYS[1], ARGV[1])})";

class SortedSetClient final : public Client {
 public:
  explicit SortedSetClient(const std::filesystem::path& socket)
      : connection_(socket), script_(TextOf(*connection_.Ask({"SCRIPT", "LOAD", kRankScript}))) {}

  uint64_t Rank(std::string_view member) override {
    SendRank(member);
    return connection_.Receive()->integer;
  }

  uint64_t SumOfRanks(std::span<const MemberId> members) override {
    for (const MemberId& member : members) SendRank(member.view());
    uint64_t sum = 0;
    for (std::size_t left = members.size(); left > 0; --left) sum += connection_.Receive()->integer;
    return sum;
  }

  Place Find(std::string_view member) override {
    const RedisReply reply = connection_.Ask({"EVALSHA", script_, "1", kBoardName, member, "1"});
    return {static_cast<uint64_t>(reply->element[0]->integer),
            static_cast<uint64_t>(reply->element[1]->integer)};
  }

  void Page(uint64_t offset, std::size_t count, const RowVisitor& visit) override {
    const RedisReply reply = connection_.Ask({"ZREVRANGE", kBoardName, std::to_string(offset),
                                              std::to_string(offset + count - 1), "WITHSCORES"});
    for (std::size_t i = 0; i < reply->elements; i += 2) {
      visit(TextOf(*reply->element[i]),
            static_cast<int64_t>(std::stod(reply->element[i + 1]->str)));
    }
  }

  void Write(const Update& update) override { WriteBatch({&update, 1}); }

  void WriteBatch(std::span<const Update> updates) override {
    for (const Update& update : updates) {
      connection_.Send({update.add ? "ZINCRBY" : "ZADD", kBoardName, std::to_string(update.value),
                        update.member.view()});
    }
    for (std::size_t left = updates.size(); left > 0; --left) connection_.Receive();
  }

  std::string RemoveTop() override {
    return std::string(TextOf(*connection_.Ask({"ZPOPMAX", kBoardName})->element[0]));
  }

 private:
  void SendRank(std::string_view member) {
    connection_.Send({"EVALSHA", script_, "1", kBoardName, member});
  }

  RedisConnection connection_;
  std::string script_;
};

class SortedSetServer final : public Contender {
 public:
  // `product` is as INFO spells it in "redis_version".
  SortedSetServer(std::string product, std::vector<std::string> command, const Setting& setting)
      : product_(std::move(product)),
        socket_(setting.socket),
        process_(std::move(command), setting.log) {
    process_.WaitUntil([this] { return Answers(); });
  }

  std::string Version() override { return product_ + " " + Info("server", product_ + "_version"); }

  Figures Counters() override {
    const std::string rewrites = Info("persistence", "aof_rewrites");
    return rewrites.empty() ? Figures{} : Figures{{"aof_rewrites", std::stod(rewrites)}};
  }

  void Settle() override {
    process_.WaitUntil([this] { return Info("persistence", "aof_rewrite_in_progress") != "1"; });
  }

  pid_t Server() const override { return process_.pid(); }

  // The fastest way in: a pipeline of commands that each add many members.
  void Load(uint64_t /*members*/, const Population& population) override {
    constexpr std::size_t kMembersPerCommand = 100;
    RedisConnection connection(socket_);
    connection.Ask({"DEL", kBoardName});
    std::array<std::string, kMembersPerCommand> scores;
    population([&](std::span<const Update> chunk) {
      std::size_t commands = 0;
      for (std::size_t first = 0; first < chunk.size(); first += kMembersPerCommand, ++commands) {
        std::vector<std::string_view> words = {"ZADD", kBoardName};
        for (std::size_t i = 0; i < kMembersPerCommand && first + i < chunk.size(); ++i) {
          scores[i] = std::to_string(chunk[first + i].value);
          words.insert(words.end(), {scores[i], chunk[first + i].member.view()});
        }
        connection.Send(words);
      }
      for (; commands > 0; --commands) connection.Receive();
    });
  }

  std::shared_ptr<Client> Connect(Sharing /*sharing*/) override {
    return std::make_shared<SortedSetClient>(socket_);
  }

  // A freshly rewritten file is the quickest to start from.
  void Stop() override {
    if (Info("persistence", "aof_enabled") == "1") {
      Settle();
      RedisConnection(socket_).Ask({"BGREWRITEAOF"});
      Settle();
    }
    process_.Stop(SIGTERM);
  }

 private:
  std::string Info(std::string_view section, const std::string& field) const {
    return RedisConnection(socket_).Info(section, field);
  }

  bool Answers() const {
    try {
      RedisConnection(socket_).Ask({"EXISTS", kBoardName});
      return true;
    } catch (const std::runtime_error&) {
      return false;  // It is not listening yet, or is still reading its files.
    }
  }

  std::string product_;
  std::filesystem::path socket_;
  harness::Process process_;
};

std::unique_ptr<Contender> StartWithAppendOnlyFile(const std::string& product,
                                                   const Setting& setting) {
  return std::make_unique<SortedSetServer>(
      product, RedisCommandLine(product + "-server", setting.folder, setting.socket), setting);
}

}  // namespace

std::unique_ptr<Contender> StartValkey(const Setting& setting) {
  return StartWithAppendOnlyFile("valkey", setting);
}

std::unique_ptr<Contender> StartRedis(const Setting& setting) {
  return StartWithAppendOnlyFile("redis", setting);
}

// Given a socket and no address to bind, it opens no port.
std::unique_ptr<Contender> StartKvrocks(const Setting& setting) {
  std::vector<std::string> command = {"kvrocks", "--dir", setting.folder, "--log-dir", "stdout"};
  command.insert(command.end(), {"--unixsocket", setting.socket, "--rocksdb.block_cache_size",
                                 std::to_string(setting.memory_bytes >> 20)});
  return std::make_unique<SortedSetServer>("kvrocks", std::move(command), setting);
}

}  // namespace ladder::bench
