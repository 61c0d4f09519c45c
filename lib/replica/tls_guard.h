// Adds two things that the NATS client library lacks to the TLS sessions that this thread starts
// while the guard lives: a deadline, and trust in one file of certificates only.
//
// That library hides its sessions, so the guard finds them through OpenSSL's callback for new ones.
#pragma once

#include <openssl/ssl.h>

#include <filesystem>

#include "common.h"

namespace ladder::replica {

class TlsGuard {
 public:
  // An empty `only_trusted` keeps the client library's own set of certificates.
  TlsGuard(Clock::time_point deadline, const std::filesystem::path& only_trusted);
  ~TlsGuard();
  TlsGuard(const TlsGuard&) = delete;
  TlsGuard& operator=(const TlsGuard&) = delete;

  bool timed_out() const { return timed_out_; }
  // False after a handshake if the client library uses another copy of OpenSSL.
  bool trust_replaced() const { return trust_replaced_; }

 private:
  static CRYPTO_EX_new OnNewSession;
  static void OnHandshakeStep(const SSL* session, int step, int result);
  bool AwaitInput(int socket);

  const Clock::time_point deadline_;
  // If the file cannot be read, this is an empty set, and no broker is trusted.
  Owned<X509_STORE, X509_STORE_free> trusted_;
  bool trust_replaced_ = false;
  bool timed_out_ = false;
};

}  // namespace ladder::replica
