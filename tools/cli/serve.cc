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

namespace ladder::cli {
namespace {

constexpr uint16_t kRedisPort = 6379;

// The file's one line, without what editors put around it.
Result<std::string> ReadPasswordFile(const std::string& path) {
  constexpr std::size_t kLongest = 8192;
  std::ifstream file(path, std::ios::binary);
  std::string text(kLongest, '\0');
  text.resize(file.read(text.data(), kLongest).gcount());
  if (!file.is_open() || file.bad()) return SystemError("cannot read " + path);
  std::string_view line = text;
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  if (line.find('\0') != std::string_view::npos || !IsUtf8(line)) {
    return Invalid(path + " must be text in UTF-8");
  }
  line = Trim(line.substr(0, line.find_last_not_of(" \t\r\n") + 1));
  if (line.empty() || line.find_first_of("\r\n") != std::string_view::npos) {
    return Invalid(path + " must hold the password on one line, and nothing else");
  }
  return std::string(line);
}

Result<resp::ServerOptions> ReadServerFlags(const Arguments& arguments) {
  resp::ServerOptions options = {.socket = arguments.Text("--socket")};
  if (arguments.Has("--socket") && options.socket.empty()) return Invalid("--socket is empty");
  if (arguments.Has("--port") || arguments.Has("--bind") || options.socket.empty()) {
    const Result<uint64_t> port = arguments.WholeNumber("--port", kRedisPort);
    if (!port.ok()) return port.status();
    if (*port > UINT16_MAX) return Invalid("--port must be at most 65535");
    options.port = static_cast<uint16_t>(*port);
  }
  if (arguments.Has("--bind") && arguments.Text("--bind") != "localhost") {
    options.address = arguments.Text("--bind");
  }
  const Result<uint64_t> most = arguments.WholeNumber("--max-connections", options.max_connections);
  if (!most.ok()) return most.status();
  options.max_connections = *most;

  if (arguments.Has("--password-file")) {
    const Result<std::string> password = ReadPasswordFile(arguments.Text("--password-file"));
    if (!password.ok()) return password.status();
    options.password = *password;
  } else if (const char* password = std::getenv("LADDER_PASSWORD")) {
    if (*password == '\0') return Invalid("LADDER_PASSWORD is set, but empty");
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
               {{"port", Field::kLiteral}, {"socket"}}, {std::to_string(port), options.socket});
}

// Until a signal comes, or `check` fails.
Status Serve(const Store& store, const resp::ServerOptions& options, Session& session,
             const std::function<Status()>& check) {
  const Result<resp::Inspector> inspector = resp::Inspector::Start(store);
  if (!inspector.ok()) return inspector.status();
  const Result<resp::Server> server = resp::Server::Start(store, options);
  if (server.status().message().ends_with("needs a password")) {
    return Invalid(server.status().message() + ": give --password-file, or set LADDER_PASSWORD");
  }
  if (!server.ok()) return server.status();
  Announce(options, server->port(), session);
  // Opening the store has deferred the signals.
  while (!session.environment().interrupted()) {
    if (Status status = check(); !status.ok()) return status;
    std::this_thread::sleep_for(kLookInterval);
  }
  return {};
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

Result<Exit> ServeReplica(const Arguments& arguments, resp::ServerOptions server,
                          Session& session) {
  Result<ReplicaOptions> options = ReadReplicaFlags(arguments);
  if (!options.ok()) return options.status();
  const Result<std::chrono::milliseconds> write_timeout = ReadWriteTimeout(arguments, *options);
  if (!write_timeout.ok()) return write_timeout.status();
  server.write_timeout = *write_timeout;
  options->timeout = std::max(options->timeout, *write_timeout);
  options->store = session.store_options();
  options->cancel_open = [&] { return session.environment().interrupted(); };
  session.environment().defer_interrupts();
  const Result<Replica> replica = Replica::Open(arguments.Text("STORE"), *options);
  if (replica.status().code() == Code::kCancelled) return Exit::kDone;
  if (!replica.ok()) return replica.status();
  CatchUp(*replica, session);
  if (session.environment().interrupted()) {
    const Status closed = replica->Close();
    return closed.ok() ? Result<Exit>(Exit::kDone) : closed;
  }
  server.write_until = [&](const Batch& batch, auto deadline, const auto& disconnected) {
    return replica->WriteUntil(batch, deadline, disconnected);
  };
  server.replication_info = [&]() -> std::vector<std::pair<std::string, std::string>> {
    const ReplicaState state = replica->GetState();
    return {{"stream_link_status", state.trouble.ok() ? "up" : "down"},
            {"stream_applied", std::to_string(state.applied)},
            {"stream_lag", std::to_string(state.lag)},
            {"stream_last_contact_ms", std::to_string(state.since_contact.count())},
            {"stream_link_error", Escape(state.trouble.message())}};
  };
  bool following = true;
  const Status served = Serve(replica->store(), server, session, [&] {
    const ReplicaState state = replica->GetState();
    if (state.stopped) return state.trouble;
    if (following != state.trouble.ok()) {
      following = !following;
      session.Note(following ? "following the stream again"
                             : "trying to reach the stream: " + state.trouble.message());
    }
    return Status();
  });
  const Status closed = replica->Close();
  if (!served.ok() || !closed.ok()) return served.ok() ? closed : served;
  return Exit::kDone;
}
#endif

Result<Exit> RunServe(const Arguments& arguments, Session& session) {
  const Result<resp::ServerOptions> options = ReadServerFlags(arguments);
  if (!options.ok()) return options.status();
  RaiseFileLimit();
  if (arguments.Has("--sync")) session.SyncEveryWrite();
#ifdef LADDER_WITH_REPLICA
  if (AsksForReplica(arguments)) return ServeReplica(arguments, *options, session);
#endif
  const Result<Store> store = session.OpenStore(Access::kCreate);
  if (!store.ok()) return store.status();
  if (Status status = Serve(*store, *options, session, [] { return Status(); }); !status.ok()) {
    return status;
  }
  if (Status status = session.Close(); !status.ok()) return status;
  return Exit::kDone;
}

}  // namespace

Command ServeCommand() {
  Command serve = {
      .name = "serve",
      .summary = "Serve a store to Redis clients, making it if missing, until SIGTERM or Ctrl-C",
      .examples = {"ladder serve scores.db", "ladder serve scores.db --socket /run/ladder.sock"},
      .parameters =
          {{"--port", "The TCP port, or 0 for any free one (default: 6379)", Count::kOptional, "N"},
           {"--bind", "A numeric address (default: 127.0.0.1); any but loopback needs a password",
            Count::kOptional, "ADDRESS"},
           {"--socket", "A Unix socket to make; alone, it opens no port", Count::kOptional, "PATH"},
           {"--password-file", "A file with the password (default: LADDER_PASSWORD, if set)",
            Count::kOptional, "FILE"},
           {"--sync", "Reply to a write only once it would survive a power cut", Count::kOptional},
           {"--max-connections", "Clients at a time (default: 1024)", Count::kOptional, "N"}},
      .run = RunServe,
      .own_process = true};
#ifdef LADDER_WITH_REPLICA
  std::ranges::move(ReplicaParameters(), std::back_inserter(serve.parameters));
#endif
  return serve;
}

}  // namespace ladder::cli
