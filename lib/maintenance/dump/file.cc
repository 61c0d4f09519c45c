#include "maintenance/dump/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace ladder::detail {

void FailOnFile(const char* doing, const std::filesystem::path& path) {
  const std::error_code error(errno, std::generic_category());
  Fail(error == std::errc::no_such_file_or_directory ? Code::kNotFound : Code::kIoError,
       std::string("could not ") + doing + " " + Quote(path.string()) + ": " + error.message());
}

void ValidatePath(const std::filesystem::path& path) {
  if (path.empty() || path.native().find('\0') != std::string::npos) {
    Fail(Code::kInvalidArgument, Quote(path.string()) + " is not a path");
  }
}

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0644)) {
  if (descriptor_ < 0) FailOnFile("open", path_);
}

File::~File() { close(descriptor_); }

std::size_t File::Read(char* buffer, std::size_t bytes) {
  std::size_t filled = 0;
  while (filled < bytes) {
    const ssize_t got = read(descriptor_, buffer + filled, bytes - filled);
    if (got == 0) break;
    if (got > 0) filled += got;
    if (got < 0 && errno != EINTR) FailOnFile("read", path_);
  }
  return filled;
}

void File::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written > 0) bytes.remove_prefix(written);
    if (written < 0 && errno != EINTR) FailOnFile("write", path_);
  }
}

void File::Sync() {
  if (fsync(descriptor_) != 0) FailOnFile("sync", path_);
}

}  // namespace ladder::detail
