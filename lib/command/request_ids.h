// Request ids: what a write did is committed with it, so that a retry can be told apart.
#pragma once

#include <optional>
#include <vector>

#include "board/deadline_queue.h"
#include "board/store_txn.h"

namespace ladder::detail {

inline constexpr RecordKind kRequestRecord{'r'};
inline constexpr RecordKind kRequestExpiryRecord{'e'};

struct RequestRecord {
  Time expiry;
  uint64_t content = 0;  // A hash of the write.
  std::vector<Change> changes;
};
std::string EncodeRequest(const RequestRecord& request);
RequestRecord DecodeRequest(std::string_view frame);

// Fails with kInvalidArgument.
void ValidateRequest(const WriteOptions& options);

// An id stops counting when the clock passes its expiry. Its record is deleted only by the
// discounted clock, so an id counts again after a jump ahead is taken back.
class RequestIds final : public Feature {
 public:
  // The first result, if the id is still kept. Fails with kRequestReused if `content` differs.
  static std::optional<std::vector<Change>> Recall(StoreTxn& txn, const WriteOptions& options,
                                                   uint64_t content);
  void Remember(StoreTxn& txn, const WriteOptions& options, uint64_t content,
                const std::vector<Change>& changes);

  std::vector<RecordType> RecordTypes() const override;
  bool PassLogTime(StoreTxn& txn) override { return Forget(txn, txn.now(), kForgottenAtOnce); }
  void Tend(StoreCore& core) override;
  void ForgetCachedRecords() override { expiries_.ForgetEarliest(); }
  void VerifyRecords(RecordAudit& audit) const override;

 private:
  static constexpr std::size_t kForgottenAtOnce = 256;

  bool Forget(StoreTxn& txn, Time until, std::size_t most);

  DeadlineQueue expiries_{kRequestExpiryRecord};
};

}  // namespace ladder::detail
