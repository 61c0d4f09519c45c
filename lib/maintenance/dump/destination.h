// A new file or store that appears under its name whole and durable, or not at all.
//
// It is made inside a locked workshop folder, NAME.ladder-partial, and then renamed. Only a crash
// leaves the workshop behind, and the next attempt at the same name clears it.
//
// A rename cannot replace some empty folders, such as a mount point. Then the workshop is inside
// the folder, and the store's files move out of it one by one. The head file, without which they
// are no store, moves last. The workshop lists the others first, so that they are cleared with it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "maintenance/dump/file.h"

namespace ladder::detail {

class Destination {
 public:
  enum class Kind : uint8_t { kFile, kFolder };

  // Changes nothing. Fails with kConflict if the name is taken, though a folder may go into an
  // empty one.
  Destination(const std::filesystem::path& target, Kind kind);
  ~Destination();
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;

  // Fails with kInvalidArgument. A store deletes files that it takes for its own.
  void RequireOutside(const std::filesystem::path& store) const;

  // Gives the path to build at, where nothing is yet. Fails with kBusy beside another attempt.
  const std::filesystem::path& Begin();
  // What was built must be synced and closed.
  void Publish();

 private:
  void RequireFree() const;
  [[noreturn]] void FailTaken() const;
  void LockWorkshop();
  void ClearWorkshop() const;
  std::set<std::string> MovedNames() const;
  void MoveFilesOut() const;
  void Rename(const std::filesystem::path& from, const std::filesystem::path& to) const;

  const std::filesystem::path name_;  // As the caller spelt it.
  const Kind kind_;
  std::filesystem::path target_;
  bool workshop_is_inside_;
  std::filesystem::path workshop_;
  std::filesystem::path draft_;
  std::optional<File> lock_;
  bool owns_workshop_ = false;
};

}  // namespace ladder::detail
