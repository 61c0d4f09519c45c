// Makes erased ids leave the store's files. maintenance.h gives the contract.
#pragma once

#include "board/progress_meter.h"
#include "engine/engine.h"

namespace ladder::detail {

void PurgeStore(Engine& engine, ProgressMeter& progress);

}  // namespace ladder::detail
