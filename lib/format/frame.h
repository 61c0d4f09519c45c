// The versioned, checksummed envelope around everything that Boost.Serialization writes. Boost
// checks neither its input nor newer versions, so a frame is verified before it is parsed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ladder::detail {

// Covers every stored byte, in a store and in a dump.
inline constexpr uint32_t kFormatVersion = 1;

enum class FrameKind : uint8_t { kHead = 'H', kMark = 'K', kBoard = 'B' };

inline constexpr std::size_t kFrameHeaderBytes = 12;
inline constexpr std::size_t kFrameChecksumBytes = 8;

std::string EncodeFrame(FrameKind kind, std::string_view payload);
// Gives the payload. Fails with kDamaged or kNewerFormat, naming `what` the frame is.
std::string_view DecodeFrame(FrameKind kind, std::string_view frame, const char* what);

}  // namespace ladder::detail
