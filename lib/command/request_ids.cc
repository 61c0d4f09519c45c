#include "command/request_ids.h"

#include "board/board_options.h"
#include "board/record_audit.h"
#include "format/option_fields.h"

namespace ladder::detail {

namespace {

template <typename Archive, typename RequestType>
void RequestFields(Archive& archive, RequestType& request) {
  archive.Signed(request.expiry);
  archive.Number(request.content);
  archive.Length(request.changes, kMaxCommitOperations);
  for (auto& change : request.changes) {
    archive.Choice(change.outcome, Outcome::kSkipped);
    if (archive.Present(change.old_score)) ScoreFields(archive, *change.old_score);
    if (archive.Present(change.new_score)) ScoreFields(archive, *change.new_score);
    if (archive.Present(change.old_rank)) archive.Number(*change.old_rank);
    if (archive.Present(change.new_rank)) archive.Number(*change.new_rank);
    archive.Number(change.count);
  }
}

std::optional<RequestRecord> ReadRequest(StoreTxn& txn, std::string_view id) {
  const std::optional<std::string> record = txn.Record(RecordKey(kRequestRecord, id));
  return record ? std::optional(DecodeRequest(*record)) : std::nullopt;
}

}  // namespace

std::string EncodeRequest(const RequestRecord& request) {
  ArchiveWriter archive;
  RequestFields(archive, request);
  return archive.Frame(FrameKind::kRequest);
}

RequestRecord DecodeRequest(std::string_view frame) {
  ArchiveReader archive(FrameKind::kRequest, frame, "a request's record");
  RequestRecord request;
  RequestFields(archive, request);
  archive.Require(archive.done());
  return request;
}

void ValidateRequest(const WriteOptions& options) {
  if (options.request_id.empty()) return;
  ValidateName(options.request_id, "a request id");
  if (options.keep_request_id.count() > 0 && options.keep_request_id <= kLongestWait) return;
  Fail(Code::kInvalidArgument, "a request id is kept for 1 ms to 100 years, not " +
                                   std::to_string(options.keep_request_id.count()) + " ms");
}

std::optional<std::vector<Change>> RequestIds::Recall(StoreTxn& txn, const WriteOptions& options,
                                                      uint64_t content) {
  txn.RequireUnlocked(kRequestRecord, options.request_id);
  std::optional<RequestRecord> first = ReadRequest(txn, options.request_id);
  if (!first || first->expiry <= txn.now()) return std::nullopt;
  if (first->content != content) {
    Fail(Code::kRequestReused,
         "the request id " + Quote(options.request_id) + " was used for another write");
  }
  for (Change& change : first->changes) change.duplicate = true;
  return std::move(first->changes);
}

void RequestIds::Remember(StoreTxn& txn, const WriteOptions& options, uint64_t content,
                          const std::vector<Change>& changes) {
  const std::string& id = options.request_id;
  if (const auto expired = ReadRequest(txn, id)) expiries_.Remove(txn, expired->expiry, id);
  const Time expiry = txn.now() + options.keep_request_id;
  txn.SetRecord(RecordKey(kRequestRecord, id), EncodeRequest({expiry, content, changes}));
  expiries_.Add(txn, expiry, id);

  // For a process that never lives long enough for the background thread to do this.
  constexpr std::chrono::seconds kLeeway{60};
  constexpr std::size_t kFew = 32;
  Timekeeper& timekeeper = txn.core().timekeeper();
  if (!timekeeper.is_follower()) Forget(txn, timekeeper.Discount(txn.now()) - kLeeway, kFew);
}

bool RequestIds::Forget(StoreTxn& txn, Time until, std::size_t most) {
  return expiries_.TakeDue(txn, until, most, [&](const Deadline& expired) {
    txn.SetRecord(RecordKey(kRequestRecord, expired.subject), std::nullopt);
    return true;
  });
}

void RequestIds::Tend(StoreCore& core) {
  const Time until = core.timekeeper().Discount(core.timekeeper().Now());
  while (expiries_.MayHaveDue(until) && !core.timekeeper().stopping()) {
    core.Commit({}, [&](StoreTxn& txn) { Forget(txn, until, kForgottenAtOnce); });
    core.committer().Yield();
  }
}

std::vector<RecordType> RequestIds::RecordTypes() const {
  return {
      {.kind = kRequestRecord,
       .role = RecordType::Role::kContent,
       .group = "request ids",
       .in_version_1 = true},
      {kRequestExpiryRecord, RecordType::Role::kDerived, "request ids", "a request id's expiry"}};
}

void RequestIds::VerifyRecords(RecordAudit& audit) const {
  audit.CheckEach(kRequestRecord, [&](const std::string& id, std::string_view value) {
    const auto request = Guard([&] { return DecodeRequest(value); });
    if (request.ok()) return audit.Expect(DeadlineKey(kRequestExpiryRecord, request->expiry, id));
    audit.Report(MendableRecord("the record of request " + Quote(id) + " is malformed",
                                Remedy::kSalvage, RecordKey(kRequestRecord, id)));
  });
}

}  // namespace ladder::detail
