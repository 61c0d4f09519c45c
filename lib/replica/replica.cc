#include "ladder/replica.h"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "base/mutex.h"
#include "process_state.h"
#include "subscriber.h"

namespace ladder {

using replica::CatchExceptions;
using replica::Clock;
using replica::WriteResult;

namespace {

Status Validate(const ReplicaOptions& options) {
  using namespace std::chrono_literals;
  const auto refuse = [](const char* why) { return Status(Code::kInvalidArgument, why); };
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
           c == '_';
  };
  // The client library would take a missing host for this machine, and any other scheme for one
  // without TLS.
  const auto has_host = [](std::string_view url) {
    if (const std::size_t scheme = url.find("://"); scheme != url.npos) {
      if (!url.starts_with("nats://") && !url.starts_with("tls://")) return false;
      url.remove_prefix(scheme + 3);
    }
    url.remove_prefix(url.rfind('@') + 1);
    return url.find_first_of(":/") != 0 && !url.empty() && url.find_first_of(", ") == url.npos;
  };
  if (options.broker.urls.empty() || !std::ranges::all_of(options.broker.urls, has_host)) {
    return refuse(
        "a replica needs its brokers' URLs, each like nats://HOST:PORT or tls://HOST:PORT");
  }
  if (options.stream.empty() || options.stream.size() > 32 ||
      !std::ranges::all_of(options.stream, is_plain)) {
    return refuse(R"(a stream's name is 1 to 32 letters, digits, "-" and "_")");
  }
  if (options.stream_copies < 1 || options.stream_copies > 5) {
    return refuse("a stream has 1 to 5 copies");
  }
  if (options.stream_max_age < 0s || options.stream_max_age > std::chrono::years(100)) {
    return refuse("a stream keeps its messages for up to 100 years, or with 0 for ever");
  }
  if (options.stream_max_bytes > INT64_MAX) return refuse("a stream holds less than 2^63 bytes");
  if (options.broker.tls_ca_only && options.broker.tls_ca_file.empty()) {
    return refuse("trusting only the CA file needs a CA file");
  }
  if (options.timeout < 500ms || options.timeout > 1h) {
    return refuse("a replica's timeout is 500 ms to an hour");
  }
  return options.store.read_only ? refuse("a replica's store cannot be read-only") : Status();
}

}  // namespace

class Replica::Impl {
 public:
  Impl(ReplicaOptions options, Follower follower)
      : options_(std::move(options)),
        store_(follower.store()),
        publisher_(options_.timeout, store_),
        subscriber_(options_, std::move(follower), publisher_, tick_timer_) {}
  ~Impl() { (void)Close(); }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  const Store& store() const { return store_; }
  replica::Publisher& publisher() { return publisher_; }
  replica::Subscriber& subscriber() { return subscriber_; }

  Status Start() {
    const replica::SigpipeBlock block;
    if (Status status = subscriber_.Open(); !status.ok()) return status;
    threads_[0] = Spawn([this] { subscriber_.Run(); });
    threads_[1] = Spawn([this] { publisher_.Run(); });
    threads_[2] = Spawn([this] { RunTimers(); });
    return {};
  }

  Result<std::future<WriteResult>> Write(const Batch& batch, const WriteOptions& write) {
    Result<std::string> bytes = EncodeWrite(batch, write);
    if (!bytes.ok()) return bytes.status();
    return publisher_.Add(*std::move(bytes), write.sync);
  }

  Status Close() noexcept {
    return CatchExceptions([this] {
      const detail::MutexLock lock(close_mutex_);
      const replica::SigpipeBlock block;
      publisher_.Drain("the replica is closed");
      subscriber_.Stop({Code::kUnavailable, "it is closed"});
      threads_ = {};
      return store_.Close();
    });
  }

 private:
  template <typename Body>
  std::jthread Spawn(Body body) {
    return std::jthread([this, body] {
      const Status status = CatchExceptions([&] { return body(), Status(); });
      if (!status.ok()) (void)CatchExceptions([&] { return subscriber_.Stop(status), status; });
    });
  }

  // Apart from the other two, which may be waiting for the network or the disk.
  void RunTimers() {
    constexpr std::chrono::milliseconds kMaxSleep{50};
    std::future<WriteResult> tick;
    Clock::time_point retry_time;
    while (subscriber_.SleepUntil(std::min(publisher_.Expire(), Clock::now() + kMaxSleep))) {
      if (tick.valid()) {
        if (tick.wait_for(Clock::duration()) != std::future_status::ready) continue;
        if (tick.get().ok()) retry_time = {};
      }
      // A broker that has refused one tick would refuse the next at once.
      if (Clock::now() < retry_time) continue;
      if (!tick_timer_.IsDue(Clock::now())) continue;
      retry_time = Clock::now() + options_.timeout;
      if (auto sent = Write(Batch(), {}); sent.ok()) tick = *std::move(sent);
    }
  }

  const ReplicaOptions options_;
  const Store store_;
  replica::IdleTickTimer tick_timer_;
  replica::Publisher publisher_;
  replica::Subscriber subscriber_;
  detail::Mutex close_mutex_{detail::LockRank::kFrontStop};
  std::array<std::jthread, 3> threads_;
};

Result<Replica> Replica::Open(const std::filesystem::path& folder, const ReplicaOptions& options) {
  return CatchExceptions([&]() -> Result<Replica> {
    if (Status status = Validate(options); !status.ok()) return status;
    Result<Follower> follower = Follower::Open(folder, options.store);
    if (!follower.ok()) return follower.status();
    Replica replica;
    replica.impl_ = std::make_shared<Impl>(options, *std::move(follower));
    if (Status status = replica.impl_->Start(); !status.ok()) return status;
    return replica;
  });
}

const Store& Replica::store() const { return impl_->store(); }

Result<std::future<WriteResult>> Replica::WriteAsync(const Batch& batch,
                                                     const WriteOptions& write) const {
  return CatchExceptions([&] { return impl_->Write(batch, write); });
}

WriteResult Replica::Write(const Batch& batch, const WriteOptions& write) const {
  return WriteUntil(batch, Clock::time_point::max(), {}, write);
}

WriteResult Replica::WriteUntil(const Batch& batch, Clock::time_point deadline,
                                const std::function<bool()>& cancelled,
                                const WriteOptions& write) const {
  return CatchExceptions([&]() -> WriteResult {
    Result<std::string> bytes = EncodeWrite(batch, write);
    if (!bytes.ok()) return bytes.status();
    return impl_->publisher().AddAndWait(*std::move(bytes), write.sync, deadline, cancelled);
  });
}

Status Replica::CatchUp() const {
  return CatchExceptions([&] {
    while (true) {
      const uint64_t before = GetState().applied;
      Status status = Write(Batch()).status();
      if (status.ok()) return status;
      const ReplicaState state = GetState();
      if (state.applied > before && !state.stopped) continue;
      const Status& cause = state.trouble.ok() ? status : state.trouble;
      return Status(Code::kUnavailable, "the replica cannot catch up: " + cause.message());
    }
  });
}

ReplicaState Replica::GetState() const {
  Result<ReplicaState> state = CatchExceptions([&] { return Result(impl_->subscriber().State()); });
  return state.ok() ? *std::move(state) : ReplicaState{.trouble = std::move(state).status()};
}

Status Replica::Close() const { return impl_->Close(); }

}  // namespace ladder
