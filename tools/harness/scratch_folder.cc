#include "harness/scratch_folder.h"

#include <cerrno>
#include <cstdlib>
#include <iostream>

#include "harness/process.h"

namespace ladder::harness {

ScratchFolder::ScratchFolder(const std::filesystem::path& parent) {
  std::string name = absolute(parent) / "ladder-XXXXXX";
  CheckSystemCall(mkdtemp(name.data()) != nullptr, "cannot make a folder in " + parent.string());
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

int RunInScratchFolder(const std::filesystem::path& parent,
                       const std::function<void(const std::filesystem::path&)>& run) {
  try {
    run(ScratchFolder(parent).path());
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::cerr << program_invocation_short_name << ": " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

}  // namespace ladder::harness
