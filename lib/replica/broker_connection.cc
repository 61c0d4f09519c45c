#include "broker_connection.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "process_state.h"
#include "tls_guard.h"

namespace ladder::replica {
namespace {

// Nothing can interrupt an attempt to connect, so Replica::Close waits for it.
constexpr std::chrono::milliseconds kMaxConnectTime{2000};

// An argument through which a C function fills in a smart pointer.
template <typename Pointer>
class OutPointer {
 public:
  explicit OutPointer(Pointer& owner) : owner_(owner) {}
  ~OutPointer() { owner_.reset(made_); }
  OutPointer(const OutPointer&) = delete;
  OutPointer& operator=(const OutPointer&) = delete;
  operator typename Pointer::pointer *() { return &made_; }

 private:
  Pointer& owner_;
  typename Pointer::pointer made_ = nullptr;
};

// The broker's messages end up in logs and in replies to clients.
std::string Printable(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

// With the library's message for this thread's last failure.
Status Failure(Code code, const std::string& action, natsStatus status) {
  natsStatus last = NATS_OK;
  const char* detail = nats_GetLastError(&last);
  std::string cause = detail != nullptr && last == status ? detail : "";
  // It begins with a place in the library's source.
  if (const std::size_t place = cause.find("): "); place != std::string::npos) {
    cause.erase(0, place + 3);
  }
  if (cause.empty()) cause = natsStatus_GetText(status);
  return {code, Printable(action + ": " + cause)};
}

// The library puts credentials into a JSON string as they are.
std::string EscapedForJson(std::string_view text) {
  std::string escaped;
  for (const unsigned char c : text) {
    std::array<char, 7> spelling = {static_cast<char>(c)};
    if (c < ' ' || c == '"' || c == '\\')
      std::snprintf(spelling.data(), spelling.size(), "\\u%04x", c);
    escaped += spelling.data();
  }
  return escaped;
}

// Whether the last failure came after the TCP connection was made, and before the broker's INFO.
bool FailedAwaitingGreeting() {
  std::array<char, 4096> calls{};
  nats_GetLastErrorStack(calls.data(), calls.size());
  return std::string_view(calls.data()).find("natsSock_ReadLine") != std::string_view::npos;
}

// Without a user or a password.
std::string AddressIn(const std::string& url) { return url.substr(url.rfind('@') + 1); }

int64_t Nanoseconds(std::chrono::nanoseconds duration) { return duration.count(); }

}  // namespace

natsStatus BrokerConnection::Configure(natsOptions* settings, const std::string& url) const {
  const BrokerOptions& broker = options_.broker;
  natsStatus status = NATS_OK;
  const auto set = [&](bool wanted, auto setter, auto... values) {
    if (wanted && status == NATS_OK) status = setter(settings, values...);
  };
  // The library's own handler prints. The broker never answers a request that it has denied, so
  // closing the connection wakes the caller. Other errors fail the call that they concern.
  const natsErrHandler on_error = [](natsConnection* connection, natsSubscription*,
                                     natsStatus error, void*) {
    if (error == NATS_NOT_PERMITTED) natsConnection_Close(connection);
  };
  set(true, natsOptions_SetErrorHandler, on_error, nullptr);
  set(true, natsOptions_SetURL, EscapedForJson(url).c_str());
  // After a failed handshake, the library would try the other brokers that this one has named.
  set(true, natsOptions_SetIgnoreDiscoveredServers, true);
  set(true, natsOptions_SetName, "ladder");
  set(true, natsOptions_SetAllowReconnect, false);
  set(true, natsOptions_SetSendAsap, true);
  set(true, natsOptions_SetTimeout, std::min(request_timeout(), kMaxConnectTime).count());
  set(true, natsOptions_SetWriteDeadline, request_timeout().count());
  set(!broker.user.empty(), natsOptions_SetUserInfo, EscapedForJson(broker.user).c_str(),
      EscapedForJson(broker.password).c_str());
  set(!broker.token.empty(), natsOptions_SetToken, EscapedForJson(broker.token).c_str());
  set(!broker.credentials_file.empty(), natsOptions_SetUserCredentialsFromFiles,
      broker.credentials_file.c_str(), nullptr);
  const bool has_ca = !broker.tls_ca_file.empty();
  const bool has_identity = !broker.tls_certificate_file.empty() || !broker.tls_key_file.empty();
  set(has_ca || has_identity || url.starts_with("tls://"), natsOptions_SetSecure, true);
  set(has_ca, natsOptions_LoadCATrustedCertificates, broker.tls_ca_file.c_str());
  set(has_identity, natsOptions_LoadCertificatesChain, broker.tls_certificate_file.c_str(),
      broker.tls_key_file.c_str());
  return status;
}

Result<std::shared_ptr<BrokerConnection>> BrokerConnection::Connect(const ReplicaOptions& options,
                                                                    const std::string& url) {
  // On its first use, the library makes the whole process ignore SIGPIPE.
  PreservingSigpipeAction([] { nats_Open(/*lockSpinCount=*/-1); });
  auto broker = std::make_shared<BrokerConnection>(options);
  if (Status status = broker->Open(url); !status.ok()) return status;
  broker->HideSocketFromChildren();
  jsOptions calls;
  jsOptions_Init(&calls);
  calls.Wait = broker->request_timeout().count();
  const natsStatus status =
      natsConnection_JetStream(OutPointer(broker->jet_stream_), broker->connection_.get(), &calls);
  if (status != NATS_OK) return broker->CallFailure("starting JetStream's client", status);
  return broker;
}

Status BrokerConnection::Open(const std::string& url) {
  Owned<natsOptions, natsOptions_Destroy> settings;
  natsStatus status = natsOptions_Create(OutPointer(settings));
  if (status == NATS_OK) status = Configure(settings.get(), url);
  if (status != NATS_OK) return Failure(Code::kInvalidArgument, "the broker's settings", status);

  const BrokerOptions& broker = options_.broker;
  const TlsGuard tls(Clock::now() + std::min(request_timeout(), kMaxConnectTime),
                     broker.tls_ca_only ? broker.tls_ca_file : "");
  status = natsConnection_Connect(OutPointer(connection_), settings.get());
  const std::string action = "connecting to " + AddressIn(url);
  if (status == NATS_OK) {
    if (!broker.tls_ca_only || tls.trust_replaced()) return {};
    return {Code::kInvalidArgument, action +
                                        ": trusting the CA file alone needs a NATS client library "
                                        "that shares Ladder's copy of OpenSSL"};
  }
  if (tls.timed_out()) return {Code::kUnavailable, action + ": the TLS handshake timed out"};
  // The library's message would repeat the URL, with any password in it.
  if (status == NATS_INVALID_ARG) return {Code::kInvalidArgument, action + ": it is no URL"};
  if (FailedAwaitingGreeting()) {
    return {Code::kUnavailable,
            action +
                ": the broker accepted the connection and sent no greeting; if it has "
                "handshake_first: true, which the NATS client library does not support, set that "
                "to auto"};
  }
  const bool refused = status == NATS_CONNECTION_AUTH_FAILED || status == NATS_SSL_ERROR ||
                       status == NATS_SECURE_CONNECTION_WANTED ||
                       status == NATS_SECURE_CONNECTION_REQUIRED;
  return Failure(refused ? Code::kInvalidArgument : Code::kUnavailable, action, status);
}

void BrokerConnection::HideSocketFromChildren() {
  Owned<char, std::free> address;
  int port = 0;
  if (natsConnection_GetLocalIPAndPort(connection_.get(), OutPointer(address), &port) != NATS_OK)
    return;
  // The library has added any port that the URL left out.
  std::string url(16 << 10, '\0');
  natsConnection_GetConnectedUrl(connection_.get(), url.data(), url.size());
  SetCloseOnExec(address.get(), port, std::atoi(url.c_str() + (url.rfind(':') + 1)));
}

Status BrokerConnection::CheckPermissions() const {
  const char* message = nullptr;
  if (natsConnection_GetLastError(connection_.get(), &message) != NATS_NOT_PERMITTED) return {};
  return {Code::kInvalidArgument,
          "the broker denies this user a permission: " + Printable(message)};
}

Status BrokerConnection::CallFailure(const std::string& action, natsStatus status) const {
  const Status permitted = CheckPermissions();
  return permitted.ok() ? Failure(Code::kUnavailable, action, status) : permitted;
}

std::string BrokerConnection::SubjectOf(std::string_view log) const {
  return ("ladder." + options_.stream + '.').append(log);
}

Result<StreamInfo> BrokerConnection::Describe() {
  Owned<jsStreamInfo, jsStreamInfo_Destroy> info;
  jsErrCode error{};
  const natsStatus status = js_GetStreamInfo(OutPointer(info), jet_stream_.get(),
                                             options_.stream.c_str(), nullptr, &error);
  if (error == JSStreamNotFoundErr) {
    return Status(Code::kNotFound, "there is no stream named " + options_.stream);
  }
  if (status != NATS_OK) return CallFailure("looking at the stream", status);
  // Then a broker answers from its own copy, which may be far behind.
  if (info->Cluster != nullptr &&
      (info->Cluster->Leader == nullptr || *info->Cluster->Leader == 0)) {
    return Status(Code::kUnavailable, "the stream has no leader");
  }
  const jsStreamConfig& config = *info->Config;
  const std::string prefix = SubjectOf("");
  const std::string_view subject = config.SubjectsLen == 1 ? config.Subjects[0] : "";
  if (!subject.starts_with(prefix) || config.Retention != js_LimitsPolicy) {
    return Status(Code::kConflict, "the stream " + options_.stream + " was not made by Ladder");
  }
  int64_t largest = natsConnection_GetMaxPayload(connection_.get());
  if (config.MaxMsgSize > 0) largest = std::min<int64_t>(largest, config.MaxMsgSize);
  const jsStreamState& state = info->State;
  return StreamInfo{std::string(subject.substr(prefix.size())),
                    state.Msgs > 0 ? state.FirstSeq : state.LastSeq + 1, state.LastSeq,
                    static_cast<std::size_t>(largest)};
}

Status BrokerConnection::Create(const std::string& log) {
  const std::string subject = SubjectOf(log);
  const char* subjects = subject.c_str();
  jsStreamConfig config;
  jsStreamConfig_Init(&config);
  config.Name = options_.stream.c_str();
  config.Subjects = &subjects;
  config.SubjectsLen = 1;
  config.Storage = js_FileStorage;
  config.Replicas = options_.stream_copies;
  config.MaxAge = Nanoseconds(options_.stream_max_age);
  if (options_.stream_max_bytes > 0) {
    config.MaxBytes = static_cast<int64_t>(options_.stream_max_bytes);
    // Dropping old messages instead could drop some that a replica or a backup still needs.
    config.Discard = js_DiscardNew;
  }
  jsErrCode error{};
  const natsStatus status = js_AddStream(nullptr, jet_stream_.get(), &config, nullptr, &error);
  if (status == NATS_OK || error == JSStreamNameExistErr) return {};
  if (error == JSStreamMaxBytesRequiredErr || error == JSStreamMaxStreamBytesExceededErr) {
    return Failure(
        Code::kInvalidArgument,
        "creating the stream needs a stream_max_bytes (--stream-max-bytes) that the account allows",
        status);
  }
  return CallFailure("creating the stream", status);
}

// The library's ordered consumer would resume by itself, wherever the stream then is.
Status BrokerConnection::Subscribe(uint64_t first) {
  Owned<natsInbox, natsInbox_Destroy> inbox;
  natsStatus status = natsInbox_Create(OutPointer(inbox));
  if (status == NATS_OK) {
    status =
        natsConnection_SubscribeSync(OutPointer(subscription_), connection_.get(), inbox.get());
  }
  // The broker's flow control keeps well below this, and counts only bytes.
  constexpr int kMaxUnreadBytes = 128 << 20;
  if (status == NATS_OK) {
    status = natsSubscription_SetPendingLimits(subscription_.get(), -1, kMaxUnreadBytes);
  }
  jsConsumerConfig config;
  jsConsumerConfig_Init(&config);
  config.DeliverSubject = inbox.get();
  config.DeliverPolicy = js_DeliverByStartSequence;
  config.OptStartSeq = first;
  config.AckPolicy = js_AckNone;
  config.FlowControl = true;
  config.Heartbeat = Nanoseconds(heartbeat());
  // The position is in the store, so the broker need keep nothing.
  config.Replicas = 1;
  config.MemoryStorage = true;
  // Flow control begins only under load. This message, which nobody reads, finds a missing
  // permission now: the denial arrives before the answer to the next request.
  if (status == NATS_OK) {
    const std::string subject = "$JS.FC." + options_.stream + ".ladder.check";
    status = natsConnection_Publish(connection_.get(), subject.c_str(), nullptr, 0);
  }
  if (status == NATS_OK) {
    status = js_AddConsumer(nullptr, jet_stream_.get(), options_.stream.c_str(), &config, nullptr,
                            nullptr);
  }
  return status == NATS_OK ? CheckPermissions() : CallFailure("subscribing", status);
}

Result<Delivery> BrokerConnection::Next() {
  while (true) {
    const natsStatus status = natsSubscription_NextMsg(OutPointer(delivered_), subscription_.get(),
                                                       3 * heartbeat().count());
    if (status != NATS_OK) return CallFailure("waiting for the stream", status);
    natsMsg* message = delivered_.get();
    Owned<jsMsgMetaData, jsMsgMetaData_Destroy> metadata;
    natsMsg_GetMetaData(OutPointer(metadata), message);
    if (metadata) {
      return Delivery{
          false, metadata->Sequence.Stream, metadata->NumPending,
          Time(std::chrono::floor<Time::duration>(std::chrono::nanoseconds(metadata->Timestamp))),
          std::string_view(natsMsg_GetData(message), natsMsg_GetDataLength(message))};
    }
    // Flow control asks for an answer, and a heartbeat repeats a request that got none.
    const char* reply_to = natsMsg_GetReply(message);
    const bool is_heartbeat = reply_to == nullptr;
    if (!is_heartbeat ||
        natsMsgHeader_Get(message, "Nats-Consumer-Stalled", &reply_to) == NATS_OK) {
      natsConnection_Publish(connection_.get(), reply_to, nullptr, 0);
    }
    // A heartbeat with messages behind it is out of date.
    if (is_heartbeat && Unread() == 0) return Delivery{.heartbeat = true};
  }
}

uint64_t BrokerConnection::Unread() const {
  int messages = 0;
  natsSubscription_GetPending(subscription_.get(), &messages, nullptr);
  return static_cast<uint64_t>(messages);
}

// It has no Nats-Msg-Id. The stores drop a second copy themselves, however late it comes.
Status BrokerConnection::Publish(const std::string& log, std::string_view message) {
  if (natsConnection_IsClosed(connection_.get())) {
    return {Code::kUnavailable, "the connection to the broker is lost"};
  }
  const std::string subject = SubjectOf(log);
  jsErrCode error{};
  const natsStatus status = js_Publish(nullptr, jet_stream_.get(), subject.c_str(), message.data(),
                                       static_cast<int>(message.size()), nullptr, &error);
  const bool earlier_unanswered = std::exchange(last_publish_unanswered_, status == NATS_TIMEOUT);
  if (status == NATS_OK) return {};
  if (status == NATS_NO_RESPONDERS) return {Code::kUnavailable, "the stream has no leader"};
  Status unknown = Failure(Code::kOutcomeUnknown, "publishing", status);
  if (Status permitted = CheckPermissions(); !permitted.ok()) {
    // A denial names only a subject, so it could be the late answer to an earlier message.
    const bool this_message =
        !earlier_unanswered && permitted.message().find(subject) != std::string::npos;
    return this_message ? permitted : Status(Code::kOutcomeUnknown, permitted.message());
  }
  // The broker checks these limits before it stores a message. It may report others, such as an
  // account's storage limit, after a copy of the stream has got the message.
  if (error == JSStreamStoreFailedErr &&
      unknown.message().find(": maximum ") != std::string::npos) {
    return Failure(Code::kInvalidArgument, "the stream is full", status);
  }
  if (error == JSStreamSealedErr) return {Code::kInvalidArgument, "the stream is sealed"};
  // The subscriber will soon learn the new limit, and smaller entries may fit.
  if (error == JSStreamMessageExceedsMaximumErr) return {Code::kUnavailable, unknown.message()};
  return unknown;
}

}  // namespace ladder::replica
