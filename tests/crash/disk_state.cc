#include "crash/disk_state.h"

#include <fstream>
#include <utility>

namespace ladder::test {
namespace {

// The two ends are where most faults hide.
std::size_t Survivor(Dice& dice, std::size_t least, std::size_t most) {
  const std::size_t choice = Roll(dice, 3);
  if (choice == 0) return least;
  return choice == 1 ? most : least + Roll(dice, most - least + 1);
}

}  // namespace

DiskState DiskState::AtRest(const Files& contents) {
  DiskState state{.folder_exists = true, .folder_synced = true};
  Listing names;
  for (const auto& [name, bytes] : contents) {
    names[name] = state.files.size();
    state.files.push_back({&state.shared_bytes->emplace_back(bytes), bytes.size(), bytes.size()});
  }
  state.listings = {std::make_shared<Listing>(std::move(names))};
  return state;
}

Files DiskState::Contents() const {
  Files contents;
  for (const auto& [name, index] : listing()) {
    contents[name] = files[index].bytes->substr(0, files[index].size);
  }
  return contents;
}

DiskState DiskState::AfterPowerCut(Dice& dice) const {
  if (!folder_exists || (!folder_synced && Roll(dice, 2) == 0)) return {};
  DiskState cut = *this;
  cut.listings.resize(1 + Survivor(dice, 0, listings.size() - 1));
  for (const auto& [name, index] : cut.listing()) {
    cut.files[index].size = Survivor(dice, files[index].synced, files[index].size);
  }
  return AtRest(cut.Contents());
}

DiskState DiskState::OnlySynced() const {
  if (!folder_synced) return {};
  DiskState cut = *this;
  cut.listings.resize(1);
  for (File& file : cut.files) file.size = file.synced;
  return AtRest(cut.Contents());
}

void DiskState::SaveAs(const std::filesystem::path& folder) const {
  std::filesystem::create_directories(folder);
  for (const auto& [name, bytes] : Contents()) {
    std::ofstream(folder / name, std::ios::binary) << bytes;
  }
}

}  // namespace ladder::test
