// migrate: copies many keys of a Redis into the boards that `ladder serve` shows as the same keys.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "cli/redis/migration.h"
#include "cli/text.h"
#include "service/number.h"
#include "service/redis_keys.h"

namespace ladder::cli {
namespace {

using RedisKey = RedisSource::Key;
using RedisKind = RedisSource::Kind;

// Each key is replaced atomically. Small ones share commits, and a large one is loaded beside.
class Migration {
 public:
  Migration(const Arguments& arguments, int database, RedisSource& source, Session& session)
      : arguments_(arguments),
        database_(database),
        sorted_sets_(service::ReadKeySpaces(arguments)),
        source_(source),
        session_(session),
        store_(session.OpenStore()) {}

  void Copy(std::vector<RedisKey> keys) {
    if (!session_.ShowProgress({"copying keys", sets_ + hashes_})) throw Failure{Interrupted()};
    now_ = Must(store_.Now());
    others_ += std::ranges::count(keys, RedisKind::kOther, &RedisKey::kind);
    std::erase_if(keys, [&](const RedisKey& key) {
      return key.kind > RedisKind::kHash || !Attempt(key, [&] { RequireFree(key); });
    });
    for (const RedisKey& key : keys) source_.AskForStart(key);
    std::vector<const RedisKey*> large;
    for (const RedisKey& key : keys) {
      if (!CopyIfSmall(key)) large.push_back(&key);
    }
    Commit();
    for (const RedisKey* key : large) Attempt(*key, [&] { CopyLarge(*key); });
  }

  service::Reply Finish() const {
    Must(store_.Sync());
    service::Reply reply = {service::Record({{"sorted_sets", sets_},
                                             {"hashes", hashes_},
                                             {"members", members_},
                                             {"other_types", others_},
                                             {"skipped", skipped_}}),
                            "Copied " + Counted(sets_, "sorted set") + " and " +
                                std::to_string(hashes_) + (hashes_ == 1 ? " hash" : " hashes") +
                                ", with " + Counted(members_, "member") + '.'};
    if (others_ > 0) reply.notes = {"left " + Counted(others_, "key") + " of other types in Redis"};
    if (sets_ + hashes_ == 0) {
      FailInvalid(
          "no sorted set or hash was copied from database " + std::to_string(database_) +
          (arguments_.Has("--match") ? " for --match " + Quote(arguments_.Text("--match")) : ""));
    }
    return reply;
  }

 private:
  static constexpr std::size_t kMostTogether = 2000;
  static constexpr std::size_t kMostBytesTogether = 1 << 20;

  std::string BoardOf(const RedisKey& key) const { return service::BoardOf(database_, key.name); }
  const BoardOptions& OptionsOf(const RedisKey& key) const {
    return key.kind == RedisKind::kHash ? service::HashOptions() : sorted_sets_.For(key.name);
  }

  // Says whether the key can be copied. One that cannot stops all, unless --skip-bad.
  template <typename Step>
  bool Attempt(const RedisKey& key, const Step& step) {
    try {
      step();
      return true;
    } catch (const Failure& failure) {
      const std::string reason = "key " + Quote(key.name) + ": " + failure.status.message();
      if (failure.status.code() != Code::kInvalidArgument || !arguments_.Has("--skip-bad"))
        throw Failure{{failure.status.code(), reason}};
      if (++skipped_ <= 10) session_.Note("skipped " + reason);
      return false;
    }
  }

  void RequireFree(const RedisKey& key) {
    // A scan may give a key twice.
    const bool is_repeat = !seen_.insert(std::hash<std::string>()(key.name)).second;
    const Result<Board> board = service::OpenBoardOrSeason(store_, BoardOf(key));
    if (board.status().code() == Code::kNotFound) return;
    Must(board.status());
    if (!board->options().drop_when_empty)
      FailInvalid("the store has a board of that name, which no Redis command made");
    if (!is_repeat && !arguments_.Has("--replace"))
      FailInvalid("the store has it already; --replace replaces it");
  }

  static LoadRow RowOf(const RedisKey& key, std::string_view member, std::string_view value) {
    if (member.size() > kMaxMemberBytes) FailInvalid("a member or field is longer than 1 KiB");
    if (key.kind == RedisKind::kHash) {
      if (value.size() > kMaxMetadataBytes)
        FailInvalid("the value of " + Quote(member) + " is longer than 64 KiB");
      return {member, 0, value};
    }
    return {member, Must(ParseValue({.type = ColumnType::kDouble}, value))};
  }

  void AddExpiry(const RedisKey& key) {
    // Boards expire before the year 10000, so a key that outlives that never does.
    constexpr std::chrono::years kForEver{5000};
    if (key.time_to_live && *key.time_to_live < kForEver)
      batch_.ExpireBoard(BoardOf(key), now_ + *key.time_to_live);
  }

