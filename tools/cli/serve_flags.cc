#include "cli/serve_flags.h"

#include <chrono>
#include <cstdlib>

#include "cli/text.h"
#include "service/redis_keys.h"
#include "service/text_file.h"

namespace ladder::cli {
namespace {

using std::chrono::milliseconds;

constexpr uint16_t kRedisPort = 6379;

void ReadAddress(const Arguments& arguments, const std::string& flag, std::string& address) {
  if (arguments.Has(flag) && arguments.Text(flag) != "localhost") address = arguments.Text(flag);
}

void RequireBeside(const Arguments& arguments, const std::string& flag, const std::string& other) {
  if (arguments.Has(flag) && !arguments.Has(other)) FailInvalid(flag + " needs " + other);
}

resp::ServerOptions ReadRespFlags(const Arguments& arguments) {
  resp::ServerOptions options = {.socket = arguments.Text("--socket")};
  if (arguments.Has("--port") || arguments.Has("--bind") || options.socket.empty()) {
    options.port = arguments.Get<uint16_t>("--port").value_or(kRedisPort);
  }
  ReadAddress(arguments, "--bind", options.address);
  options.max_connections =
      arguments.Get<std::size_t>("--max-connections").value_or(options.max_connections);
  options.key_spaces = service::ReadKeySpaces(arguments);
  options.scripts = arguments.Has("--scripts");
  options.script_timeout = std::chrono::milliseconds(
      arguments.Get<int64_t>("--script-ms").value_or(options.script_timeout.count()));
  options.script_memory_bytes =
      arguments.Get<std::size_t>("--script-mib").value_or(options.script_memory_bytes >> 20) << 20;
  return options;
}

SupervisorOptions ReadSupervisorFlags(const Arguments& arguments) {
  SupervisorOptions options;
  options.users_file = arguments.Text("--users");
  if (arguments.Has("--password-file")) {
    options.password = ReadSecretFile(arguments.Text("--password-file"), "password");
  } else if (const char* password = std::getenv("LADDER_PASSWORD")) {
    if (*password == '\0') FailInvalid("LADDER_PASSWORD is set, but empty");
    options.password = password;
  }
  options.tls_certificate_file = arguments.Text("--tls-certificate");
  options.tls_key_file = arguments.Text("--tls-key");
  options.slow_request = arguments.Get<milliseconds>("--slow-ms").value_or(options.slow_request);
  options.backup_folder = arguments.Text("--backup-folder");
  options.backup_every =
      arguments.Get<milliseconds>("--backup-every").value_or(options.backup_every);
  options.backups_kept = arguments.Get<std::size_t>("--backup-keep").value_or(options.backups_kept);
  options.stale_after = arguments.Get<milliseconds>("--stale-after").value_or(options.stale_after);
  options.stale_lag = arguments.Get<uint64_t>("--stale-lag").value_or(options.stale_lag);
  return options;
}

}  // namespace

std::string ReadSecretFile(const std::string& path, const std::string& noun) {
  const std::string text = service::ReadTextFile(path);
  const std::string_view line =
      Trim(std::string_view(text).substr(0, text.find_last_not_of(" \t\r\n") + 1));
  if (line.empty() || line.find_first_of("\r\n") != std::string_view::npos)
    FailInvalid(path + " must hold the " + noun + " on one line, and nothing else");
  return std::string(line);
}

ServeOptions ReadServeFlags(const Arguments& arguments) {
  // An unset variable in a script must not turn a protection off.
  for (const std::string flag :
       {"--socket", "--users", "--tls-certificate", "--tls-key", "--backup-folder"}) {
    if (arguments.Has(flag) && arguments.Text(flag).empty()) FailInvalid(flag + " is empty");
  }
  RequireBeside(arguments, "--http-bind", "--http");
  RequireBeside(arguments, "--tls-certificate", "--tls-key");
  RequireBeside(arguments, "--tls-key", "--tls-certificate");
  RequireBeside(arguments, "--backup-every", "--backup-folder");
  RequireBeside(arguments, "--backup-keep", "--backup-folder");
  ServeOptions options;
  options.supervisor = ReadSupervisorFlags(arguments);
  options.resp = ReadRespFlags(arguments);
  if (const auto port = arguments.Get<uint16_t>("--http")) {
    options.http.emplace().port = *port;
    ReadAddress(arguments, "--http-bind", options.http->address);
  }
  return options;
}

std::vector<Parameter> ServeParameters() {
  const Type text = {Type::kText};
  return {{"--config", text, "A file of lines such as `port = 6379`, which flags override", "FILE"},
          {"--port",
           {Type::kCount, 0, UINT16_MAX},
           "The TCP port, or 0 for any free one (default: 6379)",
           "N"},
          {"--bind", text, "A numeric address (default: 127.0.0.1); any but loopback needs users",
           "ADDRESS"},
          {"--socket", text, "A Unix socket to make; alone, it opens no port", "PATH"},
          {"--password-file", text, "A file with the password (default: LADDER_PASSWORD, if set)",
           "FILE"},
          Flag("--sync", "Reply to a write only once it would survive a power cut"),
          {"--max-connections", {Type::kCount}, "Clients at a time (default: 1024)", "N"},
          service::KeySpaceParameter(),
          Flag("--scripts", "Allow EVAL, which runs Lua scripts"),
          {"--script-ms",
           {Type::kCount, 1, 3'600'000},
           "Undo a script that runs for longer (default: 1000)",
           "N"},
          {"--script-mib",
           {Type::kCount, 1, 4096},
           "Undo a script that needs more memory (default: 64)",
           "N"},
          {"--http",
           {Type::kCount, 0, UINT16_MAX},
           "A port for the JSON API, metrics and the console",
           "N"},
          {"--http-bind", text, "As --bind, for that port (default: 127.0.0.1)", "ADDRESS"},
          {"--users", text, "A file of users, as `ladder user` writes it", "FILE"},
          {"--tls-certificate", text, "A PEM certificate chain; both ports then speak only TLS",
           "FILE"},
          {"--tls-key", text, "That certificate's key, as PEM", "FILE"},
          {"--slow-ms",
           {Type::kCount, 0, 3'600'000},
           "Log a request that takes longer (default: 250)",
           "N"},
          {"--backup-folder", text, "Where to keep backups, which are then made on a schedule",
           "FOLDER"},
          {"--backup-every", {Type::kDuration}, "The time between them (default: 24h)", "DURATION"},
          {"--backup-keep", {Type::kCount, 1}, "How many to keep (default: 7)", "N"},
          {"--stale-after",
           {Type::kDuration},
           "A replica is not ready after this long out of contact (default: 10s)",
           "DURATION"},
          {"--stale-lag",
           {Type::kCount},
           "Nor is it with more messages to apply (default: 10000)",
           "N"}};
}

}  // namespace ladder::cli
