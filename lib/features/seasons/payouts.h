// Paying out a sealed season or board. seasons.h gives the contract.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "board/store_core.h"
#include "ladder/seasons.h"

namespace ladder::detail {

// What can be checked without the season. Fails with kInvalidArgument.
void ValidateTiers(const std::vector<Tier>& tiers);

// Whether it has been started with these tiers. Fails with kConflict if it is too late for them.
bool IsPayoutStarted(View& view, const BoardCell& season, const std::vector<Tier>& tiers);
// Both say whether they changed anything. The season 0 stands for the board of that name.
bool StartPayout(StoreTxn& txn, std::string_view series, uint64_t number,
                 const std::vector<Tier>& tiers);
bool AcknowledgePayout(StoreTxn& txn, std::string_view series, uint64_t number, uint64_t position);

std::vector<PayoutRow> UnacknowledgedRows(View& view, const BoardCell& season, std::size_t count);

void VerifyPayout(const BoardAudit& audit);

}  // namespace ladder::detail
