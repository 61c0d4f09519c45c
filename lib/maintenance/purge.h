// Makes erased ids leave the store's files. maintenance.h gives the contract.
#pragma once

#include "board/progress_meter.h"
#include "board/store_core.h"

namespace ladder::detail {

void PurgeStore(StoreCore& core, ProgressMeter& progress);

}  // namespace ladder::detail
