// The feed's events as rows.
#pragma once

#include <cstdint>
#include <string>

#include "ladder/store.h"
#include "service/reply.h"

namespace ladder::service {

std::string CauseWord(Cause cause);
// The page that follows the position `after`. If it has missed events, its first row says so.
Table FeedTable(const Store& store, const FeedPage& page, uint64_t after);

}  // namespace ladder::service
