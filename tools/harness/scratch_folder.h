// A private folder that is deleted with all it holds.
#pragma once

#include <filesystem>
#include <functional>

namespace ladder::harness {

class ScratchFolder {
 public:
  // Its name is short, because the path of a Unix socket in it has to be.
  explicit ScratchFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// The body of a main function: prints what `run` throws, and gives the exit status.
int RunInScratchFolder(const std::filesystem::path& parent,
                       const std::function<void(const std::filesystem::path&)>& run);

}  // namespace ladder::harness
