#include "cli/redis/source.h"

#include <netdb.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <stdexcept>
#include <utility>

#include "cli/command.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

constexpr int kConnectSeconds = 10;
constexpr int kReplySeconds = 60;
constexpr std::size_t kLongestReplyPart = 1 << 20;

std::string PercentDecoded(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    auto byte = static_cast<unsigned char>(text[0]);
    unsigned char coded = 0;
    const bool escape = byte == '%' && text.size() >= 3 &&
                        std::from_chars(&text[1], &text[2] + 1, coded, 16).ptr == &text[2] + 1;
    bytes += static_cast<char>(escape ? coded : byte);
    text.remove_prefix(escape ? 3 : 1);
  }
  return bytes;
}

// Takes the mark at `at`, and what follows it, off the text. Gives what follows.
std::string_view CutAt(std::string_view& text, std::size_t at, std::size_t mark_bytes = 1) {
  if (at == std::string_view::npos) return {};
  return std::exchange(text, text.substr(0, at)).substr(at + mark_bytes);
}

bool IsDigits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

net::Descriptor ConnectToHost(const RedisAddress& address) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int unresolved = getaddrinfo(address.host.c_str(), address.port.c_str(), &hints, &found);
  if (unresolved != 0) throw std::runtime_error(gai_strerror(unresolved));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  int error = 0;
  for (const addrinfo* place = found; place != nullptr; place = place->ai_next) {
    net::Descriptor socket(::socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval limit = {.tv_sec = kConnectSeconds};
    if (socket.get() >= 0 &&
        setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) == 0 &&
        connect(socket.get(), place->ai_addr, place->ai_addrlen) == 0) {
      return socket;
    }
    error = errno == EINPROGRESS ? ETIMEDOUT : errno;
  }
  throw std::system_error(error, std::generic_category());
}

}  // namespace

bool IsRedisUrl(std::string_view text) {
  return std::ranges::any_of(
      std::array{"redis://", "rediss://", "valkey://", "valkeys://", "unix://"},
      [&](const char* scheme) { return text.starts_with(scheme); });
}

Result<RedisAddress> ParseRedisUrl(std::string_view url) {
  std::string_view scheme = url;
  std::string_view rest = CutAt(scheme, scheme.find("://"), 3);
  if (scheme == "rediss" || scheme == "valkeys") {
    return Invalid("import has no TLS: open a tunnel, and name its local end as redis://");
  }
  RedisAddress address;
  if (const std::size_t at = rest.rfind('@'); at != std::string::npos && !rest.starts_with('/')) {
    std::string_view user = rest;
    rest = CutAt(user, at);
    // As with redis-cli, a name with no colon after it is the password.
    const std::size_t colon = user.find(':');
    address.password = PercentDecoded(colon == std::string::npos ? user : CutAt(user, colon));
    if (colon != std::string::npos) address.user = PercentDecoded(user);
  }
  if (scheme == "unix") {
    address.database = CutAt(rest, rest.rfind("?db="), 4);
    address.socket = PercentDecoded(rest);
    if (!rest.empty() && IsDigits(address.database)) return address;
    return Invalid("the URL must be unix://[[USER]:PASSWORD@]PATH[?db=DATABASE]");
  }
  address.database = CutAt(rest, rest.find('/'));
  if (!rest.ends_with(']')) address.port = CutAt(rest, rest.rfind(':'));
  if (address.port.empty()) address.port = "6379";
  const bool bracketed = rest.starts_with('[') && rest.ends_with(']');
  address.host = bracketed ? rest.substr(1, rest.size() - 2) : rest;
  uint16_t port = 0;
  const char* digits = address.port.data();
  if (!address.host.empty() && IsDigits(address.database) && IsDigits(address.port) &&
      std::from_chars(digits, digits + address.port.size(), port).ec == std::errc()) {
    return address;
  }
  return Invalid("the URL must be redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]");
}

