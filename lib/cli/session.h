// One run of one command: its streams, its progress line, and the only place that opens a store.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "cli/environment.h"
#include "cli/output.h"
#include "ladder/store.h"

namespace ladder::cli {

enum class Access : uint8_t {
  kRead,    // Changes nothing on the disk.
  kWrite,   // The store must exist.
  kCreate,  // Makes the store if it is missing, and unmakes it if the command fails.
};

class Session {
 public:
  Session(const Environment& environment, Format format, std::filesystem::path folder,
          const StoreOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const Environment& environment() const { return environment_; }
  Format format() const { return format_; }
  const StoreOptions& store_options() const { return options_; }
  std::ostream& out() const { return environment_.out; }

  // Every path that the user typed goes through this, since another process may run the command.
  std::filesystem::path Path(const std::string& typed) const;

  void SyncEveryWrite() { options_.sync = true; }
  // Call one of these, once.
  Result<Store> OpenStore(Access access);
  Result<Board> OpenBoard(std::string_view name, Access access);
  // Commits a batch of one operation, with the request id that the arguments give, and closes.
  Result<Change> Write(const Batch& batch, const Arguments& arguments);
  // A command that writes calls this before it says that it succeeded.
  Status Close();

  // A line on the error stream.
  void Note(std::string_view message);
  // Shown only on a terminal, and cheap enough for every thousand rows. Returns false to stop.
  bool ShowProgress(const Progress& progress);
  ProgressFunction progress_function();

 private:
  void PrepareFolder();
  void UnmakeStore();
  void ClearProgress();

  const Environment& environment_;
  Format format_;
  std::filesystem::path folder_;
  StoreOptions options_;
  std::optional<Store> store_;  // Only one that this session opened.

  bool store_is_new_ = false;
  std::vector<std::filesystem::path> new_folders_;  // Innermost first.

  std::chrono::steady_clock::time_point next_progress_;
  std::size_t progress_width_ = 0;
};

// The name of a series gives its latest season.
Result<Board> OpenBoardOrSeason(const Store& store, std::string_view name);

Parameter RequestIdParameter();
Parameter KeepRequestParameter();
Result<WriteOptions> ReadWriteOptions(const Arguments& arguments);
inline constexpr std::string_view kDuplicateNote =
    "this request has been made before, so nothing changed";

inline Status Interrupted() { return {Code::kCancelled, "interrupted"}; }

}  // namespace ladder::cli