  void Count(const RedisKey& key, uint64_t members) {
    if (members > 0) ++(key.kind == RedisKind::kHash ? hashes_ : sets_);
    members_ += members;
  }

  bool CopyIfSmall(const RedisKey& key) {
    std::vector<std::pair<std::string, std::string>> pairs;
    std::size_t bytes = 0;
    const auto is_small = [&] {
      return pairs.size() <= kMostTogether && bytes <= kMostBytesTogether;
    };
    bool is_whole = false;
    Attempt(key, [&] {
      is_whole = source_.TakeStart([&](std::string_view member, std::string_view value) {
        bytes += member.size() + value.size();
        if (is_small()) pairs.emplace_back(member, value);
      });
    });
    if (!is_whole || !is_small()) return false;
    std::vector<LoadRow> rows;
    const auto read_rows = [&] {
      for (const auto& [member, value] : pairs) rows.push_back(RowOf(key, member, value));
    };
    if (!Attempt(key, read_rows) || rows.empty()) return true;
    const std::string board = BoardOf(key);
    batch_.DropBoard(board);
    batch_.CreateBoard(board, OptionsOf(key));
    for (const LoadRow& row : rows) {
      batch_.Submit(board, row.member, row.score,
                    {.metadata = std::string(row.metadata.value_or(""))});
    }
    AddExpiry(key);
    Count(key, rows.size());
    if (batch_.size() > kMostTogether || (batch_bytes_ += bytes) > kMostBytesTogether) Commit();
    return true;
  }

  void CopyLarge(const RedisKey& key) {
    const std::string draft = "ladder:draft:migrate";
    batch_.DropBoard(draft);
    Commit();
    Loader loader =
        Must(store_.Load(draft, OptionsOf(key), {.progress = session_.progress_function()}));
    uint64_t rows = 0;
    // The scan goes on after a bad row, because the next key's replies follow its own.
    std::optional<Failure> bad;
    source_.Scan(key, [&](std::string_view member, std::string_view value) {
      if (++rows % 1024 == 0 && !session_.ShowProgress({"reading a large key", rows}))
        throw Failure{Interrupted()};
      try {
        if (!bad) Must(loader.Add(RowOf(key, member, value)));
      } catch (const Failure& failure) {
        bad = failure;
      }
    });
    if (bad) throw Failure(*bad);
    if (rows == 0) return;
    Count(key, Must(loader.Finish()).members);
    batch_.DropBoard(BoardOf(key));
    batch_.RenameBoard(draft, BoardOf(key));
    AddExpiry(key);
    Commit();
  }

  void Commit() {
    session_.Write(std::exchange(batch_, {}), {});
    batch_bytes_ = 0;
  }

  const Arguments& arguments_;
  const int database_;
  const service::SortedSets sorted_sets_;
  RedisSource& source_;
  Session& session_;
  const Store store_;
  Time now_;  // Just after Redis gave the times to live.
  std::unordered_set<std::size_t> seen_;
  Batch batch_;
  std::size_t batch_bytes_ = 0;
  uint64_t sets_ = 0;
  uint64_t hashes_ = 0;
  uint64_t members_ = 0;
  uint64_t others_ = 0;
  uint64_t skipped_ = 0;
};

service::Reply RunMigrate(const Arguments& arguments, Session& session) {
  const std::string url = arguments.Text("URL");
  if (!IsRedisUrl(url)) FailInvalid("URL must begin with redis:// or unix://");
  const RedisAddress address = ReadRedisUrl(url, session);
  const int database = address.database.empty()
                           ? 0
                           : service::ParseNumber<int>(address.database).value_or(INT32_MAX);
  if (database >= service::kDatabases) FailInvalid("Ladder has the databases 0 to 15");
  RedisSource source(address, session.environment().interrupted);
  Migration migration(arguments, database, source, session);
  source.ScanKeys(arguments.Has("--match") ? arguments.Text("--match") : "*",
                  [&](std::vector<RedisKey> keys) { migration.Copy(std::move(keys)); });
  return migration.Finish();
}

}  // namespace

Request MigrateCommand() {
  return {"migrate",
          service::Role::kAdmin,
          Access::kCreate,
          "Copy a Redis database's sorted sets and hashes, with their expiries",
          {"ladder migrate scores.db redis://127.0.0.1:6379/0 --match 'scores:*'"},
          {service::Required("URL", {Type::kText},
                             "redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or unix://PATH"),
           {"--match", {Type::kText}, "Only the keys that match, as in Redis's SCAN", "PATTERN"},
           Flag("--replace", "Replace the keys that the store has already"),
           Flag("--skip-bad", "Leave out the keys that cannot be copied"),
           service::KeySpaceParameter()},
          WithSession<RunMigrate>,
          service::Scope::kLocal};
}

}  // namespace ladder::cli
