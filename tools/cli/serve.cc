#include "cli/serve.h"

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <future>
#include <thread>

#include "cli/serve_replica.h"
#include "cli/session.h"
#include "cli/text.h"
#include "ladder/resp.h"
#include "resp/through_replica.h"
#include "service/redis_keys.h"

namespace ladder::cli {
namespace {

constexpr uint16_t kRedisPort = 6379;

// The file's one line, without what editors put around it.
std::string ReadPasswordFile(const std::string& path) {
  constexpr std::size_t kLongest = 8192;
  std::ifstream file(path, std::ios::binary);
  std::string text(kLongest, '\0');
  text.resize(file.read(text.data(), kLongest).gcount());
  if (!file.is_open() || file.bad()) throw Failure{SystemError("cannot read " + path)};
  std::string_view line = text;
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  if (line.find('\0') != std::string_view::npos || !IsUtf8(line)) {
    FailInvalid(path + " must be text in UTF-8");
  }
  line = Trim(line.substr(0, line.find_last_not_of(" \t\r\n") + 1));
  if (line.empty() || line.find_first_of("\r\n") != std::string_view::npos) {
    FailInvalid(path + " must hold the password on one line, and nothing else");
  }
  return std::string(line);
}

resp::ServerOptions ReadServerFlags(const Arguments& arguments) {
  resp::ServerOptions options = {.socket = arguments.Text("--socket")};
  if (arguments.Has("--socket") && options.socket.empty()) FailInvalid("--socket is empty");
  if (arguments.Has("--port") || arguments.Has("--bind") || options.socket.empty()) {
    options.port = arguments.Get<uint16_t>("--port").value_or(kRedisPort);
  }
  if (arguments.Has("--bind") && arguments.Text("--bind") != "localhost") {
    options.address = arguments.Text("--bind");
  }
  options.max_connections =
      arguments.Get<std::size_t>("--max-connections").value_or(options.max_connections);
  options.key_spaces = service::ReadKeySpaces(arguments);
  options.scripts = arguments.Has("--scripts");
  options.script_timeout = std::chrono::milliseconds(
      arguments.Get<int64_t>("--script-ms").value_or(options.script_timeout.count()));
  options.script_memory_bytes =
      arguments.Get<std::size_t>("--script-mib").value_or(options.script_memory_bytes >> 20) << 20;

  if (arguments.Has("--password-file")) {
    options.password = ReadPasswordFile(arguments.Text("--password-file"));
  } else if (const char* password = std::getenv("LADDER_PASSWORD")) {
    if (*password == '\0') FailInvalid("LADDER_PASSWORD is set, but empty");
    options.password = password;
  }
  return options;
}

constexpr std::chrono::milliseconds kLookInterval{50};

void RaiseFileLimit() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

void Announce(const resp::ServerOptions& options, uint16_t port, Session& session) {
  std::vector<std::string> places;
  if (options.port) places.push_back(options.address + " port " + std::to_string(port));
  if (!options.socket.empty()) places.push_back(options.socket);
  WriteOutcome(session.out(), session.format(), "Listening on " + Join(places, " and ") + '.',
               service::Record({{"port", port}, {"socket", options.socket.string()}}));
}

// Until a signal comes, or `check` fails.
void Serve(const Store& store, const resp::ServerOptions& options, Session& session,
           const std::function<void()>& check) {
  const resp::Inspector inspector = Must(resp::Inspector::Start(store));
  const Result<resp::Server> server = resp::Server::Start(store, options);
  if (server.status().message().ends_with("needs a password")) {
    FailInvalid(server.status().message() + ": give --password-file, or set LADDER_PASSWORD");
  }
  Must(server.status());
  Announce(options, server->port(), session);
  // Opening the store has deferred the signals.
  while (!session.environment().interrupted()) {
    check();
    std::this_thread::sleep_for(kLookInterval);
  }
}

#ifdef LADDER_WITH_REPLICA
// So that no client sees boards as they were long ago, unless there is no broker to ask.
void CatchUp(const Replica& replica, Session& session) {
  std::future<Status> caught_up = std::async(std::launch::async, [&] { return replica.CatchUp(); });
  while (caught_up.wait_for(kLookInterval) != std::future_status::ready) {
    if (session.environment().interrupted()) static_cast<void>(replica.Close());
  }
  const Status status = caught_up.get();
  if (!status.ok() && !replica.GetState().stopped) session.Note(status.message());
}

void ServeReplica(const Arguments& arguments, resp::ServerOptions server, Session& session) {
  ReplicaOptions options = ReadReplicaFlags(arguments);
  server.write_timeout = ReadWriteTimeout(arguments, options);
  options.timeout = std::max(options.timeout, server.write_timeout);
  const Session::Folder folder = session.ClosedStore().value();
  options.store = folder.options;
  options.cancel_open = [&] { return session.environment().interrupted(); };
  session.DeferInterrupts();
  const Result<Replica> replica = Replica::Open(folder.path, options);
  if (replica.status().code() == Code::kCancelled) return;
  Must(replica.status());
  CatchUp(*replica, session);
  if (session.environment().interrupted()) return Must(replica->Close());
  bool following = true;
  Serve(replica->store(), resp::WritingThrough(*replica, server), session, [&] {
    const ReplicaState state = replica->GetState();
    if (state.stopped) Must(state.trouble);
    if (following != state.trouble.ok()) {
      following = !following;
      session.Note(following ? "following the stream again"
                             : "trying to reach the stream: " + state.trouble.message());
    }
  });
  Must(replica->Close());
}
#endif

service::Reply RunServe(const Arguments& arguments, Session& session) {
  const resp::ServerOptions options = ReadServerFlags(arguments);
  RaiseFileLimit();
  if (arguments.Has("--sync")) session.SyncEveryWrite();
#ifdef LADDER_WITH_REPLICA
  if (AsksForReplica(arguments)) {
    ServeReplica(arguments, options, session);
    return {};
  }
#endif
  Serve(session.OpenStore(), options, session, [] {});
  return {};
}

}  // namespace

Request ServeCommand() {
  const Type text = {Type::kText};
  Request serve = {
      "serve",
      service::Role::kAdmin,
      Access::kCreate,
      "Serve a store to Redis clients, making it if missing, until SIGTERM or Ctrl-C",
      {"ladder serve scores.db", "ladder serve scores.db --socket /run/ladder.sock"},
      {{"--port",
        {Type::kCount, 0, UINT16_MAX},
        "The TCP port, or 0 for any free one (default: 6379)",
        "N"},
       {"--bind", text, "A numeric address (default: 127.0.0.1); any but loopback needs a password",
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
        "N"}},
      WithSession<RunServe>,
      service::Scope::kOwnProcess};
#ifdef LADDER_WITH_REPLICA
  std::ranges::move(ReplicaParameters(), std::back_inserter(serve.parameters));
#endif
  return serve;
}

}  // namespace ladder::cli
