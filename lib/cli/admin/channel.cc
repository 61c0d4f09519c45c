#include "cli/admin/channel.h"

#include <cstdint>
#include <cstring>

#include "net/socket.h"

namespace ladder::cli {
namespace {

// More than the longest command line that Linux passes.
constexpr uint32_t kLongestFrame = 16 << 20;

[[noreturn]] void FailGarbled() { throw std::system_error(EPROTO, std::generic_category()); }

std::string ReceiveExactly(int socket, std::size_t size) {
  std::string bytes(size, '\0');
  for (std::size_t done = 0; done < size;) {
    done += net::ReceiveSome(socket, bytes.data() + done, size - done);
  }
  return bytes;
}

// Both ends are on one machine, so a length has its byte order.
void AppendCounted(std::string& out, std::string_view bytes) {
  const auto size = static_cast<uint32_t>(bytes.size());
  out.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(bytes);
}

uint32_t TakeLength(std::string_view& bytes) {
  uint32_t size = 0;
  if (bytes.size() < sizeof(size)) FailGarbled();
  std::memcpy(&size, bytes.data(), sizeof(size));
  bytes.remove_prefix(sizeof(size));
  return size;
}

std::string TakeCounted(std::string_view& bytes) {
  const uint32_t size = TakeLength(bytes);
  if (size > bytes.size()) FailGarbled();
  bytes.remove_prefix(size);
  return {bytes.data() - size, size};
}

}  // namespace

std::string EncodeFrame(FrameKind kind, std::string_view bytes) {
  std::string frame(1, static_cast<char>(kind));
  AppendCounted(frame, bytes);
  return frame;
}

std::string EncodeRequest(const AdminRequest& request) {
  std::string bytes;
  AppendCounted(bytes, request.out_is_terminal ? "terminal" : "");
  AppendCounted(bytes, request.err_is_terminal ? "terminal" : "");
  AppendCounted(bytes, request.working_folder);
  AppendCounted(bytes, request.redis_password);
  for (const std::string& word : request.words) AppendCounted(bytes, word);
  return bytes;
}

void SendFrame(int socket, FrameKind kind, std::string_view bytes) {
  net::SendAll(socket, EncodeFrame(kind, bytes));
}

Frame ReceiveFrame(int socket) {
  const std::string head = ReceiveExactly(socket, 1 + sizeof(uint32_t));
  std::string_view length = std::string_view(head).substr(1);
  const uint32_t size = TakeLength(length);
  if (size > kLongestFrame) FailGarbled();
  return {static_cast<FrameKind>(head[0]), ReceiveExactly(socket, size)};
}

AdminRequest DecodeRequest(const Frame& frame) {
  if (frame.kind != FrameKind::kRun) FailGarbled();
  std::string_view bytes = frame.bytes;
  AdminRequest request = {.out_is_terminal = !TakeCounted(bytes).empty(),
                          .err_is_terminal = !TakeCounted(bytes).empty(),
                          .working_folder = TakeCounted(bytes),
                          .redis_password = TakeCounted(bytes)};
  while (!bytes.empty()) request.words.push_back(TakeCounted(bytes));
  return request;
}

}  // namespace ladder::cli