RedisSource::RedisSource(const RedisAddress& address, std::function<bool()> interrupted)
    : name_(address.socket.empty() ? address.host + ':' + address.port : address.socket),
      interrupted_(std::move(interrupted)) {
  try {
    socket_ =
        address.socket.empty() ? ConnectToHost(address) : net::SocketPath(address.socket).Connect();
  } catch (const std::runtime_error& error) {
    Fail(std::string("cannot be reached: ") + error.what());
  }
  if (!address.password.empty()) {
    address.user.empty() ? Send({"AUTH", address.password})
                         : Send({"AUTH", address.user, address.password});
    Line('+');
  }
  if (address.database.find_first_not_of('0') != std::string::npos) {
    Send({"SELECT", address.database});
    Line('+');
  }
}

uint64_t RedisSource::Size(const std::string& key) {
  Send({"TYPE", key});
  const std::string type = Line('+');
  if (type == "none") Fail("has no key " + Quote(key) + "; --key names another");
  if (type != "zset") Fail("has a " + type + " at " + Quote(key) + ", not a sorted set");
  Send({"ZCARD", key});
  return Number(':');
}

void RedisSource::Scan(
    const std::string& key,
    const std::function<void(std::string_view member, std::string_view score)>& visit) {
  std::string cursor = "0";
  do {
    Send({"ZSCAN", key, cursor, "COUNT", "1000"});
    if (Number('*') != 2) Fail("does not answer as Redis does");
    cursor = Bulk();
    for (uint64_t pairs = Number('*') / 2; pairs > 0; --pairs) {
      const std::string member = Bulk();
      visit(member, Bulk());
    }
  } while (cursor != "0");
}

void RedisSource::Send(const std::vector<std::string>& words) {
  std::string request = '*' + std::to_string(words.size()) + "\r\n";
  for (const std::string& word : words) {
    request += '$' + std::to_string(word.size()) + "\r\n" + word + "\r\n";
  }
  try {
    net::SendAll(socket_.get(), request);
  } catch (const std::system_error&) {
    Fail("closed the connection");
  }
}

void RedisSource::ReceiveMore() {
  received_.erase(0, std::exchange(taken_, 0));
  if (received_.size() > kLongestReplyPart + 2) Fail("does not answer as Redis does");
  pollfd watched = {.fd = socket_.get(), .events = POLLIN};
  for (int tenths = 0; poll(&watched, 1, 100) <= 0; ++tenths) {
    if (interrupted_()) throw std::runtime_error("interrupted");
    if (tenths == 10 * kReplySeconds) Fail("has stopped answering");
  }
  std::array<char, 16 << 10> chunk;
  try {
    received_.append(chunk.data(), net::ReceiveSome(socket_.get(), chunk.data(), chunk.size()));
  } catch (const std::system_error&) {
    Fail("closed the connection");
  }
}

std::string RedisSource::Line(char type) {
  std::size_t end = 0;
  while ((end = received_.find("\r\n", taken_)) == std::string::npos) ReceiveMore();
  const std::string line = received_.substr(taken_, end - taken_);
  taken_ = end + 2;
  if (line.starts_with("-NOAUTH")) Fail("needs a password: set REDISCLI_AUTH");
  if (line.starts_with('-')) Fail("says: " + line.substr(1, 200));
  if (!line.starts_with(type)) Fail("does not answer as Redis does");
  return line.substr(1);
}

uint64_t RedisSource::Number(char type) {
  const std::string text = Line(type);
  uint64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) {
    Fail("does not answer as Redis does");
  }
  return number;
}

std::string RedisSource::Bulk() {
  const uint64_t size = Number('$');
  if (size > kLongestReplyPart) Fail("has a member of " + Counted(size, "byte"));
  while (received_.size() - taken_ < size + 2) ReceiveMore();
  return received_.substr(std::exchange(taken_, taken_ + size + 2), size);
}

void RedisSource::Fail(const std::string& what) const {
  throw std::runtime_error("the server at " + name_ + ' ' + what);
}

}  // namespace ladder::cli
