// What the `ladder` command and the process that holds its store say to each other. The command
// opens with kRun. From then on the server sends, and the command only answers what needs an
// answer.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::cli {

// In the store's folder.
inline constexpr const char* kAdminSocketName = "live.sock";

// A new kind, or a new meaning for one, takes a new letter.
enum class FrameKind : char {
  kRun = 'R',   // A AdminRequest.
  kOut = 'o',   // Output. The answer is kAnswer, or kFault if it could not be written.
  kErr = 'e',   // For the error stream.
  kOpen = 'f',  // Take input from this file from now on. The answer is kAnswer or kFault.
  kRead = 'i',  // The answer is kAnswer with input, which is empty at its end, or kFault.
  kExit = 'x',  // One byte of exit status. Nothing follows.
  kAnswer = 'a',
  kFault = '!',  // With errno, in decimal.
};

struct Frame {
  FrameKind kind = FrameKind::kFault;
  std::string bytes;
};

struct AdminRequest {
  bool out_is_terminal = false;
  bool err_is_terminal = false;
  std::string working_folder;
  std::string redis_password;
  std::vector<std::string> words;
};

std::string EncodeFrame(FrameKind kind, std::string_view bytes);
std::string EncodeRequest(const AdminRequest& request);

// These throw std::system_error, also for bytes that make no sense.
void SendFrame(int socket, FrameKind kind, std::string_view bytes = {});
Frame ReceiveFrame(int socket);
AdminRequest DecodeRequest(const Frame& frame);

}  // namespace ladder::cli
