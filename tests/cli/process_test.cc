// What only the real program shows: pipes, failing output and exit statuses.
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "cli/fixture.h"

namespace ladder::cli {
namespace {

class Process : public CommandTest {
 protected:
  // Enough rows to fill a pipe.
  void SetUp() override {
    std::string file = "name,points\n";
    for (int i = 1; i <= 20'000; ++i)
      file += 'm' + std::to_string(i) + ',' + std::to_string(i) + '\n';
    ASSERT_EQ(Import(file).exit, 0);
  }

  Reply Shell(const std::string& script) const {
    WriteFile("script", "set -o pipefail\nladder() { '" LADDER_BINARY "' \"$@\"; }\n" + script);
    const std::string line = "cd '" + folder().string() + "' && bash script >out 2>err </dev/null";
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), Contents("out"), Contents("err")};
  }

  std::string Contents(std::string_view name) const {
    std::ifstream file(folder() / name);
    return {std::istreambuf_iterator<char>(file), {}};
  }
};

TEST_F(Process, ExitStatuses) {
  EXPECT_EQ(Shell("ladder rank scores.db b m1").exit, 0);
  EXPECT_EQ(Shell("ladder rank scores.db b nobody").exit, 1);
  EXPECT_EQ(Shell("ladder rank scores.db nothing m1").exit, 2);
}

TEST_F(Process, AFailedWriteIsAnError) {
  EXPECT_TRUE(Refused(Shell("ladder export scores.db b >/dev/full"), {"No space left"}));
  EXPECT_TRUE(Refused(Shell("ladder rank scores.db b m1 >/dev/full"), {"No space left"}));
  EXPECT_TRUE(Refused(Shell("ladder export scores.db b >&-"), {"standard output"}));
}

TEST_F(Process, AClosedPipeIsQuiet) {
  const Reply reply = Shell("ladder export scores.db b | head -n 2");
  EXPECT_EQ(reply.exit, 0);
  EXPECT_EQ(reply.out, "rank,position,member,points\n1,1,m20000,20000\n");
  EXPECT_EQ(reply.err, "");
}

TEST_F(Process, ImportsFromPipesWithinOneStore) {
  const Reply reply = Shell(
      "mkdir spool; export TMPDIR=spool\n"
      "ladder export scores.db b | ladder import scores.db c - --member member --score points\n"
      "ladder import scores.db c <(ladder export scores.db b) --member member --op add\n"
      "ladder top scores.db c 1 --format csv; ls spool");
  EXPECT_EQ(reply.err, "");
  EXPECT_EQ(reply.out,
            "Imported 20000 rows. \"c\" has 20000 members.\n"
            "Imported 20000 rows. \"c\" has 20000 members.\n"
            "rank,position,member,points\n1,1,m20000,40000\n");
}

TEST_F(Process, InputThatCannotBeReadOrKeptIsAnError) {
  const std::string import = "ladder import new.db b - --member name --score points";
  EXPECT_TRUE(Refused(Shell(import + " <."), {"cannot read"}));
  EXPECT_TRUE(Refused(Shell("ulimit -f 8; " + import + " <input.csv"), {"TMPDIR"}));
  EXPECT_FALSE(std::filesystem::exists(folder() / "new.db"));
}

}  // namespace
}  // namespace ladder::cli
