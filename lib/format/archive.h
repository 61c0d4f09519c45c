// Boost.Serialization binary archives, used so that the bytes are the same on every machine and
// under every Boost version: no archive header, no class information, only little-endian integers
// and strings whose lengths are checked before anything is allocated.
// One function template over the archive describes a layout for both directions.
//
// The fields of version 1 are positional. A later field is tagged: it is left out while it has its
// default value, and otherwise goes into a table at the end of the frame, which is then version 2.
// So a new field changes no byte of a record that does not use it.
#pragma once

#include <array>
#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/endian/conversion.hpp>
#include <boost/interprocess/streams/bufferstream.hpp>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "format/bytes.h"
#include "format/frame.h"
#include "ladder/score.h"

namespace ladder::detail {

inline constexpr unsigned kArchiveFlags = boost::archive::no_header | boost::archive::no_codecvt;

// Each tagged field has its own number, for good.
enum class FieldTag : uint8_t {
  // 1 to 63 are for BoardOptions, and 64 to 127 for SeriesOptions.
  kFixedBallot = 1,
  kLeague = 2,
  kSplitBy = 3,
  kRollups = 4,
  kWindowLength = 5,
  kWindowStep = 6,
  kIdleExpiry = 7,
  kMarkEvery = 8,
  kKeepHistory = 9,
  kFeed = 10,
  kOvertaken = 11,

  kPayoutKeysByMember = 128,
  kSalvaging = 129,
  kLayout = 130,
  kSideTrees = 131,
  kAlarm = 132,
  kIsBehind = 133,
  kSealState = 134,
  kSealSalt = 135,
  kTierDivision = 136,
  kTierByPlace = 137,
};

class ArchiveWriter {
 public:
  template <std::unsigned_integral T>
  void Number(T number) {
    boost::endian::native_to_little_inplace(number);
    archive_ << number;
  }
  // Dates are in days since 1970, and times and durations in their own unit.
  void Signed(int64_t number) { Number(static_cast<uint64_t>(number)); }
  template <typename Rep, typename Period>
  void Signed(std::chrono::duration<Rep, Period> duration) {
    Signed(duration.count());
  }
  void Signed(Time time) { Signed(time.time_since_epoch()); }
  void Signed(std::chrono::year_month_day date) {
    Signed(std::chrono::sys_days(date).time_since_epoch());
  }
  // Says whether the value's own fields follow.
  template <typename T>
  bool Present(const std::optional<T>& value) {
    Choice(value.has_value(), true);
    return value.has_value();
  }
  // An enum, a bool or a small count, as one byte.
  template <typename T>
  void Choice(T value, T /*highest*/) {
    Number(static_cast<uint8_t>(value));
  }
  void Text(std::string_view text, std::size_t /*longest*/) {
    Number(static_cast<uint32_t>(text.size()));
    archive_.save_binary(text.data(), text.size());
  }
  template <typename T>
  void Length(const std::vector<T>& items, std::size_t /*most*/) {
    Number(static_cast<uint32_t>(items.size()));
  }

  // An unsigned number, a bool or an enum.
  template <typename T>
  void Tagged(FieldTag tag, T value, T usual = {}) {
    std::string bytes;
    PutVarint(bytes, static_cast<uint64_t>(value));
    AddTagged(tag, bytes, value == usual);
  }
  void Tagged(FieldTag tag, const std::string& text) { AddTagged(tag, text, text.empty()); }
  void Tagged(FieldTag tag, std::chrono::milliseconds duration) {
    Tagged(tag, static_cast<uint64_t>(duration.count()));
  }
  // A value with fields of its own, which `fields(archive, value)` lists, as a frame in the table.
  template <typename T, typename Fields>
  void Nested(FieldTag tag, const T& value, const Fields& fields) {
    if (value == T()) return AddTagged(tag, {}, true);
    ArchiveWriter inner;
    fields(inner, value);
    AddTagged(tag, inner.Frame(FrameKind::kNested), false);
  }

  // For something that version 1 cannot read, though it is no tagged field.
  void NeedVersion2() { version_ = 2; }
  // Only a reader checks.
  void Require(bool /*holds*/) const {}

  std::string payload() const {
    std::string payload = buffer_.str();
    if (version_ > 1) PutWord(payload.append(tagged_), tagged_.size());
    return payload;
  }
  std::string Frame(FrameKind kind) const {
    return version_ > 1 ? EncodeFrame(kind, payload(), version_)
                        : EncodeFrame(kind, buffer_.view());
  }

 private:
  void AddTagged(FieldTag tag, std::string_view bytes, bool is_default) {
    const uint64_t occurrence = occurrences_[static_cast<uint8_t>(tag)]++;
    if (is_default) return;
    PutByte(tagged_, static_cast<uint8_t>(tag));
    PutVarint(tagged_, occurrence);
    PutString(tagged_, bytes);
    NeedVersion2();
  }

  uint32_t version_ = 1;
  std::string tagged_;
  std::array<uint32_t, 256> occurrences_{};  // One frame can hold a field many times.
  std::stringbuf buffer_;
  boost::archive::binary_oarchive archive_{buffer_, kArchiveFlags};
};

class ArchiveReader {
 public:
  ArchiveReader(FrameKind kind, std::string_view frame, const char* what)
      : what_(what), buffer_(nullptr, 0, std::ios::in) {
    const std::string_view fields = TakeTable(DecodeFrame(kind, frame, what), frame);
    remaining_ = fields.size();
    buffer_.buffer(const_cast<char*>(fields.data()), fields.size());
  }

