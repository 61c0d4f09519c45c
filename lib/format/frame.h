// The versioned, checksummed envelope around everything that Boost.Serialization writes. Boost
// checks neither its input nor newer versions, so a frame is verified before it is parsed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ladder::detail {

// The newest version that this code reads. Each frame is written with the lowest version that can
// hold it, so whatever uses nothing new stays as version 1 wrote it.
inline constexpr uint32_t kFormatVersion = 2;

enum class FrameKind : uint8_t {
  kHead = 'H',
  kMark = 'K',
  kBoard = 'B',
  kSeries = 'S',
  kTiers = 'T',
  kRequest = 'R',
  kJob = 'J',
  kAudit = 'A',
  kNested = 'N',
  kWrite = 'W',
  kLog = 'F',
  kLogEntry = 'L',
  kDumpStart = 'D',
  kDumpChunk = 'C',
  kDumpEnd = 'E',
};

inline constexpr std::size_t kFrameHeaderBytes = 12;
inline constexpr std::size_t kFrameChecksumBytes = 8;

std::string EncodeFrame(FrameKind kind, std::string_view payload, uint32_t version = 1);
// Gives the payload. Fails with kDamaged or kNewerFormat, naming `what` the frame is.
std::string_view DecodeFrame(FrameKind kind, std::string_view frame, const char* what);
// Of a frame that DecodeFrame has accepted.
uint32_t VersionOfFrame(std::string_view frame);

// What a reader of a stream needs before it has the whole frame, so none of it is verified yet.
struct FrameHeader {
  FrameKind kind;
  std::size_t frame_bytes;
};
// Of kFrameHeaderBytes. Nullopt if no frame begins that way.
std::optional<FrameHeader> PeekFrame(std::string_view header);
uint64_t StoredChecksum(std::string_view frame);

}  // namespace ladder::detail
