// What is behind Inspect and InspectBoard. maintenance.h gives the contract.
#pragma once

#include <string_view>

#include "board/progress_meter.h"
#include "engine/engine.h"
#include "ladder/maintenance.h"

namespace ladder::detail {

StoreReport DescribeStore(Engine& engine, ProgressMeter& progress);
BoardReport DescribeBoard(Engine& engine, std::string_view name, ProgressMeter& progress);

}  // namespace ladder::detail
