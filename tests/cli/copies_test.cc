#include <filesystem>
#include <string>

#include "cli/fixture.h"

namespace ladder::cli {
namespace {

class CopyingCommands : public CommandTest {
 protected:
  void SetUp() override { ASSERT_EQ(Import("name,points\nbo,80\nana,90\nal,80\n").exit, 0); }
  std::string At(const std::string& name) const { return folder() / name; }
  std::string Exported(const std::string& name) const {
    return RunWords({"export", At(name), "b"}).out;
  }

  const std::string rows_ = "rank,position,member,points\n1,1,ana,90\n2,2,bo,80\n2,3,al,80\n";
};

TEST_F(CopyingCommands, DumpThenRestore) {
  EXPECT_EQ(Ok({"dump", At("d")}), "Dumped to \"" + At("d") + "\".\n");
  const Reply reply = RunWords({"restore", At("new"), At("d"), "--memory=1M", "--format=json"});
  EXPECT_EQ(reply.exit, 0);
  EXPECT_EQ(reply.out, "{\"restored\":\"" + At("new") + "\"}\n");
  EXPECT_EQ(Exported("new"), rows_);
}

TEST_F(CopyingCommands, ABackupIsAStore) {
  EXPECT_EQ(Ok({"backup", At("backups/monday")}),
            "Backed up to \"" + At("backups/monday") + "\".\n");
  Ok({"drop", "b"});
  EXPECT_EQ(Exported("backups/monday"), rows_);
}

TEST_F(CopyingCommands, MistakesChangeNothing) {
  Ok({"dump", At("d")});
  EXPECT_TRUE(Refused(Ladder({"dump", At("d")}), {"already exists"}));
  EXPECT_TRUE(Refused(Ladder({"restore", At("d")}), {"scores.db", "already exists"}));
  EXPECT_TRUE(Refused(Ladder({"backup", store()}), {"already exists"}));
  EXPECT_TRUE(Refused(RunWords({"restore", At("d"), store()}), {"is a folder"}));
  EXPECT_TRUE(Refused(RunWords({"restore", At("new"), At("none")}), {"none", "No such file"}));
  EXPECT_TRUE(Refused(RunWords({"dump", At("new"), At("none")}), {"there is no store"}));
  EXPECT_TRUE(Refused(RunWords({"backup", At("new"), At("none")}), {"there is no store"}));
  std::filesystem::resize_file(At("d"), 100);
  EXPECT_TRUE(Refused(RunWords({"restore", At("new"), At("d")}), {"cut short"}));
  EXPECT_FALSE(std::filesystem::exists(At("new")) || std::filesystem::exists(At("none")));
  EXPECT_EQ(Exported("scores.db"), rows_);
}

}  // namespace
}  // namespace ladder::cli
