#include "cli/session.h"

#include <algorithm>
#include <string>
#include <system_error>
#include <utility>

#include "cli/admin/client.h"
#include "cli/schedule_flags.h"
#include "cli/text.h"

namespace ladder::cli {

namespace fs = std::filesystem;

Session::Session(const Environment& environment, Format format, fs::path folder,
                 const StoreOptions& options)
    : environment_(environment), format_(format), folder_(std::move(folder)), options_(options) {}

Session::~Session() {
  ClearProgress();
  if (store_ && store_is_new_) UnmakeStore();
  store_.reset();
  std::error_code ignored;
  for (const fs::path& folder : new_folders_) fs::remove(folder, ignored);  // Only if it is empty.
}

Result<Store> Session::OpenStore(Access access) {
  if (environment_.refuse_writes && access != Access::kRead) {
    return Status(Code::kUnavailable, "the process that holds the store lets commands only read");
  }
  if (environment_.open_store) return *environment_.open_store;
  options_.read_only = access == Access::kRead;
  options_.create_if_missing = access == Access::kCreate;
  if (access == Access::kCreate) PrepareFolder();
  Result<Store> store = Store::Open(folder_, options_);
  if (!store.ok()) return ExplainIfHeld(store.status(), folder_);
  store_ = *store;
  return store;
}

Result<Board> Session::OpenBoard(std::string_view name, Access access) {
  const Result<Store> store = OpenStore(access);
  if (!store.ok()) return store.status();
  return OpenBoardOrSeason(*store, name);
}

Result<Change> Session::Write(const Batch& batch, const Arguments& arguments) {
  const Result<WriteOptions> options = ReadWriteOptions(arguments);
  if (!options.ok()) return options.status();
  const Result<Store> store = OpenStore(Access::kWrite);
  if (!store.ok()) return store.status();
  const Result<std::vector<Change>> changes = store->Write(batch, *options);
  if (!changes.ok()) return changes.status();
  if (Status status = Close(); !status.ok()) return status;
  if (changes->front().duplicate) Note(kDuplicateNote);
  return changes->front();
}

Status Session::Close() {
  ClearProgress();
  store_is_new_ = false;
  new_folders_.clear();
  return store_ ? store_->Close() : Status();
}

fs::path Session::Path(const std::string& typed) const {
  return typed.empty() ? fs::path() : environment_.working_folder / typed;
}

// Records what opening the store is about to make.
void Session::PrepareFolder() {
  environment_.defer_interrupts();
  std::error_code error;
  for (fs::path path = folder_;
       !path.empty() && fs::symlink_status(path, error).type() == fs::file_type::not_found;
       path = path.parent_path()) {
    new_folders_.push_back(path);
  }
  fs::create_directories(folder_, error);  // Store::Open reports a folder that cannot be made.
  store_is_new_ = fs::is_directory(folder_, error) && fs::is_empty(folder_, error);
}

void Session::UnmakeStore() {
  // Another process may have had the store first, or a write that failed may have landed.
  const Result<std::vector<BoardSummary>> boards = store_->ListBoards();
  if (!boards.ok() || !boards->empty()) return;
  static_cast<void>(store_->Close());  // It holds nothing to lose.
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    fs::remove_all(entry->path(), error);
  }
}

void Session::Note(std::string_view message) {
  ClearProgress();
  environment_.err << "ladder: " + Printable(message) + '\n';
}

bool Session::ShowProgress(const Progress& progress) {
  if (environment_.interrupted()) return false;
  if (!environment_.err_is_terminal) return true;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_progress_) return true;
  next_progress_ = now + std::chrono::milliseconds(100);

  std::string line(progress.stage);
  if (progress.total != 0) {
    line += ' ' + std::to_string(std::min(progress.done, progress.total) * 100 / progress.total);
    line += '%';
  } else if (progress.done != 0) {
    line += ' ' + std::to_string(progress.done);
  }
  progress_width_ = std::max(progress_width_, line.size());
  line.resize(progress_width_, ' ');
  environment_.err << '\r' + line << std::flush;
  return true;
}

ProgressFunction Session::progress_function() {
  return [this](const Progress& progress) { return ShowProgress(progress); };
}

void Session::ClearProgress() {
  if (progress_width_ == 0) return;
  environment_.err << '\r' + std::string(progress_width_, ' ') + '\r' << std::flush;
  progress_width_ = 0;
}

Result<Board> OpenBoardOrSeason(const Store& store, std::string_view name) {
  Result<Board> board = store.OpenBoard(name);
  if (board.status().code() != Code::kNotFound) return board;
  const Result<Series> series = store.OpenSeries(name);
  return series.ok() ? series->OpenSeason() : board;
}

Parameter RequestIdParameter() {
  return {"--request-id", "Makes a retry safe: the same write with this id counts once",
          Count::kOptional, "ID"};
}

Parameter KeepRequestParameter() {
  return {"--keep-request", "How long that id is kept (default: 24h)", Count::kOptional,
          "DURATION"};
}

Result<WriteOptions> ReadWriteOptions(const Arguments& arguments) {
  WriteOptions options{.request_id = arguments.Id("--request-id")};
  // An unset variable in a script must not turn a safe retry into a second write.
  if (options.request_id.empty() &&
      (arguments.Has("--request-id") || arguments.Has("--keep-request"))) {
    return Invalid("--request-id needs an id that is not empty");
  }
  const auto keep = ReadDuration(arguments, "--keep-request", options.keep_request_id);
  if (!keep.ok()) return keep.status();
  options.keep_request_id = *keep;
  return options;
}

}  // namespace ladder::cli
