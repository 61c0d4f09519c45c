// Who is asking on one connection, and whether another site's page has put them up to it.
#pragma once

#include <string>

#include "http/message.h"
#include "http/shared.h"
#include "net/stream.h"

namespace ladder::http {

// Each function throws Rejection.
class Gate {
 public:
  Gate(Shared& shared, const net::Stream& stream) : shared_(shared), stream_(stream) {}

  // Any request must pass the first, and any but one for the console's own files the second.
  void RequireOwnHost(const Incoming& incoming) const;
  static void RequireOwnOrigin(const Incoming& incoming);

  // By Basic credentials or by the session's cookie.
  supervisor::SignedIn RequireAccount(const Incoming& incoming);
  supervisor::SignedIn SignIn(const Incoming& incoming, const std::string& name,
                              const std::string& secret) const;
  // Both give the header that tells the browser.
  std::string OpenSession(const supervisor::SignedIn& account) const;
  std::string CloseSession(const Incoming& incoming) const;

 private:
  std::string CookieName() const;
  std::string TokenOf(const Incoming& incoming) const;
  std::string CookieHeader(const std::string& token, std::chrono::seconds lifetime) const;

  Shared& shared_;
  const net::Stream& stream_;
  // What this connection has last proved, so that others' failures do not slow it.
  std::string authorization_;
  supervisor::SignedIn account_;
};

}  // namespace ladder::http
