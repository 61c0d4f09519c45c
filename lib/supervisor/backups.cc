#include "supervisor/backups.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "base/error.h"
#include "ladder/maintenance.h"
#include "service/errors.h"

namespace ladder::supervisor {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNameFormat = "ladder-%Y%m%dT%H%M%SZ";
// As Backup names one that is not whole.
constexpr const char* kPartial = ".ladder-partial";

std::string BackupName(std::time_t time) {
  std::tm parts{};
  std::array<char, 64> name{};
  std::strftime(name.data(), name.size(), kNameFormat, gmtime_r(&time, &parts));
  return name.data();
}

// Zero for any other name.
std::time_t TimeOfBackup(const std::string& name) {
  std::tm parts{};
  const std::time_t time = strptime(name.c_str(), kNameFormat, &parts) ? timegm(&parts) : 0;
  return name == BackupName(time) ? time : 0;
}

}  // namespace

Backups::Backups(const Store& store, const SupervisorOptions& options, detail::Logger& logger)
    : store_(store),
      options_(options),
      logger_(logger),
      folder_(fs::weakly_canonical(fs::absolute(options.backup_folder))) {
  const std::string name = detail::Printable(options.backup_folder.string());
  if (*folder_.lexically_relative(store.folder()).begin() != "..")
    service::FailInvalid("the folder for backups, " + name + ", is inside the store");
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error)
    throw service::Failure{{Code::kIoError, "cannot make " + name + ": " + error.message()}};
  const std::vector<int64_t> times = List();
  newest_ = times.empty() ? 0 : times.back();
  // One from the future, after the clock was set back, puts the next off by one period at most.
  const std::chrono::seconds age(std::max<int64_t>(std::time(nullptr) - newest_, 0));
  due_ = std::chrono::steady_clock::now() + options.backup_every -
         std::min<std::chrono::milliseconds>(age, options.backup_every);
  worker_.Repeat(std::chrono::milliseconds(250), [this] { BackUpIfDue(); });
}

void Backups::Stop() {
  stopping_ = true;
  worker_.Stop();
}

void Backups::BackUpIfDue() {
  const auto start = std::chrono::steady_clock::now();
  const std::time_t now = std::time(nullptr);
  if (start < due_ || now == newest_ || stopping_) return;
  const fs::path path = folder_ / BackupName(now);
  const Status status = Backup(store_, path, [this](const Progress&) { return !stopping_; });
  if (status.code() == Code::kCancelled) return;
  if (!status.ok()) {
    ++failures_;
    due_ = std::chrono::steady_clock::now() +
           std::min<std::chrono::milliseconds>(options_.backup_every, std::chrono::minutes(5));
    return logger_.Write(LogLevel::kError, "backup_failed", {status.message()});
  }
  newest_ = now;
  due_ = start + options_.backup_every;
  DeleteOld(now);
  logger_.Write(LogLevel::kInfo, "backup", {"made ", detail::Printable(path.string())});
}

std::vector<int64_t> Backups::List() const {
  std::vector<int64_t> times;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (const int64_t time = TimeOfBackup(entry.path().filename())) times.push_back(time);
  }
  std::ranges::sort(times);
  return times;
}

void Backups::DeleteOld(int64_t just_made) const {
  std::vector<int64_t> others = List();
  std::erase(others, just_made);
  others.resize(others.size() - std::min(others.size(), options_.backups_kept - 1));
  // By way of another name, so that one which is half deleted never passes for whole.
  for (const int64_t time : others)
    fs::rename(folder_ / BackupName(time), folder_ / (BackupName(time) + kPartial));
  std::vector<fs::path> partial;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() == kPartial && TimeOfBackup(entry.path().stem()) != 0)
      partial.push_back(entry.path());
  }
  for (const fs::path& path : partial) fs::remove_all(path);
}

}  // namespace ladder::supervisor
