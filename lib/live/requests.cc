#include "live/requests.h"

#include "board/board_options.h"
#include "live/calendar.h"

namespace ladder::detail {
namespace {

std::optional<RequestRecord> ReadRequest(Draft& draft, std::string_view id) {
  const std::optional<std::string> record = draft.Record(RecordKey(RecordKind::kRequest, id));
  return record ? std::optional(DecodeRequest(*record)) : std::nullopt;
}

}  // namespace

void ValidateRequest(const WriteOptions& options) {
  if (options.request_id.empty()) return;
  ValidateName(options.request_id, "a request id");
  if (options.keep_request_id.count() > 0 && options.keep_request_id <= kLongestWait) return;
  Fail(Code::kInvalidArgument, "a request id is kept for 1 ms to 100 years, not " +
                                   std::to_string(options.keep_request_id.count()) + " ms");
}

std::optional<std::vector<Change>> RecallRequest(TimedCommit& commit, const WriteOptions& options,
                                                 uint64_t content) {
  std::optional<RequestRecord> first = ReadRequest(commit.draft(), options.request_id);
  if (!first || first->expiry <= commit.now()) return std::nullopt;
  if (first->content != content) {
    Fail(Code::kRequestReused,
         "the request id " + Quote(options.request_id) + " was used for another write");
  }
  for (Change& change : first->changes) change.duplicate = true;
  return std::move(first->changes);
}

void RememberRequest(TimedCommit& commit, const WriteOptions& options, uint64_t content,
                     const std::vector<Change>& changes) {
  Draft& draft = commit.draft();
  Agenda& expiries = commit.timekeeper().request_expiries();
  const std::string& id = options.request_id;
  if (const auto expired = ReadRequest(draft, id)) expiries.Remove(draft, expired->expiry, id);
  const Time expiry = commit.now() + options.keep_request_id;
  draft.SetRecord(RecordKey(RecordKind::kRequest, id), EncodeRequest({expiry, content, changes}));
  expiries.Add(draft, expiry, id);
}

bool ForgetExpiredRequests(TimedCommit& commit) {
  constexpr std::size_t kRequestsAtOnce = 256;
  const std::vector<Appointment> expired =
      commit.timekeeper().request_expiries().TakeDue(commit.draft(), commit.now(), kRequestsAtOnce);
  for (const Appointment& request : expired) {
    commit.draft().SetRecord(RecordKey(RecordKind::kRequest, request.subject), std::nullopt);
  }
  return !expired.empty();
}

}  // namespace ladder::detail
