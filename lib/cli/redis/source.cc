#include "cli/redis/source.h"

#include <hiredis/hiredis.h>
#include <netdb.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "cli/command.h"
#include "cli/text.h"
#include "service/number.h"

namespace ladder::cli {
namespace {

constexpr int kConnectSeconds = 10;
constexpr int kReplySeconds = 60;
constexpr std::size_t kLongestReplyPart = 1 << 20;
constexpr const char* kNotRedis = "does not answer as Redis does";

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
    return Invalid("this command has no TLS: open a tunnel, and name its local end as redis://");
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
  if (!address.host.empty() && IsDigits(address.database) &&
      service::ParseNumber<uint16_t>(address.port)) {
    return address;
  }
  return Invalid("the URL must be redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]");
}

RedisSource::RedisSource(const RedisAddress& address, std::function<bool()> interrupted)
    : name_(address.socket.empty() ? address.host + ':' + address.port : address.socket),
      interrupted_(std::move(interrupted)),
      reader_(nullptr, redisReaderFree) {
  // Set by name and with `auto`, because the fields and their types differ between versions.
  static redisReplyObjectFunctions functions = [] {
    redisReplyObjectFunctions all{};
    all.createString = [](auto* task, char* text, auto size) {
      return AddPart(task, 0, {text, size});
    };
    all.createArray = [](auto* task, auto length) { return AddPart(task, length, {}); };
    all.createInteger = [](auto* task, auto number) { return AddPart(task, number, {}); };
    all.createNil = [](auto* task) { return AddPart(task, -1, {}); };
    return all;
  }();
  reader_.reset(redisReaderCreateWithFunctions(&functions));
  if (!reader_) throw std::bad_alloc();
  reader_->privdata = &parts_;
  try {
    socket_ =
        address.socket.empty() ? ConnectToHost(address) : net::SocketPath(address.socket).Connect();
  } catch (const std::runtime_error& error) {
    Fail(std::string("cannot be reached: ") + error.what());
  }
  if (!address.password.empty()) {
    address.user.empty() ? Send({"AUTH", address.password})
                         : Send({"AUTH", address.user, address.password});
    Next(REDIS_REPLY_STATUS);
  }
  if (address.database.find_first_not_of('0') != std::string::npos) {
    Send({"SELECT", address.database});
    Next(REDIS_REPLY_STATUS);
  }
}

uint64_t RedisSource::Size(const std::string& key) {
  Send({"TYPE", key});
  const std::string type = Next(REDIS_REPLY_STATUS).text;
  if (type == "none") Fail("has no key " + Quote(key) + "; --key names another");
  if (type != "zset") Fail("has a " + type + " at " + Quote(key) + ", not a sorted set");
  Send({"ZCARD", key});
  const int64_t size = Next(REDIS_REPLY_INTEGER).number;
  if (size < 0) Fail(kNotRedis);
  return size;
}

void RedisSource::AskToScan(const Key& key, const std::string& cursor) {
  Send({key.kind == Kind::kHash ? "HSCAN" : "ZSCAN", key.name, cursor, "COUNT", "1000"});
}

std::string RedisSource::TakeScanned(const PairVisitor& visit) {
  if (Next(REDIS_REPLY_ARRAY).number != 2) Fail(kNotRedis);
  std::string cursor = Next(REDIS_REPLY_STRING).text;
  for (int64_t pairs = Next(REDIS_REPLY_ARRAY).number / 2; pairs > 0; --pairs) {
    const Part member = Next(REDIS_REPLY_STRING);
    visit(member.text, Next(REDIS_REPLY_STRING).text);
  }
  return cursor;
}

void RedisSource::Scan(const Key& key, const PairVisitor& visit) {
  std::string cursor = "0";
  do {
    AskToScan(key, cursor);
    cursor = TakeScanned(visit);
  } while (cursor != "0");
}

void RedisSource::ScanKeys(const std::string& pattern,
                           const std::function<void(std::vector<Key>)>& visit) {
  constexpr int64_t kMostKeys = 10'000;
  std::string cursor = "0";
  do {
    Send({"SCAN", cursor, "MATCH", pattern, "COUNT", "100"});
    if (Next(REDIS_REPLY_ARRAY).number != 2) Fail(kNotRedis);
    cursor = Next(REDIS_REPLY_STRING).text;
    const int64_t count = Next(REDIS_REPLY_ARRAY).number;
    if (count > kMostKeys) Fail(kNotRedis);
    std::vector<Key> keys(count);
    for (Key& key : keys) key.name = Next(REDIS_REPLY_STRING).text;
    for (const Key& key : keys) {
      Send({"TYPE", key.name});
      Send({"PTTL", key.name});
    }
    for (Key& key : keys) {
      const std::string type = Next(REDIS_REPLY_STATUS).text;
      if (type != "zset") key.kind = type == "hash" ? Kind::kHash : Kind::kOther;
      const int64_t left = Next(REDIS_REPLY_INTEGER).number;
      if (left >= 0) key.time_to_live = std::chrono::milliseconds(left);
      if (type == "none" || left == -2) key.kind = Kind::kGone;
    }
    visit(std::move(keys));
  } while (cursor != "0");
}

// To hiredis, null means that memory ran out, and anything else is success.
void* RedisSource::AddPart(const redisReadTask* task, int64_t number,
                           std::string_view text) noexcept {
  try {
    static_cast<std::deque<Part>*>(task->privdata)
        ->push_back({task->type, number, std::string(text)});
    return task->privdata;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void RedisSource::Send(std::initializer_list<std::string_view> words) {
  std::vector<const char*> starts;
  std::vector<std::size_t> sizes;
  for (const std::string_view word : words) {
    starts.push_back(word.data());
    sizes.push_back(word.size());
  }
  char* request = nullptr;
  const auto size =
      redisFormatCommandArgv(&request, static_cast<int>(words.size()), starts.data(), sizes.data());
  if (size < 0) throw std::bad_alloc();
  const std::unique_ptr<char, void (*)(char*)> owner(request, redisFreeCommand);
  try {
    net::SendAll(socket_.get(), {request, static_cast<std::size_t>(size)});
  } catch (const std::system_error&) {
    Fail("closed the connection");
  }
}

void RedisSource::ReceiveMore() {
  pollfd watched = {.fd = socket_.get(), .events = POLLIN};
  for (int tenths = 0; poll(&watched, 1, 100) <= 0; ++tenths) {
    if (interrupted_()) throw Failure{Interrupted()};
    if (tenths == 10 * kReplySeconds) Fail("has stopped answering");
  }
  std::array<char, 16 << 10> chunk;
  try {
    redisReaderFeed(reader_.get(), chunk.data(),
                    net::ReceiveSome(socket_.get(), chunk.data(), chunk.size()));
  } catch (const std::system_error&) {
    Fail("closed the connection");
  }
}

RedisSource::Part RedisSource::Next(int type) {
  const char* too_long = type == REDIS_REPLY_STRING ? "has a member of more than 1 MiB" : kNotRedis;
  while (parts_.empty()) {
    void* whole_reply = nullptr;
    if (redisReaderGetReply(reader_.get(), &whole_reply) != REDIS_OK) Fail(kNotRedis);
    if (!parts_.empty()) break;
    constexpr std::size_t kFramingBytes = 32;
    if (reader_->len - reader_->pos > kLongestReplyPart + kFramingBytes) Fail(too_long);
    ReceiveMore();
  }
  Part part = std::move(parts_.front());
  parts_.pop_front();
  if (part.type == REDIS_REPLY_ERROR) {
    if (part.text.starts_with("NOAUTH")) Fail("needs a password: set REDISCLI_AUTH");
    Fail("says: " + part.text.substr(0, 200));
  }
  if (part.type != type || (part.number < 0 && type != REDIS_REPLY_INTEGER)) Fail(kNotRedis);
  if (part.text.size() > kLongestReplyPart) Fail(too_long);
  return part;
}

void RedisSource::Fail(const std::string& what) const {
  throw Failure{{Code::kIoError, "the server at " + name_ + ' ' + what}};
}

}  // namespace ladder::cli
