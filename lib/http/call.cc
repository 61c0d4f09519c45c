#include "http/call.h"

#include <algorithm>

#include "base/error.h"
#include "http/output.h"
#include "net/socket.h"

namespace ladder::http {

using service::Failure, service::Must;

Response Call::Answer(const service::Request& request, const service::Arguments& arguments) {
  const bool reads = request.access == service::Access::kRead;
  const service::Reply reply = Run(request, arguments);
  if (reads && reply.verdict == service::Verdict::kNo && !reply.notes.empty())
    throw Failure{{Code::kNotFound, reply.notes.front()}};
  return {.body = ReplyJson(reply, shared_.options.max_reply_bytes),
          .headers = is_replayed_ ? "Idempotent-Replayed: true\r\n" : ""};
}

Result<BoardView> Call::View(std::string_view name) {
  const Result<Board> board = service::OpenBoardOrSeason(shared_.core->store, name);
  if (!board.ok()) return board.status();
  return static_cast<const BoardView&>(*board);
}

bool Call::ShowProgress(const Progress& /*progress*/) {
  return !shared_.stopping && !account_.retired && !net::PeerHasClosed(socket_);
}

std::vector<Change> Call::Commit(const Batch& batch, const WriteOptions& options) {
  WriteOptions write = options;
  if (incoming_.has_idempotency_key && batch.size() > 0 && !std::exchange(has_used_key_, true)) {
    if (incoming_.idempotency_key.empty()) service::FailInvalid("Idempotency-Key is empty");
    write.request_id = incoming_.idempotency_key;
  }
  std::vector<Change> changes =
      forwards() ? Forward(batch, write) : Must(shared_.core->store.Write(batch, write));
  is_replayed_ |= std::ranges::any_of(changes, &Change::duplicate);
  return changes;
}

std::vector<Change> Call::Forward(const Batch& batch, const WriteOptions& options) {
  if (!deadline_) deadline_ = net::Stream::Clock::now() + shared_.options.write_timeout;
  return Must(detail::CallHost(shared_.core->options.write_until, batch, options, *deadline_,
                               [this] { return net::PeerHasClosed(socket_); }));
}

}  // namespace ladder::http
