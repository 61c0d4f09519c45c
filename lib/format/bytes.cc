#include "format/bytes.h"

#include <boost/algorithm/hex.hpp>
#include <iterator>

#include "base/error.h"

namespace ladder::detail {

void PutOrdered(std::string& out, uint64_t number) {
  const int count = static_cast<int>(SignificantBytes(number));
  PutByte(out, count);
  for (int i = count - 1; i >= 0; --i) PutByte(out, number >> (8 * i));
}

std::string ToHex(std::string_view bytes) {
  std::string hex;
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(hex));
  return hex;
}

std::optional<std::string> FromHex(std::string_view hex) {
  try {
    std::string bytes;
    boost::algorithm::unhex(hex.begin(), hex.end(), std::back_inserter(bytes));
    return bytes;
  } catch (const boost::algorithm::hex_decode_error&) {
    return std::nullopt;
  }
}

uint64_t ByteReader::LongVarint() {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const uint8_t byte = Byte();
    Require(shift < 63 || byte <= 1);
    number |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
}

uint64_t ByteReader::Ordered() {
  const std::string_view digits = Bytes(Byte());
  Require(digits.size() <= kWordBytes && !digits.starts_with('\0'));
  uint64_t number = 0;
  for (const char digit : digits) number = number << 8 | static_cast<uint8_t>(digit);
  return number;
}

void ByteReader::Reject() const { Fail(Code::kDamaged, std::string(what_) + " is malformed"); }

std::string EncodeNumber(uint64_t number) {
  std::string value;
  PutVarint(value, number);
  return value;
}

uint64_t DecodeNumber(std::optional<std::string_view> value) {
  if (!value) return 0;
  ByteReader in(*value, "a stored number");
  const uint64_t number = in.Varint();
  in.Require(in.done());
  return number;
}

}  // namespace ladder::detail
