// What a power cut could leave of a real folder. Dumps and destinations bypass RocksDB's file
// system, so this takes the place of fsync and fdatasync in the program that links it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "maintenance/dump/file.h"

namespace ladder::test {

// What survives besides that which was synced.
enum class Survivors : uint8_t { kNothing, kTopNames, kAllNames, kEverything };

// A folder and all below it at one moment.
struct FolderMoment {
  struct Node {
    bool is_folder = false;
    std::string bytes;
    std::map<std::string, ino_t> children;
  };

  void SaveAs(const std::filesystem::path& folder, Survivors survivors) const;

  ino_t top = 0;
  std::map<ino_t, Node> written;
  std::map<ino_t, Node> synced;
};

// One at a time, on a folder that starts empty.
class SyncWatch {
 public:
  enum class Answer : uint8_t { kSync, kPretend, kFail };
  using Policy = std::function<Answer(bool is_folder)>;

  SyncWatch(std::filesystem::path folder, Policy policy);
  ~SyncWatch();
  SyncWatch(const SyncWatch&) = delete;
  SyncWatch& operator=(const SyncWatch&) = delete;

  // One moment before each sync so far, and then the present one.
  std::vector<FolderMoment> Moments();
  // Returns as fsync does.
  int Sync(int descriptor);

 private:
  void Look();
  ino_t Read(const std::filesystem::path& path);

  const std::filesystem::path folder_;
  const Policy policy_;
  FolderMoment now_;
  std::vector<FolderMoment> moments_;
  std::map<ino_t, std::unique_ptr<detail::File>> held_;  // So that no number is used twice.
};

}  // namespace ladder::test
