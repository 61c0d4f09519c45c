#include "tls_guard.h"

#include <poll.h>

#include <cerrno>
#include <new>

namespace ladder::replica {
namespace {

// Null while the host makes sessions of its own, which stay as they are.
thread_local TlsGuard* current_guard = nullptr;

}  // namespace

TlsGuard::TlsGuard(Clock::time_point deadline, const std::filesystem::path& only_trusted)
    : deadline_(deadline) {
  static const int registered = SSL_get_ex_new_index(0, nullptr, OnNewSession, nullptr, nullptr);
  if (registered < 0) throw std::bad_alloc();
  if (!only_trusted.empty()) {
    trusted_.reset(X509_STORE_new());
    if (!trusted_) throw std::bad_alloc();
    X509_STORE_load_locations(trusted_.get(), only_trusted.c_str(), nullptr);
  }
  current_guard = this;
}

TlsGuard::~TlsGuard() { current_guard = nullptr; }

void TlsGuard::OnNewSession(void* parent, void* /*data*/, CRYPTO_EX_DATA* /*all_data*/,
                            int /*index*/, long /*number*/, void* /*pointer*/) {
  if (current_guard == nullptr) return;
  SSL* session = static_cast<SSL*>(parent);
  SSL_set_info_callback(session, OnHandshakeStep);
  if (X509_STORE* trusted = current_guard->trusted_.get()) {
    current_guard->trust_replaced_ = SSL_set1_verify_cert_store(session, trusted) == 1;
  }
}

// A session has its socket only once the handshake starts. A timeout on that socket would not do,
// because each byte that arrives would restart it.
void TlsGuard::OnHandshakeStep(const SSL* session, int step, int /*result*/) {
  if (step != SSL_CB_HANDSHAKE_START || current_guard == nullptr) return;
  const BIO_callback_fn_ex before_read = [](BIO* input, int operation, const char*, std::size_t,
                                            int, long, int result, std::size_t*) -> long {
    if (operation != BIO_CB_READ || current_guard == nullptr) return result;
    return current_guard->AwaitInput(static_cast<int>(BIO_get_fd(input, nullptr))) ? result : -1;
  };
  BIO_set_callback_ex(SSL_get_rbio(session), before_read);
}

bool TlsGuard::AwaitInput(int socket) {
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now());
    timed_out_ = left.count() <= 0;
    if (timed_out_) return false;
    pollfd watched = {.fd = socket, .events = POLLIN};
    const int ready = poll(&watched, 1, static_cast<int>(left.count()));
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) return false;
  }
}

}  // namespace ladder::replica
