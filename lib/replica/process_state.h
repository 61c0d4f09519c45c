// Keeps the NATS client library from changing how the host's process behaves.
#pragma once

#include <csignal>
#include <string_view>

namespace ladder::replica {

// Runs `initialize`, and then puts back what the process did on SIGPIPE before.
void PreservingSigpipeAction(void (*initialize)());

// OpenSSL raises SIGPIPE when it writes to a broken connection. This blocks the signal in the
// calling thread, and discards it at the end. Threads that start meanwhile keep it blocked.
class SigpipeBlock {
 public:
  SigpipeBlock();
  ~SigpipeBlock();
  SigpipeBlock(const SigpipeBlock&) = delete;
  SigpipeBlock& operator=(const SigpipeBlock&) = delete;

 private:
  sigset_t sigpipe_{};
  bool was_blocked_ = false;
};

// Sets FD_CLOEXEC on the TCP socket with these ends, for a library that hides the descriptor.
void SetCloseOnExec(std::string_view local_address, int local_port, int peer_port);

}  // namespace ladder::replica
