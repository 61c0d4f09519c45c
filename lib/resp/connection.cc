#include "resp/connection.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <vector>

#include "net/stream.h"
#include "resp/executor.h"
#include "resp/write_forwarder.h"

namespace ladder::resp {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kInputBytes = 16 << 10;
constexpr std::size_t kKeptInputBytes = 4 * kInputBytes;
constexpr std::size_t kRequestsAtOnce = 1024;
// Sending this much early lets the client work while the rest of its pipeline runs.
constexpr std::size_t kWorthSending = 8 << 10;
constexpr auto kPublishInterval = std::chrono::milliseconds(20);

// Sending never blocks below the limit on unread output, because many clients write a whole
// pipeline before they read.
class Connection {
 public:
  Connection(int socket, Shared& shared)
      : stream_(socket, shared.core->tls()),
        shared_(shared),
        replies_(shared.options.max_unread_bytes),
        forwarder_(socket, shared.options),
        executor_(shared, forwarder_.forward(), replies_, stream_.peer()),
        input_(kInputBytes) {}

  void Serve() {
    BusyConnections::Thread thread(shared_.busy_connections);
    while (!Ending() && parser_.error().empty() && Receive()) {
      thread.SetBusy();
      while (!Ending() && ParseSome()) {
        if (!RunParsed()) return;
      }
      thread.SetIdle();
      Send();
    }
    if (!parser_.error().empty()) replies_.Error(parser_.error());
    if (SendDownTo(0)) stream_.Finish();
  }

 private:
  bool Ending() const { return executor_.client().closing || shared_.stopping; }

  // Waits for more input, and sends meanwhile. Returns false if none will come.
  bool Receive() {
    MakeRoom();
    net::Stream::Deadline to_sign_in;
    if (!executor_.client().account) to_sign_in = opened_ + shared_.options.patience;
    const bool subscribed = !executor_.client().subscriptions.empty();
    while (subscribed || !replies_.unsent().empty()) {
      // A slow subscriber gets nothing more until it has read what it has.
      if (subscribed && replies_.unsent().empty()) executor_.Publish();
      const int events = stream_.Await(replies_.unsent().empty() ? POLLIN : POLLIN | POLLOUT,
                                       subscribed ? Clock::now() + kPublishInterval : to_sign_in);
      if (events == 0 && (!subscribed || Ending())) return false;
      Send();
      if (events != POLLOUT && events != 0) break;
    }
    const std::size_t received =
        stream_.Receive(std::span(input_).subspan(end_), to_sign_in).value_or(0);
    if (received == 0) return false;
    end_ += received;
    forwarder_.OnReceived(received);
    return true;
  }

  // The buffer grows only with what has arrived, and so the parser's limit bounds it.
  void MakeRoom() {
    const bool was_full = end_ == input_.size();
    if (begin_ > 0) std::copy(input_.data() + begin_, input_.data() + end_, input_.data());
    end_ -= std::exchange(begin_, 0);
    if (end_ == input_.size() || (was_full && input_.size() < kKeptInputBytes)) {
      input_.resize(2 * input_.size());
    } else if (end_ == 0 && input_.size() > kKeptInputBytes) {
      input_ = std::vector<char>(kKeptInputBytes);
      words_ = std::vector<std::string_view>();
    }
  }

  // Returns false if no request is whole.
  bool ParseSome() {
    words_.clear();
    ends_.clear();
    // The limits change with the password, so until then it goes one request at a time.
    const std::size_t most = executor_.client().account ? kRequestsAtOnce : 1;
    const RequestLimits limits = executor_.limits();
    while (ends_.size() < most) {
      const std::size_t earlier = words_.size();
      const std::size_t length =
          parser_.Parse(std::span(input_).subspan(begin_, end_ - begin_), limits, words_);
      if (length == 0) break;
      begin_ += length;
      if (words_.size() > earlier) ends_.push_back(words_.size());
    }
    requests_.clear();
    std::size_t first = 0;
    for (const std::size_t end : ends_) {
      requests_.emplace_back(words_.data() + first, end - first);
      first = end;
    }
    return !requests_.empty();
  }

  // Returns false if the client has stopped reading. Nothing is kept for one without the password.
  bool RunParsed() {
    std::size_t left_unsent = replies_.unsent().size();
    Clock::time_point now = Clock::now();
    for (std::span<const Words> rest = requests_; !rest.empty() && !Ending();) {
      forwarder_.BeginRequest();
      rest = rest.subspan(executor_.Run(rest, now));
      const std::size_t limit = executor_.client().account ? shared_.options.max_unread_bytes : 0;
      if (replies_.unsent().size() < std::min(left_unsent + kWorthSending, limit)) continue;
      if (!SendDownTo(limit)) return false;
      left_unsent = replies_.unsent().size();
      now = Clock::now();
    }
    return true;
  }

  // As much as the socket takes now.
  void Send() {
    if (!replies_.unsent().empty()) replies_.Sent(stream_.SendSome(replies_.unsent()));
  }

  bool SendDownTo(std::size_t bytes) {
    for (Send(); replies_.unsent().size() > bytes; Send()) {
      if (stream_.Await(POLLOUT, Clock::now() + shared_.options.patience) == 0) return false;
    }
    return true;
  }

  net::Stream stream_;
  Shared& shared_;
  const Clock::time_point opened_ = Clock::now();
  Replies replies_;
  WriteForwarder forwarder_;
  Executor executor_;
  RequestParser parser_;

  std::vector<char> input_;
  std::size_t begin_ = 0;  // Of what is not parsed yet.
  std::size_t end_ = 0;
  std::vector<std::string_view> words_;
  std::vector<std::size_t> ends_;  // Of each request in `words_`.
  std::vector<Words> requests_;
};

}  // namespace

void ServeConnection(int socket, Shared& shared) { Connection(socket, shared).Serve(); }

}  // namespace ladder::resp
