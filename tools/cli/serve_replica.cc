#include "cli/serve_replica.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "ladder/resp.h"

namespace ladder::cli {
namespace {

// Secrets are not flags, which any user of the machine can read.
std::string FromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::vector<Parameter> ReplicaParameters() {
  return {
      {"--stream",
       {Type::kText},
       "Be a replica that follows this NATS stream, making it if missing",
       "NAME"},
      {"--nats",
       {Type::kText},
       "A broker; give each. NATS_USER, NATS_PASSWORD and NATS_TOKEN are passed on",
       "URL",
       0,
       service::kAnyNumber},
      {"--nats-credentials", {Type::kText}, "A file with the user's JWT and seed", "FILE"},
      {"--nats-ca", {Type::kText}, "Certificates to trust besides the system's, as PEM", "FILE"},
      Flag("--nats-ca-only", "Trust --nats-ca alone, and not the system's certificates"),
      {"--nats-certificate", {Type::kText}, "This client's certificate, as PEM", "FILE"},
      {"--nats-key", {Type::kText}, "That certificate's key, as PEM", "FILE"},
      {"--stream-copies",
       {Type::kCount, 0, INT32_MAX},
       "Brokers that hold a new stream (default: 3)",
       "N"},
      {"--stream-max-age",
       {Type::kDuration},
       "How long a new stream keeps messages (default: for ever)",
       "DURATION"},
      {"--stream-max-bytes",
       {Type::kCount},
       "The size at which a new stream refuses writes (default: none)",
       "N"},
      {"--timeout", {Type::kDuration}, "How long to wait for the stream (default: 5s)", "DURATION"},
      {"--write-timeout-ms",
       {Type::kCount, 1, 3'600'000},
       "How long a client's write waits (default: --timeout if given, or 1500)",
       "N"}};
}

bool AsksForReplica(const Arguments& arguments) {
  return std::ranges::any_of(ReplicaParameters(),
                             [&](const Parameter& flag) { return arguments.Has(flag.name); });
}

ReplicaOptions ReadReplicaFlags(const Arguments& arguments) {
  if (!arguments.Has("--stream") || !arguments.Has("--nats")) {
    FailInvalid("a replica needs both --stream and --nats");
  }
  ReplicaOptions options{
      .broker = BrokerOptions{.urls = arguments.All("--nats"),
                              .user = FromEnvironment("NATS_USER"),
                              .password = FromEnvironment("NATS_PASSWORD"),
                              .token = FromEnvironment("NATS_TOKEN"),
                              .credentials_file = arguments.Text("--nats-credentials"),
                              .tls_ca_file = arguments.Text("--nats-ca"),
                              .tls_certificate_file = arguments.Text("--nats-certificate"),
                              .tls_key_file = arguments.Text("--nats-key"),
                              .tls_ca_only = arguments.Has("--nats-ca-only")},
      .stream = arguments.Text("--stream")};
  // An unset variable in a script must not turn TLS off.
  for (const std::string flag :
       {"--nats-credentials", "--nats-ca", "--nats-certificate", "--nats-key"}) {
    if (arguments.Has(flag) && arguments.Text(flag).empty()) FailInvalid(flag + " is empty");
  }
  using std::chrono::milliseconds;
  options.stream_copies = arguments.Get<int>("--stream-copies").value_or(options.stream_copies);
  options.stream_max_age = std::chrono::ceil<std::chrono::seconds>(
      arguments.Get<milliseconds>("--stream-max-age").value_or(options.stream_max_age));
  options.stream_max_bytes = arguments.Get<uint64_t>("--stream-max-bytes").value_or(0);
  options.timeout = arguments.Get<milliseconds>("--timeout").value_or(options.timeout);
  return options;
}

std::chrono::milliseconds ReadWriteTimeout(const Arguments& arguments,
                                           const ReplicaOptions& options) {
  return arguments.Get<std::chrono::milliseconds>("--write-timeout-ms")
      .value_or(arguments.Has("--timeout") ? options.timeout : resp::ServerOptions().write_timeout);
}

}  // namespace ladder::cli
