// Checks a poll against its votes.
#pragma once

#include "board/record_audit.h"

namespace ladder::detail {

void Recount(const BoardAudit& poll);

}  // namespace ladder::detail
