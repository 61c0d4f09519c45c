// The primitives of every stored format: big-endian words, varints and counted strings.
#pragma once

#include <algorithm>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace ladder::detail {

inline constexpr std::size_t kWordBytes = 8;
inline constexpr std::size_t kMaxVarintBytes = 10;

inline uint64_t LoadWord(const char* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, kWordBytes);
  return boost::endian::big_to_native(word);
}

inline void StoreWord(char* bytes, uint64_t word) {
  word = boost::endian::native_to_big(word);
  std::memcpy(bytes, &word, kWordBytes);
}

// The word at `offset`, reading zeros past the end. It orders as the bytes do, though not strictly.
inline uint64_t PaddedWord(std::string_view bytes, std::size_t offset = 0) {
  if (bytes.size() >= offset + kWordBytes) return LoadWord(bytes.data() + offset);
  uint64_t word = 0;
  for (std::size_t i = offset; i < bytes.size(); ++i) {
    word |= uint64_t{static_cast<uint8_t>(bytes[i])} << (56 - 8 * (i - offset));
  }
  return word;
}

inline void PutByte(std::string& out, uint64_t byte) { out.push_back(static_cast<char>(byte)); }

inline void PutWord(std::string& out, uint64_t word) {
  word = boost::endian::native_to_big(word);
  out.append(reinterpret_cast<const char*>(&word), kWordBytes);
}

inline void PutVarint(std::string& out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) PutByte(out, number | 0x80);
  PutByte(out, number);
}

// Makes a word on either side of zero a small number.
inline uint64_t ZigZag(uint64_t word) { return word << 1 ^ (0 - (word >> 63)); }
inline uint64_t UnZigZag(uint64_t number) { return number >> 1 ^ (0 - (number & 1)); }

// To memory that has room for kMaxVarintBytes. Gives its end.
inline char* StoreVarint(char* out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
  *out++ = static_cast<char>(number);
  return out;
}

// One that ends within the word at `at`, which it moves past it. It has no branch on the length.
[[gnu::always_inline]] inline std::optional<uint64_t> LoadShortVarint(const char*& at) {
  uint64_t word = 0;
  std::memcpy(&word, at, kWordBytes);
  word = boost::endian::little_to_native(word);
  const uint64_t last_bytes = ~word & 0x8080808080808080;
  if (last_bytes == 0) return std::nullopt;
  at += std::countr_zero(last_bytes) / 8 + 1;
  word &= last_bytes ^ (last_bytes - 1);
  word = (word & 0x7f007f007f007f00) >> 1 | (word & 0x007f007f007f007f);
  word = (word & 0x3fff00003fff0000) >> 2 | (word & 0x00003fff00003fff);
  return (word & 0x0fffffff00000000) >> 4 | (word & 0x000000000fffffff);
}

// From memory that StoreVarint wrote. It moves `at` past the number.
inline uint64_t LoadVarint(const char*& at) {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(*at++);
    number |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
}

// Without its leading zero bytes.
inline std::size_t SignificantBytes(uint64_t number) { return (std::bit_width(number) + 7) / 8; }
inline std::size_t VarintBytes(uint64_t number) { return (std::bit_width(number | 1) + 6) / 7; }

// Gives the end of the copy. For the length of most ids, it is quicker than a call of memcpy.
inline char* CopyShort(std::string_view bytes, char* out) {
  const std::size_t size = bytes.size();
  const auto both_ends = [&](std::size_t part) {
    std::memcpy(out, bytes.data(), part);
    std::memcpy(out + size - part, bytes.data() + size - part, part);
  };
  if (size >= 8 && size <= 16) {
    both_ends(8);
  } else if (size >= 4 && size < 8) {
    both_ends(4);
  } else {
    std::ranges::copy(bytes, out);
  }
  return out + size;
}

inline void PutString(std::string& out, std::string_view bytes) {
  PutVarint(out, bytes.size());
  out.append(bytes);
}

inline std::size_t SharedPrefix(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

// A byte count and then that many big-endian bytes: short, and ordered as the numbers are.
void PutOrdered(std::string& out, uint64_t number);

std::string ToHex(std::string_view bytes);
std::optional<std::string> FromHex(std::string_view hex);

// Reads untrusted bytes. Whatever does not fit fails with kDamaged, naming `what` was being read.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, const char* what) : rest_(bytes), what_(what) {}

  bool done() const { return rest_.empty(); }
  std::size_t remaining() const { return rest_.size(); }

  void Require(bool holds) const {
    if (!holds) Reject();
  }
  std::string_view Bytes(uint64_t count) {
    Require(count <= rest_.size());
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }
  std::string_view Rest() { return Bytes(rest_.size()); }
  uint8_t Byte() { return static_cast<uint8_t>(Bytes(1)[0]); }
  uint64_t Word() { return LoadWord(Bytes(kWordBytes).data()); }
  [[gnu::always_inline]] uint64_t Varint() {
    if (rest_.size() < kWordBytes) return LongVarint();
    const char* at = rest_.data();
    const std::optional<uint64_t> number = LoadShortVarint(at);
    if (!number) return LongVarint();
    rest_.remove_prefix(at - rest_.data());
    return *number;
  }
  std::string_view String() { return Bytes(Varint()); }
  uint64_t Ordered();

 private:
  uint64_t LongVarint();
  [[noreturn]] void Reject() const;

  std::string_view rest_;
  const char* what_;
};

// The value of a record that holds one number. An absent record counts as zero.
std::string EncodeNumber(uint64_t number);
uint64_t DecodeNumber(std::optional<std::string_view> value);

}  // namespace ladder::detail
