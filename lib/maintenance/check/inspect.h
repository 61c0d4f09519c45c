// What is behind Inspect and InspectBoard. maintenance.h gives the contract.
#pragma once

#include <string_view>

#include "board/progress_meter.h"
#include "board/store_core.h"
#include "ladder/maintenance.h"

namespace ladder::detail {

StoreReport DescribeStore(StoreCore& core, ProgressMeter& progress);
BoardReport DescribeBoard(StoreCore& core, std::string_view name, ProgressMeter& progress);

}  // namespace ladder::detail
