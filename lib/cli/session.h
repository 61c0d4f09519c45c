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

class Session final : public service::Context {
 public:
  Session(const Environment& environment, Access access, Format format, Folder folder);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  // Removes a store that it has made, unless Finish was called.
  ~Session() override;

  const service::User& user() const override { return user_; }
  Store OpenStore() override;
  Result<BoardView> View(std::string_view name) override;
  uint64_t RowsPerRead(uint64_t /*rows*/) override { return 10'000; }
  // Shown only on a terminal.
  bool ShowProgress(const Progress& progress) override;
  void DeferInterrupts() override { environment_.defer_interrupts(); }
  std::optional<Folder> ClosedStore() override;
  std::filesystem::path Path(const std::string& given) const override;
  bool Emit(std::string_view bytes) override;

  const Environment& environment() const { return environment_; }
  Format format() const { return format_; }
  std::ostream& out() const { return environment_.out; }
  // Whether the request has taken the folder, to open it by itself.
  bool gave_folder() const { return gave_folder_; }

  // To read, if there is one. It makes none.
  std::optional<Store> PeekStore();
  // Until the store is opened.
  StoreOptions& store_options() { return folder_.options; }
  // Closes a store that was opened for writing. Success is reported only after this.
  void Finish();
  // A line on the error stream.
  void Note(std::string_view message);

 private:
  std::vector<Change> Commit(const Batch& batch, const WriteOptions& options) override {
    return Must(OpenStore().Write(batch, options));
  }
  void CatchUp();
  void PrepareFolder();
  void UnmakeStore();
  void ClearProgress();

  const Environment& environment_;
  const service::User user_;
  const Access access_;
  const Format format_;
  Folder folder_;
  bool gave_folder_ = false;
  std::optional<Store> store_;  // Only one that this session opened.

  bool store_is_new_ = false;
  std::vector<std::filesystem::path> new_folders_;  // Innermost first.

  std::chrono::steady_clock::time_point next_progress_;
  std::size_t progress_width_ = 0;
};

// Makes a request's handler of a function that needs the command line's streams.
template <service::Reply (*kRun)(const Arguments&, Session&)>
service::Reply WithSession(const Arguments& arguments, service::Context& context) {
  return kRun(arguments, static_cast<Session&>(context));
}

}  // namespace ladder::cli
