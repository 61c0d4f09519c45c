#include "http/wire.h"

#include <algorithm>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>
#include <optional>
#include <system_error>

namespace ladder::http {
namespace {

namespace beast = boost::beast::http;
using Parser = beast::request_parser<beast::string_body>;

std::string_view ViewOf(boost::beast::string_view text) { return {text.data(), text.size()}; }

Incoming IncomingOf(const Parser::value_type& request) {
  const std::string_view target = ViewOf(request.target());
  const std::size_t mark = std::min(target.find('?'), target.size());
  const auto key = request.find("Idempotency-Key");
  return {.method = request.method() == beast::verb::head ? "GET" : ViewOf(request.method_string()),
          .path = target.substr(0, mark),
          .query = target.substr(std::min(mark + 1, target.size())),
          .body = request.body(),
          .host = ViewOf(request[beast::field::host]),
          .origin = ViewOf(request[beast::field::origin]),
          .fetch_site = ViewOf(request["Sec-Fetch-Site"]),
          .authorization = ViewOf(request[beast::field::authorization]),
          .cookie = ViewOf(request[beast::field::cookie]),
          .last_event_id = ViewOf(request["Last-Event-ID"]),
          .idempotency_key = key != request.end() ? ViewOf(key->value()) : "",
          .has_idempotency_key = key != request.end(),
          .is_from_console = request.count("X-Ladder-Console") > 0};
}

[[noreturn]] void RejectHeaders() {
  throw Rejection{
      431, "too_large",
      "the address and headers hold at most " + std::to_string(kMaxHeaderBytes) + " bytes"};
}

[[noreturn]] void RejectMalformed(const boost::beast::error_code& error, std::size_t body_limit) {
  if (error == beast::error::header_limit) RejectHeaders();
  if (error == beast::error::body_limit)
    throw Rejection{413, "too_large",
                    "a body holds at most " + std::to_string(body_limit) + " bytes"};
  throw Rejection{400, "malformed", "this is not HTTP/1.1: " + error.message()};
}

}  // namespace

struct Wire::Reader {
  boost::beast::flat_buffer input;
  std::optional<Parser> parser;
};

Wire::Wire(net::Stream& stream, const ServerOptions& options)
    : stream_(stream), options_(options), reader_(std::make_unique<Reader>()) {}

Wire::~Wire() = default;

const Incoming* Wire::Read() {
  constexpr std::size_t kReadBytes = 16 << 10;
  if (!std::exchange(keep_alive_, false)) return nullptr;
  head_only_ = false;
  boost::beast::flat_buffer& input = reader_->input;
  Parser& parser = reader_->parser.emplace();
  parser.header_limit(kMaxHeaderBytes);
  parser.body_limit(options_.max_body_bytes);
  net::Stream::Deadline whole_by;
  std::size_t received = input.size();
  for (bool invited = false; !parser.is_done();) {
    boost::beast::error_code error = beast::error::need_more;
    if (input.size() > 0) input.consume(parser.put(input.data(), error));
    if (!error) continue;
    if (error != beast::error::need_more) RejectMalformed(error, options_.max_body_bytes);
    // The parser's limits leave out the sizes and the trailers of chunks.
    if (input.size() > kMaxHeaderBytes ||
        received > 2 * (options_.max_body_bytes + kMaxHeaderBytes))
      RejectHeaders();
    if (parser.is_header_done() && !std::exchange(invited, true) &&
        parser.get().count(beast::field::expect) > 0) {
      SendBytes("HTTP/1.1 100 Continue\r\n\r\n");
    }
    const auto now = net::Stream::Clock::now();
    if (received > 0 && !whole_by) whole_by = now + options_.patience;
    const auto room = input.prepare(kReadBytes);
    const std::optional<std::size_t> count =
        stream_.Receive({static_cast<char*>(room.data()), room.size()},
                        whole_by.value_or(now + 6 * options_.patience));
    if (!count && whole_by) throw Rejection{408, "too_slow", "the request took too long to arrive"};
    if (count.value_or(0) == 0) return nullptr;
    input.commit(*count);
    received += *count;
  }
  keep_alive_ = parser.get().keep_alive() && parser.get().version() == 11;
  head_only_ = parser.get().method() == beast::verb::head;
  incoming_ = IncomingOf(parser.get());
  return &incoming_;
}

std::string Wire::Head(const Response& response) const {
  std::string head = "HTTP/1.1 " + std::to_string(response.status) + ' ';
  head.append(ViewOf(beast::obsolete_reason(beast::int_to_status(response.status))));
  head.append("\r\nContent-Type: ").append(response.type);
  head +=
      "\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
      "Cross-Origin-Resource-Policy: same-origin\r\n";
  if (!keep_alive_) head += "Connection: close\r\n";
  return head += response.headers;
}

void Wire::Send(const Response& response) {
  std::string bytes = Head(response);
  bytes.append("Content-Length: ").append(std::to_string(response.body.size())).append("\r\n\r\n");
  if (!head_only_) bytes += response.body;
  SendBytes(bytes);
}

void Wire::BeginEvents() {
  keep_alive_ = false;
  SendBytes(Head({.type = "text/event-stream", .headers = "X-Accel-Buffering: no\r\n"}) + "\r\n");
  if (head_only_) throw std::system_error(std::make_error_code(std::errc::connection_aborted));
}

void Wire::SendBytes(std::string_view bytes) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), kPieceBytes))) {
    std::string_view piece = bytes.substr(0, kPieceBytes);
    const auto deadline = net::Stream::Clock::now() + options_.patience;
    for (piece.remove_prefix(stream_.SendSome(piece)); !piece.empty();
         piece.remove_prefix(stream_.SendSome(piece))) {
      if (stream_.Await(POLLOUT, deadline) == 0)
        throw std::system_error(std::make_error_code(std::errc::timed_out));
    }
  }
}

}  // namespace ladder::http
