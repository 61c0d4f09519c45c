// One run of one request of the service, for an HTTP client.
#pragma once

#include <string>
#include <vector>

#include "http/message.h"
#include "http/routes.h"
#include "http/shared.h"
#include "service/request.h"

namespace ladder::http {

class Call final : public service::Context {
 public:
  // The arguments must outlive it.
  Call(Shared& shared, const supervisor::Account& account, const Incoming& incoming, int socket)
      : shared_(shared), account_(account), incoming_(incoming), socket_(socket) {}

  // Throws Failure, which for a read that finds nothing is kNotFound.
  Response Answer(const service::Request& request, const service::Arguments& arguments);

  const service::User& user() const override { return account_.line.user; }
  Store OpenStore() override { return shared_.core->store; }
  Result<BoardView> View(std::string_view name) override;
  uint64_t RowsPerRead(uint64_t /*rows*/) override { return kMaxRowsInReply; }
  bool forwards() const override { return static_cast<bool>(shared_.core->options.write_until); }
  bool ShowProgress(const Progress& progress) override;

 private:
  std::vector<Change> Commit(const Batch& batch, const WriteOptions& options) override;
  std::vector<Change> Forward(const Batch& batch, const WriteOptions& options);

  Shared& shared_;
  const supervisor::Account& account_;
  const Incoming& incoming_;
  const int socket_;
  net::Stream::Deadline deadline_;  // All its writes share one.
  bool has_used_key_ = false;
  bool is_replayed_ = false;
};

}  // namespace ladder::http