  template <std::unsigned_integral T>
  void Number(T& number) {
    Consume(sizeof(T));
    archive_ >> number;
    boost::endian::little_to_native_inplace(number);
  }
  void Signed(int64_t& number) { number = ReadSigned(); }
  template <typename Rep, typename Period>
  void Signed(std::chrono::duration<Rep, Period>& duration) {
    duration = std::chrono::duration<Rep, Period>(ReadSigned());
  }
  void Signed(Time& time) { time = Time(std::chrono::milliseconds(ReadSigned())); }
  void Signed(std::chrono::year_month_day& date) {
    constexpr int64_t kDaysTo10000 = 2'932'897;
    const int64_t days = ReadSigned();
    Require(days >= 0 && days < kDaysTo10000);
    date = std::chrono::sys_days(std::chrono::days(days));
  }
  template <typename T>
  bool Present(std::optional<T>& value) {
    bool present = false;
    Choice(present, true);
    value = present ? std::optional<T>(std::in_place) : std::nullopt;
    return present;
  }
  template <typename T>
  void Choice(T& value, T highest) {
    uint8_t byte = 0;
    Number(byte);
    Require(byte <= static_cast<uint8_t>(highest));
    value = static_cast<T>(byte);
  }
  void Text(std::string& text, std::size_t longest) {
    text.resize(Count(longest));
    Consume(text.size());
    archive_.load_binary(text.data(), text.size());
  }
  template <typename T>
  void Length(std::vector<T>& items, std::size_t most) {
    items.resize(Count(most));
  }

  template <typename T>
  void Tagged(FieldTag tag, T& value, T usual = {}) {
    value = usual;
    const std::optional<std::string_view> bytes = TakeTagged(tag);
    if (!bytes) return;
    ByteReader in(*bytes, what_);
    const uint64_t number = in.Varint();
    value = static_cast<T>(number);
    Require(in.done() && static_cast<uint64_t>(value) == number && value != usual);
  }
  void Tagged(FieldTag tag, std::string& text) { text = TakeTagged(tag).value_or(""); }
  void Tagged(FieldTag tag, std::chrono::milliseconds& duration) {
    uint64_t count = 0;
    Tagged(tag, count);
    duration = std::chrono::milliseconds(count);
  }
  template <typename T, typename Fields>
  void Nested(FieldTag tag, T& value, const Fields& fields) {
    value = T();
    const std::optional<std::string_view> frame = TakeTagged(tag);
    if (!frame) return;
    ArchiveReader inner(FrameKind::kNested, *frame, what_);
    fields(inner, value);
    Require(inner.done() && value != T());
  }

  uint32_t version() const { return version_; }

  // At the end it fails with kNewerFormat if there was a field that nobody asked for.
  bool done() const {
    if (remaining_ > 0 || tagged_.empty()) return remaining_ == 0;
    Fail(Code::kNewerFormat, std::string(what_) + " has a field that this Ladder does not know");
  }

  void Require(bool holds) const {
    if (!holds) Fail(Code::kDamaged, std::string(what_) + " is malformed");
  }

 private:
  // Gives the positional fields.
  std::string_view TakeTable(std::string_view payload, std::string_view frame) {
    version_ = VersionOfFrame(frame);
    if (version_ == 1) return payload;
    Require(payload.size() >= kWordBytes);
    const std::size_t end = payload.size() - kWordBytes;
    const uint64_t table_bytes = LoadWord(&payload[end]);
    Require(table_bytes <= end);
    for (ByteReader in(payload.substr(end - table_bytes, table_bytes), what_); !in.done();) {
      const std::pair<FieldTag, uint64_t> field{static_cast<FieldTag>(in.Byte()), in.Varint()};
      Require(tagged_.emplace(field, in.String()).second);
    }
    return payload.substr(0, end - table_bytes);
  }

  std::optional<std::string_view> TakeTagged(FieldTag tag) {
    if (tagged_.empty()) return std::nullopt;
    const auto field = tagged_.extract({tag, occurrences_[tag]++});
    return field ? std::optional(field.mapped()) : std::nullopt;
  }

  int64_t ReadSigned() {
    uint64_t bits = 0;
    Number(bits);
    return static_cast<int64_t>(bits);
  }
  void Consume(std::size_t bytes) {
    Require(bytes <= remaining_);
    remaining_ -= bytes;
  }
  std::size_t Count(std::size_t most) {
    uint32_t count = 0;
    Number(count);
    Require(count <= most && count <= remaining_);
    return count;
  }

  const char* what_;
  uint32_t version_ = 1;
  std::map<std::pair<FieldTag, uint64_t>, std::string_view> tagged_;
  std::map<FieldTag, uint64_t> occurrences_;
  std::size_t remaining_ = 0;
  boost::interprocess::bufferbuf buffer_;
  boost::archive::binary_iarchive archive_{buffer_, kArchiveFlags};
};

}  // namespace ladder::detail
