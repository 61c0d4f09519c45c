// verify, repair and inspect. tests/check has the kinds of damage.
#include <filesystem>
#include <fstream>

#include "cli/fixture.h"
#include "format/catalog.h"
#include "storage/database.h"

namespace ladder::cli {
namespace {

class Checks : public CommandTest {
 protected:
  Checks() { Import("name,points\nana,3\nbo,1\ncy,3\n"); }

  void Plant(detail::Family family, const std::string& id,
             std::optional<std::string_view> value) const {
    detail::Database database(store(), {});
    const auto board = database.Get(detail::Family::kRecords, "bb");
    detail::Image image;
    image[family].Add(TreeKey(detail::DecodeBoard(board.value()).trees.entries, id), value);
    database.WriteImage(image);
  }
};

TEST_F(Checks, PassASoundStore) {
  EXPECT_EQ(Ok({"verify"}), "The store is sound: 1 board, 3 members.\n");
  EXPECT_EQ(Ok({"verify", "--format", "json"}),
            R"({"sound":true,"boards":1,"members":3,"problems":[]})"
            "\n");
  EXPECT_EQ(Ok({"repair"}), "The store is sound, and needed no repair.\n");
}

TEST_F(Checks, NameDamageAndMendIt) {
  Plant(detail::Family::kMembers, "bo", std::nullopt);
  const Reply reply = Ladder({"verify"});
  EXPECT_EQ(reply.exit, 1);
  const std::string problems =
      "problem: board \"b\": the order, of 3 keys, differs from the 2 members\n"
      "problem: board \"b\": member \"bo\" is only in the order, with the score 1\n";
  EXPECT_EQ(reply.out,
            problems + "The store is damaged. Copy its folder, then run `ladder repair`.\n");
  EXPECT_EQ(Ok({"repair"}), problems + "Rebuilt 1 board. The store is now sound.\n");
  EXPECT_EQ(Scores(), "ana=3 cy=3");
}

TEST_F(Checks, DropNothingWithoutSalvage) {
  Plant(detail::Family::kMembers, "\x1b[2J", "?");
  const Reply reply = Ladder({"repair"});
  EXPECT_EQ(reply.exit, 2);
  EXPECT_EQ(reply.out,
            "problem: board \"b\": member \"\\x1b[2J\" is malformed\n"
            "remaining: board \"b\": member \"\\x1b[2J\" is malformed; only salvage drops that\n"
            "Rebuilt 0 boards. The store is still damaged.\n");
  EXPECT_NE(Ok({"repair", "--salvage", "--format", "csv"}).find("\ndropped,\"member "),
            std::string::npos);
  EXPECT_EQ(Ladder({"verify"}).exit, 0);
}

TEST_F(Checks, TellAStoreThatWillNotOpenFromNoStore) {
  std::ofstream(store() + "/LADDER") << "noise";
  EXPECT_EQ(Ladder({"verify"}).exit, 1);
  EXPECT_TRUE(Refused(Ladder({"repair"}), {"LADDER", "salvage"}));
  Ok({"repair", "--salvage"});
  EXPECT_EQ(Scores(), "ana=3 cy=3 bo=1");

  std::filesystem::remove_all(store());
  for (const char* command : {"verify", "repair", "inspect"}) {
    EXPECT_TRUE(Refused(Ladder({command}), {"no store"}));
  }
  EXPECT_FALSE(std::filesystem::exists(store()));
}

TEST_F(Checks, InspectABoard) {
  const std::string text = Ok({"inspect", "b"});
  EXPECT_EQ(text.substr(text.find("Count tree")),
            "Count tree: depth 1, 1 node (2% full), 1 segment (1% full).\n"
            "3 to 1: 3 members from position 1\n"
            "`-- 3 to 1: 3 members from position 1\n"
            "\n"
            "points  members  share\n"
            "     1        1  ####################\n"
            "     2        0\n"
            "     3        2  ########################################\n");
  const std::string json = Ok({"inspect", "b", "--format", "json"});
  EXPECT_EQ(json.substr(json.find("\"depth\"")),
            R"("depth":1,"nodes":1,"segments":1,"node_fill":0.015625,"segment_fill":0.01171875,)"
            R"("top_levels":[{"depth":0,"first_position":1,"count":3,"best":3,"worst":1},)"
            R"({"depth":1,"first_position":1,"count":3,"best":3,"worst":1}],"histogram":[)"
            R"({"low":1,"high":1,"count":1},{"low":2,"high":2,"count":0},)"
            R"({"low":3,"high":3,"count":2}]})"
            "\n");
  EXPECT_TRUE(Refused(Ladder({"inspect", "none"}), {"no board named"}));
  EXPECT_TRUE(Refused(Ladder({"inspect", "--format", "csv"}), {"json"}));
}

TEST_F(Checks, InspectAStore) {
  const std::string text = Ok({"inspect"});
  EXPECT_TRUE(text.starts_with("Format version 2, ")) << text;
  EXPECT_TRUE(text.ends_with("b         3  --score points:high:int --op set --ties first\n"))
      << text;
  std::string board = Ok({"boards", "--format", "json"});
  board.pop_back();
  EXPECT_TRUE(Ok({"inspect", "--format", "json"}).ends_with("\"boards\":[" + board + "]}\n"));
}

}  // namespace
}  // namespace ladder::cli
