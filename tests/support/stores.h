// Stores for tests: scratch folders, tiny sizes, and results that must be ok.
#pragma once

#include <ladder/ladder.h>

#include <cstdint>
#include <filesystem>
#include <ostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "engine/tuning.h"

namespace ladder {

void PrintTo(const Score& score, std::ostream* out);
void PrintTo(const Standing& standing, std::ostream* out);
void PrintTo(Code code, std::ostream* out);

namespace test {

// A new, empty folder that is deleted with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

// These throw, which fails the test with the error's message.
inline void Must(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}
template <typename T>
T Must(Result<T> result) {
  Must(result.status());
  return *std::move(result);
}

// Nodes of four, and a cache, checkpoints and sorts of a few kilobytes, so that a few hundred
// members go through every split, merge, eviction and spill.
detail::Tuning TinyTuning(const StoreOptions& options = {});
Store OpenTuned(const std::filesystem::path& folder, const detail::Tuning& tuning = TinyTuning(),
                const StoreOptions& options = {});

void Checkpoint(const Store& store);
// Copies an idle open store as a killed process would leave it.
void CopyAsKilled(const std::filesystem::path& store, const std::filesystem::path& copy);
uint64_t FolderBytes(const std::filesystem::path& folder);
std::vector<Standing> ScanAll(const Board& board);

}  // namespace test
}  // namespace ladder
