// A connection's replies, in RESP2 or RESP3, from when they are written until they are sent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace ladder::resp {

class Replies {
 public:
  explicit Replies(std::size_t max_reply_bytes) : max_reply_bytes_(max_reply_bytes) {}

  bool resp3() const { return resp3_; }
  void set_resp3(bool resp3) { resp3_ = resp3; }

  void Simple(std::string_view text) { Line('+', text); }
  void Ok() { Simple("OK"); }
  // `text` starts with a code. Control bytes become spaces, so that no argument can end the line.
  void Error(std::string text) { SafeLine('-', std::move(text)); }
  // A simple string from a client's text.
  void SafeSimple(std::string text) { SafeLine('+', std::move(text)); }
  void Integer(int64_t number) { Header(':', number); }
  void Bulk(std::string_view bytes);
  void Bulks(std::initializer_list<std::string_view> list) {
    for (const std::string_view bytes : list) Bulk(bytes);
  }
  void Text(std::string_view text);
  void Double(double number);
  void DoubleAsText(std::string_view text);
  void Null() { bytes_ += resp3_ ? "_\r\n" : "$-1\r\n"; }
  void NullArray() { bytes_ += resp3_ ? "_\r\n" : "*-1\r\n"; }
  void Array(uint64_t count) { Header('*', static_cast<int64_t>(count)); }
  void Set(uint64_t count) { Header(resp3_ ? '~' : '*', static_cast<int64_t>(count)); }
  void Map(uint64_t pairs);
  void Push(uint64_t count) { Header(resp3_ ? '>' : '*', static_cast<int64_t>(count)); }
  // Members, each alone or with its score.
  void Rows(uint64_t count, bool with_scores) { Array(with_scores && !resp3_ ? 2 * count : count); }
  void Row(std::string_view member);
  void Row(std::string_view member, double score);
  // Makes an array of the `count` replies that were written since `mark`.
  void ArrayAt(std::size_t mark, uint64_t count) {
    bytes_.insert(mark, '*' + std::to_string(count) + "\r\n");
  }

  // Marks the start of one request's reply.
  void Begin() { begin_ = bytes_.size(); }
  // Throws Failure if that reply has grown past the limit. Row calls it.
  void RequireRoom() const;
  std::size_t mark() const { return bytes_.size(); }
  void Rewind(std::size_t mark) { bytes_.resize(mark); }

  std::string_view unsent() const { return std::string_view(bytes_).substr(sent_); }
  // Only between replies.
  void Sent(std::size_t count);

 private:
  void Line(char type, std::string_view text);
  void SafeLine(char type, std::string text);
  void Header(char type, int64_t number);

  const std::size_t max_reply_bytes_;
  bool resp3_ = false;
  std::string bytes_;
  std::size_t begin_ = 0;
  std::size_t sent_ = 0;
};

}  // namespace ladder::resp
