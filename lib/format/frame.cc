#include "format/frame.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"
#include "format/bytes.h"

namespace ladder::detail {
namespace {

constexpr std::string_view kFrameMagic = "LDR";

uint64_t FrameChecksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace

std::string EncodeFrame(FrameKind kind, std::string_view payload, uint32_t version) {
  std::string frame(kFrameMagic);
  PutByte(frame, static_cast<uint8_t>(kind));
  PutWord(frame, uint64_t{version} << 32 | payload.size());
  frame.append(payload);
  PutWord(frame, FrameChecksum(frame));
  return frame;
}

std::string_view DecodeFrame(FrameKind kind, std::string_view frame, const char* what) {
  ByteReader in(frame, what);
  in.Require(in.Bytes(kFrameMagic.size()) == kFrameMagic);
  const uint8_t stored_kind = in.Byte();
  const uint64_t version_and_length = in.Word();
  const std::string_view payload = in.Bytes(version_and_length & UINT32_MAX);
  // The envelope is the same in every version, so a flipped bit cannot pass for a newer format.
  if (in.Word() != FrameChecksum(frame.substr(0, kFrameHeaderBytes + payload.size()))) {
    Fail(Code::kDamaged, std::string(what) + " fails its checksum");
  }
  const uint64_t version = version_and_length >> 32;
  if (version > kFormatVersion) {
    Fail(Code::kNewerFormat, std::string(what) + " has format version " + std::to_string(version) +
                                 ", and this Ladder reads up to version " +
                                 std::to_string(kFormatVersion));
  }
  in.Require(in.done() && version > 0 && stored_kind == static_cast<uint8_t>(kind));
  return payload;
}

std::optional<FrameHeader> PeekFrame(std::string_view header) {
  if (header.size() < kFrameHeaderBytes || !header.starts_with(kFrameMagic)) return std::nullopt;
  const std::size_t payload_bytes = LoadWord(&header[kFrameMagic.size() + 1]) & UINT32_MAX;
  return FrameHeader{static_cast<FrameKind>(header[kFrameMagic.size()]),
                     kFrameHeaderBytes + payload_bytes + kFrameChecksumBytes};
}

uint64_t StoredChecksum(std::string_view frame) {
  return LoadWord(&frame[frame.size() - kFrameChecksumBytes]);
}

uint32_t VersionOfFrame(std::string_view frame) {
  return static_cast<uint32_t>(LoadWord(&frame[kFrameMagic.size() + 1]) >> 32);
}

}  // namespace ladder::detail
