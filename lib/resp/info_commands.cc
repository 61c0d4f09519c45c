// What clients and tools ask about the server: INFO, CONFIG GET and COMMAND.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "resp/command.h"
#include "resp/glob.h"
#include "resp/help.h"
#include "service/text.h"
#include "supervisor/figures.h"

namespace ladder::resp {
namespace {

using Fields = std::vector<std::pair<std::string, std::string>>;
using std::to_string;

Fields KeyspaceFields(Keyspace& keys) {
  std::map<int, std::pair<uint64_t, uint64_t>> counts;  // All keys, and those that expire.
  keys.ForEachBoard(std::nullopt, [&](const BoardSummary& board) {
    auto& [boards, expiring] = counts[service::DatabaseOf(board.name)];
    ++boards;
    if (board.expires) ++expiring;
  });
  Fields fields;
  for (const auto& [database, count] : counts) {
    fields.emplace_back("db" + to_string(database), "keys=" + to_string(count.first) + ",expires=" +
                                                        to_string(count.second) + ",avg_ttl=0");
  }
  return fields;
}

Fields LadderFields(const Call& call) {
  Fields fields = {{"ladder_not_ready", service::Printable(call.shared.core->Ready().message())}};
  for (const auto& figure : Figures(*call.shared.core, !call.keys.in_one_state()))
    fields.emplace_back(std::string("ladder_") + figure.name, figure.value);
  return fields;
}

// In Redis's forms: its Commandstats, or its Latencystats.
Fields CommandFields(supervisor::Core& core, bool latency) {
  Fields fields;
  for (const auto& [kind, counts] : core.traffic().Read()) {
    const std::string name = (kind.first == "resp" ? "" : kind.first + '.') + kind.second;
    const auto text = [](double number) { return supervisor::DecimalText(number, 2); };
    const double microseconds = static_cast<double>(counts.nanoseconds) / 1000;
    if (latency) {
      fields.emplace_back("latency_percentiles_usec_" + name,
                          "p50=" + text(counts.Quantile(0.5)) +
                              ",p99=" + text(counts.Quantile(0.99)) +
                              ",p99.9=" + text(counts.Quantile(0.999)));
      continue;
    }
    fields.emplace_back(
        "cmdstat_" + name,
        "calls=" + to_string(counts.total()) + ",usec=" + to_string(counts.nanoseconds / 1000) +
            ",usec_per_call=" + text(microseconds / static_cast<double>(counts.total())) +
            ",rejected_calls=0,failed_calls=" + to_string(counts.failures));
  }
  return fields;
}

Fields ReplicationFields(const Shared& shared) {
  Fields fields = {{"role", "master"}, {"connected_slaves", "0"}};
  if (const std::optional<ReplicaState> state = shared.core->replica()) {
    fields.insert(fields.end(),
                  {{"stream_link_status", state->trouble.ok() ? "up" : "down"},
                   {"stream_applied", to_string(state->applied)},
                   {"stream_lag", to_string(state->lag)},
                   {"stream_last_contact_ms", to_string(state->since_contact.count())},
                   {"stream_link_error", service::Escape(state->trouble.message())}});
  }
  if (shared.options.replication_info) {
    for (auto& field : shared.options.replication_info()) fields.push_back(std::move(field));
  }
  return fields;
}

void Info(const Call& call) {
  const auto named = [&](std::string_view lower) {
    return std::ranges::any_of(call.words.subspan(1),
                               [&](std::string_view word) { return EqualsInAnyCase(word, lower); });
  };
  const bool all = named("all") || named("everything");
  const bool usual = all || call.size() == 1 || named("default");
  std::string text;
  const auto add = [&](std::string title, const Fields& fields) {
    const std::string heading = "# " + title + "\r\n";
    title[0] = static_cast<char>(title[0] - 'A' + 'a');
    if (!usual && !named(title)) return;
    text += text.empty() ? heading : "\r\n" + heading;
    for (const auto& [name, value] : fields) text.append(name + ':').append(value + "\r\n");
  };

  const Shared& shared = call.shared;
  const Metrics metrics = shared.store.GetMetrics();
  const HealthReport health = shared.store.Health();
  const auto uptime = std::chrono::steady_clock::now() - shared.started;
  add("Server", {{"redis_version", std::string(kRedisVersion)},
                 {"ladder_version", std::string(Version())},
                 {"redis_mode", "standalone"},
                 {"process_id", to_string(getpid())},
                 {"tcp_port", to_string(shared.port)},
                 {"uptime_in_seconds", to_string(uptime / std::chrono::seconds(1))}});
  add("Clients", {{"connected_clients", to_string(shared.clients.All().size())},
                  {"maxclients", to_string(shared.options.max_connections)}});
  add("Memory", {{"used_memory", to_string(metrics.cache_bytes + metrics.dirty_bytes)}});
  add("Persistence", {{"loading", "0"},
                      {"store_status", std::string(CodeName(health.status.code()))},
                      {"background_errors", to_string(health.background_errors)},
                      {"last_commit", to_string(metrics.last_commit)},
                      {"synced_commit", to_string(metrics.synced_commit)},
                      {"checkpointed_commit", to_string(metrics.checkpointed_commit)}});
  add("Stats", {{"cache_hits", to_string(metrics.cache_hits)},
                {"cache_misses", to_string(metrics.cache_misses)},
                {"write_stalls", to_string(metrics.stalls)}});
  add("Replication", ReplicationFields(shared));
  add("Cluster", {{"cluster_enabled", "0"}});
  if (usual || named("ladder")) add("Ladder", LadderFields(call));
  if (all || named("commandstats")) add("Commandstats", CommandFields(*shared.core, false));
  if (all || named("latencystats")) add("Latencystats", CommandFields(*shared.core, true));
  // It reads every board's record, and some clients send a plain INFO on each connection.
  if ((all || named("keyspace")) && call.client.user().prefixes.empty())
    add("Keyspace", KeyspaceFields(call.keys));
  call.replies.Text(text);
}

void Config(const Call& call) {
  if (!call.IsSubcommand("get", -3)) call.RefuseSubcommand("GET");
  const ServerOptions& options = call.shared.options;
  Fields settings = {{"appendonly", "yes"},
                     {"databases", to_string(service::kDatabases)},
                     {"maxclients", to_string(options.max_connections)},
                     {"maxmemory", "0"},
                     {"maxmemory-policy", "noeviction"},
                     {"port", to_string(call.shared.port)},
                     {"proto-max-bulk-len", to_string(options.max_request_bytes)},
                     {"save", ""},
                     {"timeout", "0"}};
  std::erase_if(settings, [&](const auto& setting) {
    for (std::size_t i = 2; i < call.size(); ++i) {
      if (call.Is(i, setting.first) || GlobMatches(call.Pattern(i), setting.first)) return false;
    }
    return true;
  });
  call.replies.Map(settings.size());
  for (const auto& [name, value] : settings) call.replies.Bulks({name, value});
}

void DescribeCommand(const Command& command, Replies& replies) {
  replies.Array(10);
  replies.Bulk(command.name);
  replies.Integer(command.arity);
  if (command.kind == Command::kServer || command.kind == Command::kConnection) {
    replies.Set(0);
  } else {
    const bool writes = command.kind == Command::kWrite || command.kind == Command::kWriteOnItsOwn;
    replies.Set(1);
    replies.Simple(command.kind == Command::kNoAuth ? "no_auth" : (writes ? "write" : "readonly"));
  }
  replies.Integer(command.keys.first);
  replies.Integer(command.keys.last);
  replies.Integer(command.keys.first > 0 ? 1 : 0);
  // Access categories, tips, key specifications and subcommands.
  for (int list = 0; list < 4; ++list) replies.Set(0);
  replies.RequireRoom();
}

void CommandCommand(const Call& call) {
  Replies& replies = call.replies;
  const std::vector<Command>& all = AllCommands();
  if (call.size() == 1 || (call.size() == 2 && call.Is(1, "info"))) {
    replies.Array(all.size());
    for (const Command& command : all) DescribeCommand(command, replies);
  } else if (call.Is(1, "info")) {
    replies.Array(call.size() - 2);
    for (const std::string_view name : call.words.subspan(2)) {
      const Command* command = FindCommand(name);
      command != nullptr ? DescribeCommand(*command, replies) : replies.Null();
    }
  } else if (call.IsSubcommand("count", 2)) {
    replies.Integer(std::ssize(all));
  } else if (call.IsSubcommand("list", -2)) {
    if (call.size() > 2) Refuse("Ladder's COMMAND LIST takes no filter");
    replies.Array(all.size());
    for (const Command& command : all) replies.Bulk(command.name);
  } else if (call.Is(1, "docs")) {
    std::vector<const Command*> asked;
    for (const Command& command : all) {
      const auto names_it = [&](std::string_view word) {
        return EqualsInAnyCase(word, command.name);
      };
      if (call.size() == 2 || std::ranges::any_of(call.words.subspan(2), names_it))
        asked.push_back(&command);
    }
    replies.Map(asked.size());
    for (const Command* command : asked) WriteDocs(*command, replies);
  } else {
    call.RefuseSubcommand("COUNT, DOCS, INFO and LIST");
  }
}

}  // namespace

std::vector<Command> InfoCommands() {
  return {
      {"info", -1, Command::kServer, kNoKeys, Info},
      {"config", -2, Command::kServer, kNoKeys, Config},
      {"command", -1, Command::kServer, kNoKeys, CommandCommand},
  };
}

}  // namespace ladder::resp
