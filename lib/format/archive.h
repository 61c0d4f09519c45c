// Boost.Serialization binary archives, used so that the bytes are the same on every machine and
// under every Boost version: no archive header, no class information, only little-endian integers
// and strings whose lengths are checked before anything is allocated.
//
// One function template over the archive describes a layout for both directions.
#pragma once

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/endian/conversion.hpp>
#include <boost/interprocess/streams/bufferstream.hpp>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "format/frame.h"
#include "ladder/score.h"

namespace ladder::detail {

inline constexpr unsigned kArchiveFlags = boost::archive::no_header | boost::archive::no_codecvt;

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

  std::string_view payload() const { return buffer_.view(); }
  std::string Frame(FrameKind kind) const { return EncodeFrame(kind, payload()); }

 private:
  std::stringbuf buffer_;
  boost::archive::binary_oarchive archive_{buffer_, kArchiveFlags};
};

class ArchiveReader {
 public:
  ArchiveReader(FrameKind kind, std::string_view frame, const char* what)
      : ArchiveReader(DecodeFrame(kind, frame, what), what) {}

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

  bool done() const { return remaining_ == 0; }
  void Require(bool holds) const {
    if (!holds) Fail(Code::kDamaged, std::string(what_) + " is malformed");
  }

 private:
  ArchiveReader(std::string_view payload, const char* what)
      : what_(what),
        remaining_(payload.size()),
        buffer_(const_cast<char*>(payload.data()), payload.size(), std::ios::in) {}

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
  std::size_t remaining_;
  boost::interprocess::bufferbuf buffer_;
  boost::archive::binary_iarchive archive_{buffer_, kArchiveFlags};
};

}  // namespace ladder::detail
