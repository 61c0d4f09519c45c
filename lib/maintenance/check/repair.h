// What is behind Repair. maintenance.h gives the contract.
#pragma once

#include <filesystem>

#include "board/progress_meter.h"
#include "engine/engine.h"
#include "ladder/maintenance.h"

namespace ladder::detail {

RepairReport RepairOpenStore(Engine& engine, ProgressMeter& progress);

RepairReport RepairClosedStore(const std::filesystem::path& folder, const Tuning& tuning,
                               bool salvage, const ProgressFunction& progress);

}  // namespace ladder::detail
