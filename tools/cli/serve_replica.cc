#include "cli/serve_replica.h"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "cli/schedule_flags.h"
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
      {"--stream", "Be a replica that follows this NATS stream, making it if missing",
       Count::kOptional, "NAME"},
      {"--nats", "A broker; give each. NATS_USER, NATS_PASSWORD and NATS_TOKEN are passed on",
       Count::kAny, "URL"},
      {"--nats-credentials", "A file with the user's JWT and seed", Count::kOptional, "FILE"},
      {"--nats-ca", "Certificates to trust besides the system's, as PEM", Count::kOptional, "FILE"},
      {"--nats-ca-only", "Trust --nats-ca alone, and not the system's certificates",
       Count::kOptional},
      {"--nats-certificate", "This client's certificate, as PEM", Count::kOptional, "FILE"},
      {"--nats-key", "That certificate's key, as PEM", Count::kOptional, "FILE"},
      {"--stream-copies", "Brokers that hold a new stream (default: 3)", Count::kOptional, "N"},
      {"--stream-max-age", "How long a new stream keeps messages (default: for ever)",
       Count::kOptional, "DURATION"},
      {"--stream-max-bytes", "The size at which a new stream refuses writes (default: none)",
       Count::kOptional, "N"},
      {"--timeout", "How long to wait for the stream (default: 5s)", Count::kOptional, "DURATION"},
      {"--write-timeout-ms",
       "How long a client's write waits (default: --timeout if given, or 1500)", Count::kOptional,
       "N"}};
}

bool AsksForReplica(const Arguments& arguments) {
  return std::ranges::any_of(ReplicaParameters(),
                             [&](const Parameter& flag) { return arguments.Has(flag.name); });
}

Result<ReplicaOptions> ReadReplicaFlags(const Arguments& arguments) {
  if (!arguments.Has("--stream") || !arguments.Has("--nats")) {
    return Invalid("a replica needs both --stream and --nats");
  }
  ReplicaOptions options{.broker = {.urls = arguments.All("--nats"),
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
    if (arguments.Has(flag) && arguments.Text(flag).empty()) return Invalid(flag + " is empty");
  }
  const Result<uint64_t> copies = arguments.WholeNumber("--stream-copies", options.stream_copies);
  const Result<uint64_t> bytes = arguments.WholeNumber("--stream-max-bytes", 0);
  const auto age = ReadDuration(arguments, "--stream-max-age", options.stream_max_age);
  const auto timeout = ReadDuration(arguments, "--timeout", options.timeout);
  for (const Status& status : {copies.status(), bytes.status(), age.status(), timeout.status()}) {
    if (!status.ok()) return status;
  }
  options.stream_copies = static_cast<int>(std::min<uint64_t>(*copies, INT32_MAX));
  options.stream_max_age = std::chrono::ceil<std::chrono::seconds>(*age);
  options.stream_max_bytes = *bytes;
  options.timeout = *timeout;
  return options;
}

Result<std::chrono::milliseconds> ReadWriteTimeout(const Arguments& arguments,
                                                   const ReplicaOptions& options) {
  if (!arguments.Has("--write-timeout-ms")) {
    return arguments.Has("--timeout") ? options.timeout : resp::ServerOptions().write_timeout;
  }
  const Result<uint64_t> count = arguments.WholeNumber("--write-timeout-ms", 0);
  if (!count.ok()) return count.status();
  if (*count < 1 || *count > 3'600'000) return Invalid("--write-timeout-ms must be 1 to 3600000");
  return std::chrono::milliseconds(*count);
}

}  // namespace ladder::cli
