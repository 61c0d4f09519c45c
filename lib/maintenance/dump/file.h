// A file or folder outside any store. Failures are thrown as Error, with the path and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace ladder::detail {

// With the system's words for errno. `doing` completes "could not ...".
[[noreturn]] void FailOnFile(const char* doing, const std::filesystem::path& path);
// Fails with kInvalidArgument for one that the system would misread.
void ValidatePath(const std::filesystem::path& path);

class File {
 public:
  // `flags` are those of open(2). Fails with kNotFound if the path leads nowhere.
  File(std::filesystem::path path, int flags);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  int descriptor() const { return descriptor_; }

  // Fewer bytes only at the end of the file.
  std::size_t Read(char* buffer, std::size_t bytes);
  void Write(std::string_view bytes);
  void Sync();

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace ladder::detail
