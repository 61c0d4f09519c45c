// A hash of what a store means, which leaves out the numbers that each store gives out for itself.
#pragma once

#include "board/progress_meter.h"
#include "engine/engine.h"
#include "ladder/log.h"

namespace ladder::detail {

StoreDigest DigestOf(Engine& engine, ProgressMeter& progress);

}  // namespace ladder::detail
