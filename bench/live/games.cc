#include "live/games.h"

#include <ladder/ladder.h>

#include <charconv>

#include "common/redis_connection.h"
#include "harness/must.h"
#include "harness/process.h"

namespace ladder::bench {
namespace {

using harness::Must;

uint64_t WithRow(uint64_t hash, std::string_view member, int64_t score) {
  return hash * 1'000'003 + std::hash<std::string_view>()(member) + static_cast<uint64_t>(score);
}

uint64_t OfPositions(uint64_t global, uint64_t country, uint64_t guild) {
  return (global * 1'000'003 + country) * 1'000'003 + guild;
}

class LadderGame final : public Game {
 public:
  explicit LadderGame(const std::filesystem::path& folder)
      : store_(Must(Store::Open(folder, {.memory_budget_bytes = std::size_t{2} << 30}))) {}

  void Register(std::span<const Play> players) override {
    batch_.Clear();
    for (const Play& play : players) {
      batch_.SetGroup(PlayerId(play.player), "country", CountryOf(play.player));
      batch_.SetGroup(PlayerId(play.player), "guild", GuildOf(play.player));
    }
    Must(store_.Write(batch_));
  }
  void SubmitToGroups(std::span<const Play> plays) override { Submit(points_, plays); }
  uint64_t GroupAnswer(uint64_t player) override {
    const std::string id = PlayerId(player);
    // Tied guilds come in another order in a sorted set, so this is their shared rank.
    return OfPositions(Must(points_.Find(id))->position,
                       Must(points_.InGroup("country", CountryOf(player)).Find(id))->position,
                       *Must(points_.Groups("guild").Rank(GuildOf(player))));
  }
  void JoinLeague(std::span<const Play> plays) override { Submit(cup_, plays); }
  uint64_t PlayLeague(std::span<const Play> plays) override {
    Submit(cup_, plays);
    uint64_t hash = 0;
    for (const Play& play : plays) {
      for (const Standing& row : Must(season_.Cohort(PlayerId(play.player))))
        hash = WithRow(hash, row.member, row.score[0].AsInt());
    }
    return hash;
  }

 private:
  static SeriesOptions CupOptions() {
    SeriesOptions cup;
    cup.board = {.op = Op::kAdd, .ties = Ties::kIdDesc};
    cup.board.league = {{{"bronze", {5}, {5}}, {"gold", {5}, {5}}}, kCohortSize, 1};
    return cup;
  }
  void Submit(Target board, std::span<const Play> plays) {
    batch_.Clear();
    for (const Play& play : plays) batch_.Submit(board, PlayerId(play.player), play.points);
    Must(store_.Write(batch_));
  }

  Store store_;
  // With the order of ties that a sorted set has.
  Board points_ = Must(store_.OpenBoard(
      "points",
      {.op = Op::kAdd, .ties = Ties::kIdDesc, .split_by = {"country"}, .rollups = {{"guild"}}}));
  Series cup_ = Must(store_.OpenSeries("cup", CupOptions()));
  Board season_ = Must(cup_.OpenSeason());
  Batch batch_;
};

constexpr std::string_view kGroupsScript = R"(
  local groups = redis.call('HMGET', ARGV[1], 'country', 'guild')
  redis.call('ZINCRBY', 'country:' .. groups[1], ARGV[2], ARGV[1])
  redis.call('ZINCRBY', 'guilds', ARGV[2], groups[2])
  return redis.call('ZINCRBY', 'points', ARGV[2], ARGV[1]))";
constexpr std::string_view kLeagueScript = R"(
  local cohort = redis.call('HGET', 'seats', ARGV[1])
  if not cohort then
    cohort = math.floor((redis.call('INCR', 'seated') - 1) / ARGV[3])
    redis.call('HSET', 'seats', ARGV[1], cohort)
  end
  return redis.call('ZINCRBY', 'cohort:' .. cohort, ARGV[2], ARGV[1]))";
