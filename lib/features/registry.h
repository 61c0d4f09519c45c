// The one place that names every feature and every command.
#pragma once

#include "board/feature.h"
#include "command/command.h"
#include "engine/tuning.h"

namespace ladder::detail {

// For one store.
Features MakeFeatures(const Tuning& tuning);
CommandTable AllCommands();

}  // namespace ladder::detail
