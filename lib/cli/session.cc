#include "cli/session.h"

#include <pwd.h>

#include <algorithm>
#include <array>
#include <string>
#include <system_error>
#include <utility>

#include "cli/admin/client.h"
#include "cli/text.h"

namespace ladder::cli {

namespace fs = std::filesystem;

namespace {

bool IsOutOfDate(const Board& board) {
  const BoardOptions& options = board.options();
  if ((options.window.length + options.idle_expiry + options.mark_every).count() == 0) return false;
  const Result<BoardSummary> summary = board.Summary();
  return summary.ok() && summary->catching_up;
}

// Whoever can open the store's files can do anything to it.
service::User LocalUser(uid_t id) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> texts{};
  getpwuid_r(id, &entry, texts.data(), texts.size(), &found);
  return {"local:" + (found != nullptr ? found->pw_name : std::to_string(id)),
          service::Role::kAdmin};
}

}  // namespace

Session::Session(const Environment& environment, Access access, Format format, Folder folder)
    : environment_(environment),
      user_(LocalUser(environment.user_id)),
      access_(access),
      format_(format),
      folder_(std::move(folder)) {}

Session::~Session() {
  ClearProgress();
  if (store_ && store_is_new_) UnmakeStore();
  store_.reset();
  std::error_code ignored;
  for (const fs::path& folder : new_folders_) fs::remove(folder, ignored);  // Only if it is empty.
}

Store Session::OpenStore() {
  if (environment_.open_store) return *environment_.open_store;
  if (store_) return *store_;
  folder_.options.read_only = access_ == Access::kRead;
  folder_.options.create_if_missing = access_ == Access::kCreate;
  if (access_ == Access::kCreate) PrepareFolder();
  const Result<Store> store = Store::Open(folder_.path, folder_.options);
  Must(ExplainIfHeld(store.status(), folder_.path));
  return store_.emplace(*store);
}

std::optional<Store> Session::PeekStore() {
  if (environment_.open_store) return environment_.open_store;
  StoreOptions options = folder_.options;
  options.read_only = true;
  const Result<Store> store = Store::Open(folder_.path, options);
  if (store.status().code() == Code::kNotFound) return std::nullopt;
  Must(ExplainIfHeld(store.status(), folder_.path));
  return *store;
}

Result<BoardView> Session::View(std::string_view name) {
  Result<Board> board = service::OpenBoardOrSeason(OpenStore(), name);
  if (board.ok() && store_ && access_ == Access::kRead && IsOutOfDate(*board)) {
    CatchUp();
    board = service::OpenBoardOrSeason(OpenStore(), name);
  }
  if (!board.ok()) return board.status();
  return static_cast<const BoardView&>(*board);
}

// With no server running, nobody else would age the board.
void Session::CatchUp() {
  Must(std::exchange(store_, std::nullopt)->Close());
  StoreOptions options = folder_.options;
  options.read_only = false;
  const Result<Store> store = Store::Open(folder_.path, options);
  Status status = store.ok() ? store->CatchUp() : store.status();
  if (status.ok()) status = store->Close();
  if (!status.ok())
    Note("this is the board as it was last stored, because it cannot be aged: " + status.message());
}

std::optional<Session::Folder> Session::ClosedStore() {
  gave_folder_ = !environment_.open_store;
  return gave_folder_ ? std::optional(folder_) : std::nullopt;
}

void Session::Finish() {
  ClearProgress();
  store_is_new_ = false;
  new_folders_.clear();
  if (store_ && access_ != Access::kRead) Must(store_->Close());
}

fs::path Session::Path(const std::string& given) const {
  return given.empty() ? fs::path() : environment_.working_folder / given;
}

bool Session::Emit(std::string_view bytes) {
  if (environment_.out_is_terminal) FailInvalid("this is not text: send it to a file or a pipe");
  return out().write(bytes.data(), std::ssize(bytes)).good();
}

// Records what opening the store is about to make.
void Session::PrepareFolder() {
  environment_.defer_interrupts();
  std::error_code error;
  for (fs::path path = folder_.path;
       !path.empty() && fs::symlink_status(path, error).type() == fs::file_type::not_found;
       path = path.parent_path()) {
    new_folders_.push_back(path);
  }
  fs::create_directories(folder_.path, error);  // Store::Open reports a folder that cannot be made.
  store_is_new_ = fs::is_directory(folder_.path, error) && fs::is_empty(folder_.path, error);
}

void Session::UnmakeStore() {
  // Another process may have had the store first, or a write that failed may have landed.
  const Result<std::vector<BoardSummary>> boards = store_->ListBoards();
  if (!boards.ok() || !boards->empty()) return;
  static_cast<void>(store_->Close());  // It holds nothing to lose.
  std::error_code error;
  for (fs::directory_iterator entry(folder_.path, error); entry != fs::directory_iterator();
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

void Session::ClearProgress() {
  if (progress_width_ == 0) return;
  environment_.err << '\r' + std::string(progress_width_, ' ') + '\r' << std::flush;
  progress_width_ = 0;
}

}  // namespace ladder::cli