constexpr std::string_view kCohortScript = R"(
  return redis.call('ZREVRANGE', 'cohort:' .. redis.call('HGET', 'seats', ARGV[1]), 0, -1, 'WITHSCORES'))";

class ValkeyGame final : public Game {
 public:
  ValkeyGame(const std::string& program, const std::filesystem::path& folder)
      : server_(RedisCommandLine(program, folder, folder / "socket"), folder / "log"),
        connection_(Connect(folder / "socket")) {}

  void Register(std::span<const Play> players) override {
    for (const Play& play : players) {
      connection_.Send({"HSET", PlayerId(play.player), "country", CountryOf(play.player), "guild",
                        GuildOf(play.player)});
    }
    Drain(players.size());
  }
  void SubmitToGroups(std::span<const Play> plays) override {
    for (const Play& play : plays)
      connection_.Send(
          {"EVALSHA", groups_, "0", PlayerId(play.player), std::to_string(play.points)});
    Drain(plays.size());
  }
  uint64_t GroupAnswer(uint64_t player) override {
    const std::string id = PlayerId(player);
    const std::string above =
        '(' + std::string(TextOf(*connection_.Ask({"ZSCORE", "guilds", GuildOf(player)})));
    const auto place = [&](std::initializer_list<std::string_view> words) {
      return 1 + connection_.Ask(words)->integer;
    };
    return OfPositions(place({"ZREVRANK", "points", id}),
                       place({"ZREVRANK", "country:" + CountryOf(player), id}),
                       place({"ZCOUNT", "guilds", above, "+inf"}));
  }
  void JoinLeague(std::span<const Play> plays) override {
    SendToLeague(plays);
    Drain(plays.size());
  }
  uint64_t PlayLeague(std::span<const Play> plays) override {
    SendToLeague(plays);
    for (const Play& play : plays)
      connection_.Send({"EVALSHA", cohort_, "0", PlayerId(play.player)});
    Drain(plays.size());
    uint64_t hash = 0;
    for (std::size_t left = plays.size(); left > 0; --left) {
      const RedisReply rows = connection_.Receive();
      for (std::size_t i = 0; i < rows->elements; i += 2) {
        const std::string_view text = TextOf(*rows->element[i + 1]);
        int64_t score = 0;
        std::from_chars(text.begin(), text.end(), score);
        hash = WithRow(hash, TextOf(*rows->element[i]), score);
      }
    }
    return hash;
  }

 private:
  void SendToLeague(std::span<const Play> plays) {
    const std::string size = std::to_string(kCohortSize);
    for (const Play& play : plays)
      connection_.Send(
          {"EVALSHA", league_, "0", PlayerId(play.player), std::to_string(play.points), size});
  }
  RedisConnection Connect(const std::filesystem::path& socket) {
    server_.WaitUntil([&] { return RedisConnection(socket).connected(); });
    return RedisConnection(socket);
  }
  std::string Load(std::string_view script) {
    return std::string(TextOf(*connection_.Ask({"SCRIPT", "LOAD", script})));
  }
  void Drain(std::size_t replies) {
    for (; replies > 0; --replies) connection_.Receive();
  }

  harness::Process server_;
  RedisConnection connection_;
  const std::string groups_ = Load(kGroupsScript);
  const std::string league_ = Load(kLeagueScript);
  const std::string cohort_ = Load(kCohortScript);
};

}  // namespace

std::unique_ptr<Game> GameOnLadder(const std::filesystem::path& folder) {
  return std::make_unique<LadderGame>(folder);
}

std::unique_ptr<Game> GameOnValkey(const std::filesystem::path& folder) {
  for (const char* program : {"valkey-server", "redis-server"}) {
    if (harness::FindProgram(program)) return std::make_unique<ValkeyGame>(program, folder);
  }
  return nullptr;
}

}  // namespace ladder::bench
