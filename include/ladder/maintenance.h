// Checking, copying and mending a store. docs/maintenance.md says when to use which.
//
// A function that takes a Store works on one committed state, which holds every write acknowledged
// before the call, while readers and writers go on. It streams within the store's memory budget, in
// time that grows with the store. A progress function must not close the store.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "ladder/loader.h"
#include "ladder/status.h"
#include "ladder/store.h"

namespace ladder {

// The most lines in each list of a report.
inline constexpr std::size_t kMaxReportLines = 100;

struct VerifyReport {
  // Empty if the store is sound. One line each, for people, with control bytes escaped.
  std::vector<std::string> problems;
  uint64_t boards = 0;
  uint64_t members = 0;  // Summed over the boards.
};

// Reads every key, and checks that members, order, counts, distinct scores and metadata agree, that
// every key has an owner, and that the journal can be read. Damage is a report, not an error. It
// works on a read-only store.
Result<VerifyReport> Verify(const Store& store, const ProgressFunction& progress = {});

// Writes everything that the store holds, tie order included, into one portable, checksummed file.
// Fails with kConflict if the file exists, and leaves none if it fails. It works on a read-only
// store.
Status Dump(const Store& store, const std::filesystem::path& file,
            const ProgressFunction& progress = {});

// Makes a new store from a dump. Fails with kConflict unless the folder is missing or empty, with
// kDamaged for a damaged or shortened file, and with kNewerFormat for one from a later version. A
// failure leaves no store.
Status Restore(const std::filesystem::path& file, const std::filesystem::path& folder,
               const StoreOptions& options = {}, const ProgressFunction& progress = {});

// Copies the store into a folder, which is then a store of its own. Fails with kConflict unless the
// folder is missing or empty. A failure leaves no store. It works on a read-only store.
Status Backup(const Store& store, const std::filesystem::path& folder,
              const ProgressFunction& progress = {});

}  // namespace ladder
