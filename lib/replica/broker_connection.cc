#include "broker_connection.h"

#include <algorithm>

namespace ladder::replica {
namespace {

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

// The library's words for this thread's last failure. They may be the broker's, so only plain text
// gets through.
Status Failure(Code code, const std::string& action, natsStatus status) {
  natsStatus last = NATS_OK;
  const char* detail = nats_GetLastError(&last);
  std::string cause = detail != nullptr && last == status ? detail : "";
  // It begins with a place in the library's source.
  if (const std::size_t place = cause.find("): "); place != std::string::npos) {
    cause.erase(0, place + 3);
  }
  if (cause.empty()) cause = natsStatus_GetText(status);
  std::string message = action + ": " + cause;
  std::ranges::replace_if(
      message, [](char c) { return c < ' ' || c > '~'; }, '?');
  return {code, std::move(message)};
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
  // The library's own handler prints. Each of its errors also fails the call that it concerns.
  const natsErrHandler ignore = [](natsConnection*, natsSubscription*, natsStatus, void*) {};
  set(true, natsOptions_SetErrorHandler, ignore, nullptr);
  set(true, natsOptions_SetURL, url.c_str());
  set(true, natsOptions_SetName, "ladder");
  set(true, natsOptions_SetAllowReconnect, false);
  set(true, natsOptions_SetSendAsap, true);
  // Nothing can interrupt it, so Close waits for it.
  constexpr std::chrono::milliseconds kMaxConnectTime{2000};
  set(true, natsOptions_SetTimeout, std::min(request_timeout(), kMaxConnectTime).count());
  set(true, natsOptions_SetWriteDeadline, request_timeout().count());
  set(!broker.user.empty(), natsOptions_SetUserInfo, broker.user.c_str(), broker.password.c_str());
  set(!broker.token.empty(), natsOptions_SetToken, broker.token.c_str());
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
  auto broker = std::make_shared<BrokerConnection>(options);
  Owned<natsOptions, natsOptions_Destroy> settings;
  natsStatus status = natsOptions_Create(OutPointer(settings));
  if (status == NATS_OK) status = broker->Configure(settings.get(), url);
  if (status != NATS_OK) return Failure(Code::kInvalidArgument, "the broker's settings", status);

  status = natsConnection_Connect(OutPointer(broker->connection_), settings.get());
  jsOptions calls;
  jsOptions_Init(&calls);
  calls.Wait = broker->request_timeout().count();
  if (status == NATS_OK) {
    status = natsConnection_JetStream(OutPointer(broker->jet_stream_), broker->connection_.get(),
                                      &calls);
  }
  if (status == NATS_OK) return broker;
  const std::string action = "connecting to " + AddressIn(url);
  // The library's words would repeat the URL, with any password in it.
  if (status == NATS_INVALID_ARG) return Status(Code::kInvalidArgument, action + ": it is no URL");
  const bool refused = status == NATS_CONNECTION_AUTH_FAILED || status == NATS_SSL_ERROR ||
                       status == NATS_SECURE_CONNECTION_WANTED ||
                       status == NATS_SECURE_CONNECTION_REQUIRED;
  return Failure(refused ? Code::kInvalidArgument : Code::kUnavailable, action, status);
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
  if (status != NATS_OK) return Failure(Code::kUnavailable, "looking at the stream", status);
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
  jsErrCode error{};
  const natsStatus status = js_AddStream(nullptr, jet_stream_.get(), &config, nullptr, &error);
  if (status == NATS_OK || error == JSStreamNameExistErr) return {};
  return Failure(Code::kUnavailable, "creating the stream", status);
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
  if (status == NATS_OK) {
    status = js_AddConsumer(nullptr, jet_stream_.get(), options_.stream.c_str(), &config, nullptr,
                            nullptr);
  }
  return status == NATS_OK ? Status() : Failure(Code::kUnavailable, "subscribing", status);
}

Result<Delivery> BrokerConnection::Next() {
  while (true) {
    const natsStatus status = natsSubscription_NextMsg(OutPointer(delivered_), subscription_.get(),
                                                       3 * heartbeat().count());
    if (status != NATS_OK) return Failure(Code::kUnavailable, "waiting for the stream", status);
    natsMsg* message = delivered_.get();
    Owned<jsMsgMetaData, jsMsgMetaData_Destroy> metadata;
    natsMsg_GetMetaData(OutPointer(metadata), message);
    if (metadata) {
      return Delivery{
          false, metadata->Sequence.Stream, metadata->NumPending,
          Time(std::chrono::floor<Time::duration>(std::chrono::nanoseconds(metadata->Timestamp))),
          std::string_view(natsMsg_GetData(message), natsMsg_GetDataLength(message))};
    }
    // Flow control asks for an answer, and a heartbeat repeats a question that got none.
    const char* reply_to = natsMsg_GetReply(message);
    if (reply_to == nullptr &&
        natsMsgHeader_Get(message, "Nats-Consumer-Stalled", &reply_to) != NATS_OK) {
      return Delivery{.heartbeat = true};
    }
    natsConnection_Publish(connection_.get(), reply_to, nullptr, 0);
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
  const natsStatus status =
      js_Publish(nullptr, jet_stream_.get(), SubjectOf(log).c_str(), message.data(),
                 static_cast<int>(message.size()), nullptr, nullptr);
  if (status == NATS_OK) return {};
  if (status == NATS_NO_RESPONDERS) return {Code::kUnavailable, "the stream has no leader"};
  return Failure(Code::kOutcomeUnknown, "publishing", status);
}

}  // namespace ladder::replica
