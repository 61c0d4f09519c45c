// Copies of a whole store. ladder/maintenance.h states the contracts.
#pragma once

#include <filesystem>

#include "board/store_core.h"
#include "ladder/loader.h"
#include "maintenance/dump/dump_file.h"

namespace ladder::detail {

void WriteDump(StoreCore& core, const DumpWriter::Sink& sink, const ProgressFunction& report);
void DumpStore(StoreCore& core, const std::filesystem::path& file, const ProgressFunction& report);
void BackUpStore(StoreCore& core, const std::filesystem::path& folder,
                 const ProgressFunction& report);
void RestoreStore(const std::filesystem::path& file, const std::filesystem::path& folder,
                  const Tuning& tuning, const ProgressFunction& report);

}  // namespace ladder::detail
