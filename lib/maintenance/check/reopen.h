// Gets a damaged store open, by the least that will do it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "board/store_core.h"
#include "ladder/loader.h"
#include "maintenance/check/findings.h"

namespace ladder::detail {

// The damage, if that is why a folder could not be opened. An open takes a store that has lost its
// head file for someone else's folder, and this looks closer.
std::optional<std::string> DamageBehind(const Status& refusal, const std::filesystem::path& folder,
                                        rocksdb::Env* env = nullptr);

// Each attempt to open a store needs features of its own.
using FeatureMaker = std::function<Features(const Tuning&)>;

// Its boards may still need rebuilding, and some may have voided roots. Each step leaves a state
// that is refused or right, never wrong, so a crash between two of them does no harm.
std::unique_ptr<StoreCore> OpenForRepair(const std::filesystem::path& folder, Tuning tuning,
                                         const FeatureMaker& features, bool salvage,
                                         const ProgressFunction& progress, RepairNotes& notes);

}  // namespace ladder::detail
