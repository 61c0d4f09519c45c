// Compares a board's groups with its entries and with the groups that their ids are in.
#pragma once

#include "board/record_audit.h"
#include "features/groups/group_tree.h"

namespace ladder::detail {

// If more is wrong than missing rows, the mend starts the ranking anew. The next check then finds
// every row missing, and its mends add them.
void VerifyRanking(const BoardAudit& audit, const GroupRanking& ranking);

}  // namespace ladder::detail
