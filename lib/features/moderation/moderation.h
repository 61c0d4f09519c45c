// Moderation: bans, which hide an id on every board of its space, and erasure.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "board/store_txn.h"
#include "features/moderation/ban_filter.h"

namespace ladder::detail {

// Its key is SpaceKey(kBanRecord, space, id).
inline constexpr RecordKind kBanRecord{'h'};

class Moderation final : public Feature {
 public:
  explicit Moderation(const Tuning& tuning) : filter_(tuning.filter_bytes) {}

  void SetBanned(StoreTxn& txn, std::string_view space, std::string_view id, bool banned);
  void NoteUnsettledRows() { may_have_unsettled_rows_ = true; }

  std::vector<RecordType> RecordTypes() const override;
  bool Hides(StoreTxn& txn, std::string_view space, std::string_view id) override;
  bool HidesIn(View& view, std::string_view space, std::string_view id) const override;
  bool HidesAnyIn(const Snapshot& snapshot, std::string_view space) const override;
  void Settle(StoreCore& core) override;
  void VerifyRecords(RecordAudit& audit) const override;
  void VerifyBoard(const BoardAudit& audit) const override;

 private:
  BanFilter filter_;
  std::atomic<bool> may_have_unsettled_rows_ = true;
  std::atomic<int> settling_ = 0;
};

// As Store::IsHidden and Store::ListHidden. They wait for a job that is changing such a ban.
bool IsBanned(StoreCore& core, std::string_view space, std::string_view id);
std::vector<std::string> ListBans(StoreCore& core, std::string_view space, std::string_view from,
                                  std::size_t count);

}  // namespace ladder::detail
