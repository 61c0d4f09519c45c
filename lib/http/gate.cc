#include "http/gate.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <algorithm>

#include "net/listener.h"
#include "service/text.h"

namespace ladder::http {
namespace {

[[noreturn]] void RejectUnknown(const Incoming& incoming, std::string message) {
  // A browser would put a dialog of its own over the console's form.
  const bool is_from_page = incoming.is_from_console;
  throw Rejection{
      401, "unauthenticated", std::move(message),
      is_from_page ? "" : "WWW-Authenticate: Basic realm=\"ladder\", charset=\"UTF-8\"\r\n"};
}

bool IsLocalHost(std::string_view host) {
  host =
      host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
  if (host == "127.0.0.1" || host.empty()) return true;
  const Result<bool> loopback = net::IsLoopback(std::string(host));
  return loopback.ok() ? *loopback : service::FoldName(host) == "localhost";
}

// Empty if it is not Base64.
std::string FromBase64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(text.data()),
                                   static_cast<int>(text.size()));
  const int padding = text.ends_with("==") ? 2 : (text.ends_with('=') ? 1 : 0);
  bytes.resize(std::max(size - padding, 0));
  return bytes;
}

}  // namespace

// A page whose name has been pointed at this machine is of the same origin for its browser. It has
// none of the secrets or cookies, so only a server that asks for none has to look at the name.
void Gate::RequireOwnHost(const Incoming& incoming) const {
  if (!shared_.core->anonymous() || IsLocalHost(incoming.host)) return;
  throw Rejection{
      403, "forbidden",
      "a server with no users answers only as localhost or a loopback address, not as " +
          service::Quote(incoming.host)};
}

void Gate::RequireOwnOrigin(const Incoming& incoming) {
  const std::string_view site = incoming.fetch_site;
  const std::size_t scheme = incoming.origin.find("://");
  // The scheme may differ, behind a proxy that ends TLS.
  const bool own_origin =
      incoming.origin.empty() ||
      (scheme != std::string_view::npos && incoming.origin.substr(scheme + 3) == incoming.host);
  if (site == "same-origin" || (own_origin && (site.empty() || site == "none"))) return;
  throw Rejection{403, "forbidden", "pages of other origins may not use this server"};
}

supervisor::SignedIn Gate::RequireAccount(const Incoming& incoming) {
  if (const supervisor::SignedIn& anyone = shared_.core->anonymous()) return anyone;
  const std::string_view given = incoming.authorization;
  if (given.empty()) {
    supervisor::SignedIn account = shared_.sessions.Find(TokenOf(incoming));
    if (!account) RejectUnknown(incoming, "sign in with a user's name and secret");
    return account;
  }
  // A proxy sends the requests of many clients over one connection.
  if (account_ && !account_->retired && given.size() == authorization_.size() &&
      CRYPTO_memcmp(given.data(), authorization_.data(), given.size()) == 0) {
    return account_;
  }
  const std::size_t space = std::min(given.find(' '), given.size());
  const std::string both = service::FoldName(given.substr(0, space)) == "basic"
                               ? FromBase64(service::Trim(given.substr(space)))
                               : "";
  const std::size_t colon = both.find(':');
  if (colon == std::string::npos)
    RejectUnknown(incoming, "Authorization must be Basic, with NAME:SECRET in Base64");
  account_ = SignIn(incoming, both.substr(0, colon), both.substr(colon + 1));
  authorization_ = given;
  return account_;
}

supervisor::SignedIn Gate::SignIn(const Incoming& incoming, const std::string& name,
                                  const std::string& secret) const {
  const auto [account, turned_away] =
      shared_.core->SignIn(name, secret, stream_.peer(), shared_.stopping);
  if (turned_away) {
    throw Rejection{429, "too_many_attempts",
                    "too many failed sign-ins; try again in a few seconds", "Retry-After: 5\r\n"};
  }
  if (!account) RejectUnknown(incoming, "the name or the secret is wrong");
  return account;
}

std::string Gate::OpenSession(const supervisor::SignedIn& account) const {
  return CookieHeader(shared_.sessions.Open(account), Sessions::kLifetime);
}

std::string Gate::CloseSession(const Incoming& incoming) const {
  shared_.sessions.Close(TokenOf(incoming));
  return CookieHeader("", {});
}

// The ports of one host share their cookies.
std::string Gate::CookieName() const { return "ladder_" + std::to_string(shared_.port) + '='; }

std::string Gate::TokenOf(const Incoming& incoming) const {
  const std::string cookies = "; " + std::string(incoming.cookie) + ';';
  const std::size_t name = cookies.find("; " + CookieName());
  if (name == std::string::npos) return {};
  const std::size_t start = cookies.find('=', name) + 1;
  return cookies.substr(start, cookies.find(';', start) - start);
}

std::string Gate::CookieHeader(const std::string& token, std::chrono::seconds lifetime) const {
  return "Set-Cookie: " + CookieName() + token + "; Max-Age=" + std::to_string(lifetime.count()) +
         "; Path=/; HttpOnly; SameSite=Strict" + (stream_.is_encrypted() ? "; Secure" : "") +
         "\r\n";
}

}  // namespace ladder::http
