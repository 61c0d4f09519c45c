#include <sstream>

#include "cli/fixture.h"
#include "cli/run.h"
#include "ladder/ladder.h"

namespace ladder::cli {
namespace {

class Commands : public CommandTest {
 protected:
  void Fill(const Words& flags = {}) const {
    ASSERT_EQ(Import("name,points\nana,90\nbo,80\n李雷,80\ndee,-70\n",
                     Words{"--member", "name", "--score", "points"} + flags)
                  .exit,
              0);
  }
};

TEST_F(Commands, TopAlignsWideNames) {
  Fill();
  EXPECT_EQ(Ok({"top", "b"}),
            "rank  position  member  points\n"
            "   1         1  ana         90\n"
            "   2         2  bo          80\n"
            "   2         3  李雷        80\n"
            "   4         4  dee        -70\n");
  EXPECT_EQ(Ok({"top", "b", "1", "--offset", "2", "--format=csv"}),
            "rank,position,member,points\n2,3,李雷,80\n");
  EXPECT_EQ(Ok({"top", "b", "--offset", "18446744073709551615", "--format", "json"}), "");
  EXPECT_EQ(Ok({"top", "b", "0", "--format", "json"}), "");
}

TEST_F(Commands, TopHasNoRowLimit) {
  std::string file = "name,points\n";
  for (int i = 0; i < 20'001; ++i) file += 'm' + std::to_string(i) + ',' + std::to_string(i) + '\n';
  ASSERT_EQ(Import(file).exit, 0);
  const std::string all = Ok({"top", "b", "1000000000", "--format", "csv"});
  EXPECT_TRUE(all.ends_with("\n20001,20001,m0,0\n"));
  EXPECT_TRUE(all == Ok({"export", "b"}));
}

TEST_F(Commands, RankAroundAndAmong) {
  Fill({"--dense"});
  EXPECT_EQ(Ok({"rank", "b", "dee", "--format", "json"}),
            R"({"rank":4,"position":4,"dense":3,"member":"dee","score":-70})"
            "\n");
  EXPECT_EQ(Ok({"rank", "b", "bo"}),
            "rank  of  position  dense  member  points\n"
            "   2   4         2      2  bo          80\n");
  EXPECT_EQ(Ok({"around", "b", "ana", "--above", "1", "--below", "1", "--format", "csv"}),
            "rank,position,dense,member,points\n1,1,1,ana,90\n2,2,2,bo,80\n2,3,2,李雷,80\n");
  EXPECT_EQ(Ok({"among", "b", "dee", "nobody", "bo", "dee", "--format", "csv"}),
            "local_rank,rank,position,dense,member,points\n1,2,2,2,bo,80\n2,4,4,3,dee,-70\n");
}

TEST_F(Commands, AMemberThatIsNotRankedExitsWithOne) {
  Fill();
  for (const char* command : {"rank", "around"}) {
    const Reply reply = Ladder({command, "b", "no\x1b[2J"});
    EXPECT_EQ(reply.exit, 1);
    EXPECT_EQ(reply.out, "");
    EXPECT_EQ(reply.err, "ladder: \"no\\x1b[2J\" is not ranked on \"b\"\n");
  }
  const Reply reply = Ladder({"remove", "b", "ana", "nobody"});
  EXPECT_EQ(reply.exit, 1);
  EXPECT_EQ(reply.out, "Removed 1 member from \"b\".\n");
  EXPECT_EQ(Ok({"remove", "b", "bo", "dee", "bo", "--format", "json"}),
            "{\"board\":\"b\",\"removed\":2}\n");
  EXPECT_EQ(Scores(), "李雷=80");
}

TEST_F(Commands, SubmitUsesTheBoardsOperatorAndTypes) {
  Ok({"create", "b", "--score", "lap:time:low", "--score", "fuel:decimal2", "--op", "best"});
  Ok({"submit", "b", "ana", "1:27.452", "3.5"});
  EXPECT_EQ(Ok({"submit", "b", "ana", "1:30", "9", "--format", "json"}),
            R"({"rank":1,"position":1,"member":"ana","score":["1:27.452",3.50]})"
            "\n");
  Ok({"submit", "b", "ana", "-0:01", "-.25", "--op", "add"});
  EXPECT_TRUE(Refused(Ladder({"submit", "b", "ana", "1"}), {"2 score columns", "1 value"}));
  EXPECT_TRUE(Refused(Ladder({"submit", "b", "ana", "1", "0.125"}), {"\"fuel\"", "0.125"}));
  EXPECT_EQ(Scores(), "ana=1:26.452,3.25");
}

TEST_F(Commands, ValuesMayLookLikeOptions) {
  Ok({"create", "b", "--score", "x:float", "--ties", "first"});
  std::string expected;
  for (const std::string member :
       {"-5", "-Ace-", "--Ace--", "--ace--", "-", "[a,b]", "++", "top", "help", "a=b", "\x1f"}) {
    Ok({"submit", "b", member, "-inf"});
    expected += member + "=-inf ";
  }
  Ok({"submit", "b", "--", "--help", "-inf"});
  Ok({"submit", "b", "caf\\xE9", "-inf"});
  EXPECT_EQ(Scores(), expected + "--help=-inf caf\xe9=-inf");
  EXPECT_EQ(Ok({"among", "b", "[a,b]", "-5", "--format", "csv"}),
            "local_rank,rank,position,member,x\n1,1,1,'-5,-inf\n1,1,6,\"[a,b]\",-inf\n");
}

TEST_F(Commands, JsonIsExactAndShowsMetadata) {
  Ok({"create", "b", "--score", "a", "--score", "b:decimal18", "--score", "c:float"});
  Ok({"submit", "b", "\\xff", "9223372036854775807", "-9.223372036854775808", "inf"});
  ASSERT_TRUE(Store::Open(store())->OpenBoard("b")->SetMetadata("\xff", "clan\n\xfe").ok());
  EXPECT_EQ(Ok({"export", "b", "--format", "json"}),
            R"({"rank":1,"position":1,"member":"\\xff",)"
            R"("score":[9223372036854775807,-9.223372036854775808,"inf"],"metadata":"clan\n\\xfe"})"
            "\n");
}

TEST_F(Commands, CreateListAndDrop) {
  Fill();
  const Words create = {"create", "a", "--score", "t:low:time", "--ties", "id-desc", "--dense"};
  Ok(create);
  Ok(create);
  EXPECT_TRUE(Refused(Ladder(create + Words{"--op", "add"}), {"add"}));
  EXPECT_EQ(Ok({"boards"}),
            "name  size  op   ties     dense  columns\n"
            "a        0  set  id-desc   true  t:low:time\n"
            "b        4  set  first    false  points:high:int\n");
  EXPECT_EQ(Ok({"drop", "a"}), "Dropped \"a\".\n");
  EXPECT_TRUE(Refused(Ladder({"drop", "a"}), {"\"a\""}));
  EXPECT_EQ(Ok({"boards", "--format", "json"}),
            R"({"name":"b","size":4,"op":"set","ties":"first","dense":false,)"
            R"("columns":["points:high:int"]})"
            "\n");
}

TEST_F(Commands, OnlyCreateAndImportMakeAStoreOrBoard) {
  const std::vector<Words> lines = {
      {"top", "x"},    {"rank", "x", "a"}, {"around", "x", "a"}, {"among", "x", "a"},
      {"export", "x"}, {"drop", "x"},      {"remove", "x", "a"}, {"submit", "x", "a", "1"}};
  for (const Words& words : lines) EXPECT_TRUE(Refused(Ladder(words), {"scores.db"}));
  EXPECT_TRUE(Refused(Ladder({"boards"}), {"scores.db"}));
  EXPECT_TRUE(Refused(Ladder({"create", std::string(2000, 'n')}), {"1024"}));
  EXPECT_TRUE(std::filesystem::is_empty(folder()));
  Fill();
  const std::string before = Ok({"boards"});
  for (const Words& words : lines) EXPECT_TRUE(Refused(Ladder(words), {"\"x\""}));
  EXPECT_EQ(Ok({"boards"}), before);
}

TEST_F(Commands, ReadersShareAStore) {
  Fill();
  const Store reader = *Store::Open(store(), {.read_only = true});
  EXPECT_EQ(Ok({"top", "b", "1", "--format", "csv"}), "rank,position,member,points\n1,1,ana,90\n");
  EXPECT_TRUE(Refused(Ladder({"submit", "b", "ana", "1"}), {"scores.db"}));
}

TEST_F(Commands, MistakesInTheCommandLineAreNamed) {
  EXPECT_TRUE(Refused(RunWords({}), {"create", "--help"}));
  EXPECT_TRUE(Refused(RunWords({"tpo\x1b"}), {"\"tpo\\x1b\"", "top"}));
  EXPECT_TRUE(Refused(Ladder({"rank", "b"}), {"MEMBER", "ladder rank --help"}));
  EXPECT_TRUE(Refused(Ladder({"rank", "b", "ana", "lee"}), {": lee"}));
  EXPECT_TRUE(Refused(Ladder({"among", "b", "ana", "--fromat", "json"}), {"--fromat"}));
  EXPECT_TRUE(Refused(Ladder({"top", "b", "-1"}), {"N must be", "\"-1\""}));
  EXPECT_TRUE(Refused(Ladder({"top", "b", "--offset"}), {"--offset needs a value"}));
  EXPECT_TRUE(Refused(Ladder({"top", "b", "--format", "xml"}), {"table, csv, json", "xml"}));
  EXPECT_TRUE(Refused(Ladder({"top", "b", "--memory", "lots"}), {"--memory", "256M"}));
  EXPECT_TRUE(Refused(Ladder({"top", "b", "--memory", "256"}), {"at least 1M"}));
  EXPECT_TRUE(Refused(Ladder({"top", "b", "--memory", "99999999T"}), {"--memory"}));
  EXPECT_TRUE(Refused(Ladder({"create", "b", "--dense=no"}), {"--dense takes no value"}));
  EXPECT_TRUE(Refused(Ladder({"create", "b", "--op", "add", "--op", "set"}), {"--op"}));
  EXPECT_TRUE(Refused(Ladder({"create", "b", "--score", "x:hihg"}), {":hihg"}));
  EXPECT_TRUE(Refused(Ladder({"create", "b", "--score", "x:decimal19"}), {"1 to 18"}));
  EXPECT_TRUE(Refused(Ladder({"create", "b", "--score", "x:time"}), {":low", ":high"}));
}

TEST_F(Commands, CommonOptionsMayComeFirst) {
  Fill();
  EXPECT_EQ(RunWords({"--format", "csv", "--memory=1.5GiB", "top", store(), "b", "1"}).out,
            "rank,position,member,points\n1,1,ana,90\n");
}

TEST_F(Commands, EachHasHelpWithAnExample) {
  const std::string overview = RunWords({"--help"}).out;
  for (const Request& command : AllCommands()) {
    if (command.name.find(' ') != std::string::npos) continue;
    EXPECT_NE(overview.find(command.summary), std::string::npos) << command.name;
    const Reply reply = RunWords({command.name, "--help"});
    EXPECT_EQ(reply.exit, 0);
    EXPECT_NE(reply.out.find("\n  ladder " + command.name + ' '), std::string::npos) << reply.out;
    EXPECT_EQ(RunWords({"help", command.name}).out, reply.out);
  }
  EXPECT_EQ(RunWords({"--version"}).out, "ladder " + std::string(Version()) + '\n');
}

TEST_F(Commands, AGroupHoldsCommands) {
  const auto echo = [](const Arguments& arguments, service::Context&) {
    return service::Reply{service::Record({}),
                          arguments.Text("STORE") + ' ' + arguments.Text("WORD"), Exit::kNo};
  };
  const service::Role role = service::Role::kReader;
  const std::vector<Request> commands = {
      {"say", role, Access::kRead, "A group", {}},
      {"say it", role, Access::kRead, "Echo", {}, {{"WORD", {}, "Any"}}, echo}};
  std::stringstream io;
  std::ostringstream err;
  EXPECT_EQ(RunCommand(commands, {"say", "it", "s", "-w"}, {io, io, err}), Exit::kNo);
  EXPECT_EQ(RunCommand(commands, {"say"}, {io, io, err}), Exit::kFailed);
  EXPECT_EQ(io.str(), "s -w\n");
  EXPECT_EQ(err.str(), "ladder: name one of the commands it. See `ladder say --help`.\n");
}

TEST_F(Commands, RunOnAStoreThatIsOpenAndLeaveItOpen) {
  const Store open = *Store::Open(store());
  std::istringstream in("name,points\nana,5\n");
  std::ostringstream out;
  const Environment environment = {.in = in, .out = out, .err = out, .open_store = open};
  for (const Words& words :
       {Words{"import", "unused", "b", "-", "--member", "name", "--score", "points"},
        Words{"submit", "unused", "b", "bo", "7"}, Words{"top", "unused", "b"}}) {
    EXPECT_EQ(RunCommand(AllCommands(), words, environment), Exit::kDone) << out.str();
  }
  EXPECT_EQ(*open.OpenBoard("b")->Rank("ana"), 2U);
}

TEST_F(Commands, ProgressShowsOnlyOnATerminalAndIsWiped) {
  const Reply piped = Import("name,points\nana,5\n");
  EXPECT_EQ(piped.err, "");
  std::stringstream io;
  std::ostringstream err;
  const Words words = {"import", store(), "b", folder() / "input.csv", "--member", "name"};
  EXPECT_EQ(RunCommand(AllCommands(), words, {io, io, err, false, /*err_is_terminal=*/true}),
            Exit::kDone);
  EXPECT_TRUE(err.str().starts_with("\rchecking the file 100%")) << err.str();
  EXPECT_TRUE(err.str().ends_with("   \r"));
  EXPECT_EQ(io.str(), "Imported 1 row. \"b\" has 1 member.\n");
}

}  // namespace
}  // namespace ladder::cli
