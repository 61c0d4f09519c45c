// What is behind Repair. maintenance.h gives the contract.
#pragma once

#include <filesystem>

#include "board/progress_meter.h"
#include "board/store_core.h"
#include "ladder/maintenance.h"
#include "maintenance/check/reopen.h"

namespace ladder::detail {

RepairReport RepairOpenStore(StoreCore& core, ProgressMeter& progress);

RepairReport RepairClosedStore(const std::filesystem::path& folder, const Tuning& tuning,
                               const FeatureMaker& features, bool salvage,
                               const ProgressFunction& progress);

}  // namespace ladder::detail
