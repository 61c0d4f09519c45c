#include "resp/reply.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "resp/errors.h"
#include "resp/numbers.h"

namespace ladder::resp {

void Replies::Line(char type, std::string_view text) {
  bytes_.append(1, type).append(text).append("\r\n");
}

void Replies::Header(char type, int64_t number) {
  std::array<char, 24> line{type};
  char* end = std::to_chars(line.data() + 1, line.data() + line.size() - 2, number).ptr;
  *end++ = '\r';
  *end++ = '\n';
  bytes_.append(line.data(), end - line.data());
}

void Replies::SafeLine(char type, std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  Line(type, text);
}

void Replies::Bulk(std::string_view bytes) {
  Header('$', std::ssize(bytes));
  bytes_ += bytes;
  bytes_ += '\r';
  bytes_ += '\n';
}

void Replies::Text(std::string_view text) {
  if (!resp3_) return Bulk(text);
  Header('=', std::ssize(text) + 4);
  bytes_.append("txt:").append(text).append("\r\n");
}

void Replies::Double(double number) { DoubleAsText(DoubleText(number).view()); }

void Replies::DoubleAsText(std::string_view text) { resp3_ ? Line(',', text) : Bulk(text); }

void Replies::Map(uint64_t pairs) {
  resp3_ ? Header('%', static_cast<int64_t>(pairs)) : Array(2 * pairs);
}

void Replies::Row(std::string_view member) {
  Bulk(member);
  RequireRoom();
}

void Replies::Row(std::string_view member, double score) {
  if (resp3_) Array(2);
  Row(member);
  Double(score);
}

void Replies::RequireRoom() const {
  if (bytes_.size() - begin_ <= max_reply_bytes_) return;
  throw Failure{{Code::kCancelled, "one reply holds at most " + std::to_string(max_reply_bytes_) +
                                       " bytes; ask for less at a time"}};
}

void Replies::Sent(std::size_t count) {
  constexpr std::size_t kKeptBytes = 128 << 10;
  sent_ += count;
  // Moving the rest only once it is the smaller part keeps the work linear.
  if (sent_ < bytes_.size() - sent_) return;
  bytes_.erase(0, sent_);
  sent_ = 0;
  if (bytes_.empty() && bytes_.capacity() > kKeptBytes) bytes_.shrink_to_fit();
}

}  // namespace ladder::resp
