// One folder of a simulated disk at one moment, and what a power cut may leave of it.
//
// The fault model:
// - A file keeps its synced bytes and any prefix of the rest, whatever other files keep.
// - Syncing a file does not save its name. Only syncing its folder does.
// - Unsynced creations, renames, links and deletions are kept up to any point, in their order.
// - The folder itself may vanish until its parent has been synced.
#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace ladder::test {

using Dice = std::mt19937_64;
inline std::size_t Roll(Dice& dice, std::size_t sides) { return dice() % sides; }

// Contents by name.
using Files = std::map<std::string, std::string>;

// Cheap to copy: copies share bytes, which are only ever appended to.
struct DiskState {
  struct File {
    std::string* bytes = nullptr;
    std::size_t size = 0;
    std::size_t synced = 0;
  };
  // Indexes into `files`, by name.
  using Listing = std::map<std::string, std::size_t>;

  // A folder in which everything is synced.
  static DiskState AtRest(const Files& contents);

  const Listing& listing() const { return *listings.back(); }
  Files Contents() const;
  DiskState AfterPowerCut(Dice& dice) const;
  // The worst that a power cut can do.
  DiskState OnlySynced() const;
  void SaveAs(const std::filesystem::path& folder) const;

  std::shared_ptr<std::deque<std::string>> shared_bytes =
      std::make_shared<std::deque<std::string>>();
  std::vector<File> files;
  // The last that was synced, then one for each change since.
  std::vector<std::shared_ptr<const Listing>> listings = {std::make_shared<Listing>()};
  bool folder_exists = false;
  bool folder_synced = false;
};

}  // namespace ladder::test
