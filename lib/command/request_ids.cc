#include "command/request_ids.h"

#include "board/board_options.h"
#include "features/seasons/calendar.h"

namespace ladder::detail {
namespace {

std::optional<RequestRecord> ReadRequest(WriteTxn& txn, std::string_view id) {
  const std::optional<std::string> record = txn.Record(RecordKey(RecordKind::kRequest, id));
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
  std::optional<RequestRecord> first = ReadRequest(commit.txn(), options.request_id);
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
  WriteTxn& txn = commit.txn();
  DeadlineQueue& expiries = commit.timekeeper().request_expiries();
  const std::string& id = options.request_id;
  if (const auto expired = ReadRequest(txn, id)) expiries.Remove(txn, expired->expiry, id);
  const Time expiry = commit.now() + options.keep_request_id;
  txn.SetRecord(RecordKey(RecordKind::kRequest, id), EncodeRequest({expiry, content, changes}));
  expiries.Add(txn, expiry, id);
}

bool ForgetExpiredRequests(TimedCommit& commit) {
  constexpr std::size_t kRequestsAtOnce = 256;
  const std::vector<Deadline> expired =
      commit.timekeeper().request_expiries().TakeDue(commit.txn(), commit.now(), kRequestsAtOnce);
  for (const Deadline& request : expired) {
    commit.txn().SetRecord(RecordKey(RecordKind::kRequest, request.subject), std::nullopt);
  }
  return !expired.empty();
}

}  // namespace ladder::detail
