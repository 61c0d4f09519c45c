// A hash of what a store means, which leaves out the numbers that each store gives out for itself.
#pragma once

#include "board/progress_meter.h"
#include "board/store_core.h"
#include "ladder/log.h"

namespace ladder::detail {

std::string DigestOf(const Features& features, const Snapshot& snapshot, ProgressMeter& progress);

}  // namespace ladder::detail
