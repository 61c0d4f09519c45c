#include "cli/serve.h"

#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <future>
#include <thread>

#include "cli/serve_flags.h"
#include "cli/serve_log.h"
#include "cli/serve_replica.h"
#include "cli/session.h"
#include "cli/text.h"
#include "supervisor/through_replica.h"

namespace ladder::cli {
namespace {

constexpr std::chrono::milliseconds kLookInterval{50};

std::atomic<bool> reload_wanted = false;

void ReloadOnHangUp() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { reload_wanted = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGHUP, &action, nullptr);
}

void RaiseFileLimit() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

template <typename Server>
Server Started(Result<Server> server) {
  if (server.status().message().ends_with("needs a password")) {
    FailInvalid(server.status().message() +
                ": give --users or --password-file, or set LADDER_PASSWORD");
  }
  return Must(std::move(server));
}

void Announce(const ServeOptions& options, const resp::Server& server,
              const std::optional<http::Server>& web, Session& session) {
  std::vector<std::string> places;
  if (options.resp.port)
    places.push_back(options.resp.address + " port " + std::to_string(server.port()));
  if (!options.resp.socket.empty()) places.push_back(options.resp.socket);
  std::string sentence = "Listening on " + Join(places, " and ") + '.';
  Datum record =
      service::Record({{"port", server.port()}, {"socket", options.resp.socket.string()}});
  if (web) {
    const std::string& address = options.http->address;
    sentence += std::string(" The console is at ") +
                (options.supervisor.tls_key_file.empty() ? "http://" : "https://") +
                (address.find(':') == std::string::npos ? address : '[' + address + ']') + ':' +
                std::to_string(web->port()) + '/';
    record.names.emplace_back("http_port");
    record.items.emplace_back(web->port());
  }
  WriteLog({LogLevel::kInfo, "started", "Ladder " + std::string(Version()) + ". " + sentence});
  WriteOutcome(session.out(), session.format(), sentence, record);
}

// Until a signal comes, or `check` fails.
void Serve(const Store& store, const ServeOptions& options, Session& session,
           const std::function<void()>& check) {
  const resp::Inspector inspector = Must(resp::Inspector::Start(store));
  const Supervisor supervisor = Must(Supervisor::Start(store, options.supervisor));
  const resp::Server server = Started(resp::Server::StartUnder(supervisor, options.resp));
  std::optional<http::Server> web;
  if (options.http) web = Started(http::Server::Start(supervisor, *options.http));
  Announce(options, server, web, session);
  // Opening the store has deferred the signals.
  while (!session.environment().interrupted()) {
    check();
    // It logs a failure, and goes on with what it had.
    if (reload_wanted.exchange(false)) static_cast<void>(supervisor.Reload());
    std::this_thread::sleep_for(kLookInterval);
  }
  WriteLog({LogLevel::kInfo, "stopping", "a signal has come; finishing the requests under way"});
}

#ifdef LADDER_WITH_REPLICA
// So that no client sees boards as they were long ago, unless there is no broker to ask.
void CatchUp(const Replica& replica, Session& session) {
  std::future<Status> caught_up = std::async(std::launch::async, [&] { return replica.CatchUp(); });
  while (caught_up.wait_for(kLookInterval) != std::future_status::ready) {
    if (session.environment().interrupted()) static_cast<void>(replica.Close());
  }
  const Status status = caught_up.get();
  if (!status.ok() && !replica.GetState().stopped)
    WriteLog({LogLevel::kWarning, "replica", status.message()});
}

void ServeReplica(const Arguments& arguments, ServeOptions serve, Session& session) {
  ReplicaOptions options = ReadReplicaFlags(arguments);
  serve.resp.write_timeout = ReadWriteTimeout(arguments, options);
  if (serve.http) serve.http->write_timeout = serve.resp.write_timeout;
  options.timeout = std::max(options.timeout, serve.resp.write_timeout);
  const Session::Folder folder = session.ClosedStore().value();
  options.store = folder.options;
  options.cancel_open = [&] { return session.environment().interrupted(); };
  session.DeferInterrupts();
  const Result<Replica> replica = Replica::Open(folder.path, options);
  if (replica.status().code() == Code::kCancelled) return;
  Must(replica.status());
  CatchUp(*replica, session);
  if (session.environment().interrupted()) return Must(replica->Close());
  serve.supervisor = supervisor::WritingThrough(*replica, serve.supervisor);
  Serve(replica->store(), serve, session, [&] {
    const ReplicaState state = replica->GetState();
    if (!state.stopped) return;
    WriteLog({LogLevel::kError, "replica", "it has stopped: " + state.trouble.message()});
    Must(state.trouble);
  });
  Must(replica->Close());
}
#endif

service::Reply RunServe(const Arguments& arguments, Session& session) {
  ReloadOnHangUp();
  ServeOptions options = ReadServeFlags(arguments);
  RaiseFileLimit();
  session.store_options().sync = arguments.Has("--sync");
  session.store_options().log = options.supervisor.log = WriteLog;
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
  Request serve = {
      "serve",
      service::Role::kAdmin,
      Access::kCreate,
      "Serve a store over RESP and HTTP, making it if missing, until SIGTERM or Ctrl-C",
      {"ladder serve scores.db", "ladder serve scores.db --socket /run/ladder.sock",
       "ladder serve scores.db --config ladder.conf"},
      ServeParameters(),
      WithSession<RunServe>,
      service::Scope::kOwnProcess};
#ifdef LADDER_WITH_REPLICA
  std::ranges::move(ReplicaParameters(), std::back_inserter(serve.parameters));
#endif
  return serve;
}

}  // namespace ladder::cli
