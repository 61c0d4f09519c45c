// Every reading command, on a killed store that nobody may write to.
#include <unistd.h>

#include <sstream>
#include <tuple>

#include "check/fixture.h"
#include "cli/run.h"

namespace ladder::test {
namespace {

class ReadOnlyCopy : public CheckTest {
 public:
  ReadOnlyCopy() {
    WriteAndKill();
    permissions(scratch_.path(), std::filesystem::perms::all);
    SetMode(0555);
    // Permissions do not bind root.
    constexpr uid_t kNobody = 65534;
    if (user_ == 0) std::ignore = seteuid(kNobody);
  }
  ~ReadOnlyCopy() override {
    std::ignore = seteuid(user_);
    SetMode(0755);
  }

 protected:
  // Its output, or else its error.
  std::string Run(Lines words) const {
    words.insert(words.begin() + 1, folder_);
    std::istringstream in;
    std::ostringstream out;
    std::ostringstream err;
    const cli::Exit exit = cli::RunCommand(cli::AllCommands(), words, {in, out, err});
    return static_cast<int>(exit) == 0 ? out.str() : "failed: " + err.str();
  }

 private:
  void SetMode(int mode) const {
    permissions(folder_, static_cast<std::filesystem::perms>(mode));
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder_)) {
      permissions(file, static_cast<std::filesystem::perms>(mode));
    }
  }

  const uid_t user_ = geteuid();
};

TEST_F(ReadOnlyCopy, ServesEveryReadingCommandAndStaysAsItIs) {
  const auto before = FilesIn(folder_);
  // The score 109 is in the journal alone.
  const std::vector<std::pair<Lines, std::string>> commands = {
      {{"boards"}, "laps"},
      {{"top", "arena"}, "109"},
      {{"rank", "arena", "m9"}, "109"},
      {{"around", "arena", "m8"}, "109"},
      {{"among", "arena", "m9", "m30"}, "109"},
      {{"export", "arena"}, "109"},
      {{"inspect"}, "laps"},
      {{"inspect", "arena"}, "109"},
      {{"verify"}, "The store is sound"},
      {{"dump", scratch_ / "dump"}, "Dumped"},
      {{"backup", scratch_ / "backup"}, "backup"}};
  for (const auto& [words, expected] : commands) {
    const std::string output = Run(words);
    EXPECT_FALSE(output.starts_with("failed")) << output;
    EXPECT_TRUE(Mentions({output}, expected));
    EXPECT_TRUE(FilesIn(folder_) == before) << words[0];
  }
  if (geteuid() != 0) {
    EXPECT_TRUE(Mentions({Run({"submit", "arena", "ana", "1"})}, "Permission denied"));
  }
}

}  // namespace
}  // namespace ladder::test
