// Files that import must refuse, with the cause named and nothing changed.
#include <sstream>

#include "cli/fixture.h"
#include "cli/run.h"

namespace ladder::cli {
namespace {

using ImportErrors = CommandTest;

Words With(const Words& more) { return Words{"--member", "name", "--score", "points"} + more; }

TEST_F(ImportErrors, ABadRowIsNamedByLineColumnAndValue) {
  const std::string start = "Title\r\n\r\nname,points\r\n\"two\r\nlines\",1\rbo,2\n";
  const std::vector<std::pair<std::string, Words>> cases = {
      {"cy,n/a", {"\"points\"", "\"n/a\" is not a number"}},
      {"cy,NaN", {"\"points\"", "\"NaN\""}},
      {"cy,\x1b[2J", {"\"\\x1b[2J\""}},
      {"cy,", {"\"points\"", "empty"}},
      {"cy", {"\"points\"", "ends early, after \"cy\""}},
      {",3", {"\"name\"", "empty"}},
      {"cy,1,234", {"column 3", "\"234\""}},
      {"\"Ace\" Lee,3\n\"dee\",4", {"column 1", "closing quote"}},
      {"Jos\xe9,3", {"\"Jos\\xe9\"", "--encoding"}},
      {"cy,1e999", {"\"1e999\"", "range"}},
      {"cy,0.1234567890123456789012", {"0.1234567890123456789012"}},
      {std::string(2000, 'c') + ",3", {"\"name\"", "1024"}},
      {"bo,4", {"\"bo\"", "line 6", "--op"}},
      {"TOTAL,3", {"\"TOTAL\"", "totals row"}},
  };
  for (const auto& [row, parts] : cases) {
    EXPECT_TRUE(Refused(Import(start + row + '\n'), parts + Words{"line 7,", "--skip-bad"}));
    EXPECT_FALSE(std::filesystem::exists(store()));
  }
}

TEST_F(ImportErrors, LineNumbersHoldAcrossReads) {
  std::string file = "name,points\r\n";
  for (int i = 0; i < 70'000; ++i) file += "ana,1\r\n";
  EXPECT_TRUE(Refused(Import(file + "bo,x", With({"--op", "add"})), {"line 70002,"}));
}

TEST_F(ImportErrors, SkipBadGoesOnAndCounts) {
  const Reply reply =
      Import("name,points\nana,1\nbo,x\n\"c\"y,2\nana,5\ndee,2.5\ned,\"3,5\"\nfay,0.5\n",
             With({"--skip-bad", "--format", "json"}));
  EXPECT_EQ(reply.exit, 0);
  EXPECT_EQ(reply.out, "{\"board\":\"b\",\"rows\":3,\"skipped\":4,\"members\":3}\n");
  EXPECT_TRUE(reply.err.starts_with("ladder: skipped line 3, column \"points\": \"x\""));
  EXPECT_TRUE(reply.err.ends_with("ladder: skipped 4 bad rows\n"));
  EXPECT_EQ(Scores(), "dee=2.5 ana=1.0 fay=0.5");
}

TEST_F(ImportErrors, AnOpenQuoteCannotBeSkipped) {
  const std::string start = "name,points\nana,1\n\"bo,2\ncy,3\n";
  EXPECT_TRUE(Refused(Import(start, With({"--skip-bad"})), {"line 3", "never closed"}));
  EXPECT_TRUE(Refused(Import(start + "\"dee\",4\n", With({"--skip-bad"})), {"line 3", "line 5"}));
  EXPECT_TRUE(Refused(Import(start + std::string(2 << 20, 'x')), {"line 3", "1 MiB", "quote"}));
  EXPECT_TRUE(Refused(Import("\"name,points\nana,1\n"), {"line 1", "never closed"}));
}

TEST_F(ImportErrors, AnAmbiguousNumberNamesTheFlags) {
  for (const char* file :
       {"name;points\nbo;7\nana;1.234\n", "name\tpoints\nbo\t7\nana\t1,234\n",
        "name,points\n\nana,\"1,234\"\n", "name;points\nbo;1.5\nana;1.234\ncy;2,5\n"}) {
    EXPECT_TRUE(Refused(Import(file, With({"--skip-bad"})),
                        {"line 3", "ambiguous", "--decimal-point", "--decimal-comma"}));
  }
  EXPECT_TRUE(Refused(Import("name;points;lap\nana;1.200;1:27.452\n",
                             {"--member", "name", "--score", "points", "--score", "lap:low"}),
                      {"line 2", "ambiguous"}));
  EXPECT_TRUE(
      Refused(Import("name;points\na;1.5\nb;2,5\n"), {"line 3", "\"2,5\"", "decimal point"}));
}

TEST_F(ImportErrors, NothingIsRounded) {
  EXPECT_TRUE(Refused(Import("name,x\na,1.234\n", {"--member", "name", "--score", "x:int"}),
                      {"line 2", "\"1.234\" is not a whole number"}));
  EXPECT_TRUE(
      Refused(Import("name,points\na,1e300\nb,0.123456789012345678\n"), {"line 3", ":float"}));
  EXPECT_TRUE(Refused(Import("name,points\na,9223372036854775807\na,1\n", With({"--op", "add"})),
                      {"line 3", "\"a\"", "overflow"}));
}

TEST_F(ImportErrors, TheFileAsAWhole) {
  EXPECT_TRUE(Refused(Import(""), {"empty"}));
  EXPECT_TRUE(Refused(Import("Title\nname;kills\nana;1\n"),
                      {"no column \"points\"", "line 2 has \"name\", \"kills\""}));
  EXPECT_TRUE(Refused(Import("name,points,points\nana,1,2\n"), {"columns 2 and 3"}));
  EXPECT_TRUE(Refused(Import("name,points\nana,1:30\n"), {"times", ":low"}));
  EXPECT_TRUE(Refused(Import("name,points\nana,1\n", {"--member", "name"}), {"--score"}));
  EXPECT_TRUE(Refused(Import("name,points\nana,1\n", With({"--where", "name=bo"})), {"name=bo"}));
  EXPECT_TRUE(Refused(Import("name,points\n", With({"--where", "name"})), {"COLUMN=VALUE"}));
  EXPECT_TRUE(Refused(Import("name,points\n", With({"--encoding", "klingon"})), {"klingon"}));
  EXPECT_TRUE(Refused(Import("name,points\n\xff", With({"--encoding", "ASCII"})), {"line 2"}));
  EXPECT_TRUE(Refused(Import("ana,1\n", {"--member", "1", "--score", "3"}), {"2 fields"}));
  EXPECT_TRUE(
      Refused(Import("ana,n/a\nbo,1\n", {"--member", "1", "--score", "2"}), {"line 1, column 2"}));
  EXPECT_TRUE(
      Refused(Ladder(Words{"import", "b", folder() / "none"} + With({})), {"No such file"}));
  EXPECT_TRUE(Refused(Ladder(Words{"import", "b", folder()} + With({})), {"is a folder"}));
  EXPECT_FALSE(std::filesystem::exists(store()));
}

TEST_F(ImportErrors, AConflictWithTheBoardIsNamed) {
  Ok({"create", "b", "--score", "x", "--score", "y:low"});
  const auto import = [&](const Words& flags) {
    return Import("n,x,y\na,1,2\n", Words{"--member", "n"} + flags);
  };
  EXPECT_TRUE(Refused(import({"--ties", "last"}), {"ties first", "--ties last"}));
  EXPECT_TRUE(Refused(import({"--dense"}), {"--dense"}));
  EXPECT_TRUE(Refused(import({"--score", "x"}), {"2 score columns"}));
  EXPECT_TRUE(Refused(import({"--score", "x:low", "--score", "y"}), {"x:high:int", ":low"}));
  EXPECT_TRUE(Refused(import({"--score", "x", "--score", "y:float"}), {"y:low:int", ":float"}));
  EXPECT_TRUE(Refused(import({"--score", "y", "--score", "x"}), {"order"}));
  EXPECT_EQ(Scores(), "");
}

TEST_F(ImportErrors, AFailureLeavesTheStoreAsItWas) {
  ASSERT_EQ(Import("name,points\nana,1\n").exit, 0);
  const std::string boards = Ok({"boards"});
  const std::string bad = "name,points\nana,2\nbo,3\nbo,4\n";
  EXPECT_TRUE(Refused(Import(bad), {"line 4"}));
  EXPECT_TRUE(Refused(Ladder(Words{"import", "new", "-"} + With({}), bad), {"line 4"}));
  EXPECT_EQ(Scores(), "ana=1");
  EXPECT_EQ(Ok({"boards"}), boards);
}

TEST_F(ImportErrors, AFailureRemovesOnlyWhatItMade) {
  const Words rest = Words{"b", "-"} + With({});
  const std::string bad = "name,points\nana,x\n";
  EXPECT_TRUE(Refused(RunWords(Words{"import", folder() / "a/b/c/"} + rest, bad), {"line 2"}));
  EXPECT_TRUE(Refused(RunWords(Words{"import", folder()} + rest, bad), {"line 2"}));
  EXPECT_TRUE(std::filesystem::is_empty(folder()));

  const std::string kept = WriteFile("notes.txt", "mine");
  EXPECT_EQ(RunWords(Words{"import", folder()} + rest, bad).exit, 2);
  EXPECT_TRUE(std::filesystem::exists(kept));

  Ok({"create", "b"});
  Ok({"drop", "b"});
  EXPECT_TRUE(Refused(Import(bad), {"line 2"}));
  EXPECT_EQ(Ok({"boards", "--format", "json"}), "");
}

TEST_F(ImportErrors, AnInterruptUndoesTheImport) {
  const std::string file = WriteFile("input.csv", "name,points\nana,1\n");
  std::stringstream io;
  bool deferred = false;
  const Environment environment = {.in = io,
                                   .out = io,
                                   .err = io,
                                   .defer_interrupts = [&] { deferred = true; },
                                   .interrupted = [&] { return deferred; }};
  EXPECT_EQ(RunCommand(AllCommands(), Words{"import", store(), "b", file} + With({}), environment),
            Exit::kFailed);
  EXPECT_EQ(io.str(), "ladder: interrupted\n");
  EXPECT_FALSE(std::filesystem::exists(store()));
}

}  // namespace
}  // namespace ladder::cli
