// Files as people save them, and the board that each must give.
#include "cli/fixture.h"

namespace ladder::cli {
namespace {

class Imports : public CommandTest {
 protected:
  // The type and scores that the values get as one column of a file, for members a, b, c...
  std::string Column(const Words& values, char separator = ';', const Words& flags = {}) const {
    std::string file = std::string("name") + separator + "x\n";
    char member = 'a';
    for (const std::string& value : values) {
      file += std::string{member++, separator, '"'} + value + "\"\n";
    }
    return Imported(file,
                    Words{"--member", "name"} + (flags.empty() ? Words{"--score", "x"} : flags));
  }
};

TEST_F(Imports, EveryFormGivesTheSameBoard) {
  for (const char* file : {
           "name,points\nAna Lee,1200.5\nbo,-7\n",
           "name;points\rAna Lee;1.200,5\rbo;-7",
           "\xef\xbb\xbfname\tpoints\r\nAna Lee\t1 200,5\r\nbo\t−7\n\n\n",
           "\xef\xbb\xbf\"name\",\"points\"\n\"Ana Lee\",\"1,200.5\"\n\"bo\",\" -7 \"\n",
           " POINTS\u00a0, extra , Name \n1.2005E+03, \"a,\nb\", Ana Lee\u00a0\n-7.0, \xff, bo \n",
           "Top \"ten\" of May, by points\n\nname,points,\n,,\nAna Lee,1200.5,\n  \nbo,-7,,,\n,,\n",
           "\"Best\" 2\nsep=;\nday;1\nname;note;points\nAna Lee;a,b,c;1'200.5\nbo;;-7\n",
           "name\tnote\tpoints\tmore\nAna Lee\t\t1200.5\nbo\t5\" disk\t-7\t\n",
       }) {
    EXPECT_EQ(Imported(file), "points:high:decimal1 Ana Lee=1200.5 bo=-7.0") << file;
  }
}

TEST_F(Imports, OutsideNamesStayAsTheyAre) {
  EXPECT_EQ(
      Imported("name,points\nCORP\\nina,9\n't Hooft,8\nAl \"Ace\" Lee,7\n\" a,\"\"b\"\"\n\",6\n"
               "007,5\n=x,4\n\\N,3\n\\o/\\\\,2\nTotal,1\n"),
      "points:high:int CORP\\nina=9 't Hooft=8 Al \"Ace\" Lee=7  a,\"b\"\n=6 007=5 =x=4 "
      "\\N=3 \\o/\\\\=2 Total=1");
  const Reply reply = Import("name,points\nJose\u0301,1\n");
  EXPECT_EQ(reply.exit, 0);
  EXPECT_TRUE(reply.err.starts_with("ladder: line 2: the member has a no-break space or a sep"));
}

TEST_F(Imports, SpacesCountOnlyInsideQuotes) {
  EXPECT_EQ(Imported("x,name,points\n\"\",\u3000李 ,2\n,\" 雷\u3000\",1\n"),
            "points:high:int 李=2  雷\u3000=1");
}

TEST_F(Imports, ColumnsByNumber) {
  const Words numbers = {"--member", "1", "--score", "2"};
  EXPECT_EQ(Imported("1,2\n7,3\n", numbers), "score:high:int 7=3 1=2");
  EXPECT_EQ(Imported("ana;12,5\nbo;3,5\n", numbers), "score:high:decimal1 ana=12.5 bo=3.5");
  EXPECT_EQ(Imported("a;b,12\nc;d,3\n", numbers), "score:high:int a;b=12 c;d=3");
  EXPECT_EQ(Imported("Results\nana,1\n", numbers), "score:high:int ana=1");
  EXPECT_EQ(Imported("Results,\nname,kills\nana,1\n", numbers), "kills:high:int ana=1");
  EXPECT_EQ(Imported("name,2024\nana,1\n", numbers + Words{"--header-line", "1"}),
            "2024:high:int ana=1");
  EXPECT_EQ(Imported("name,2024,1\nana,5,6\n", {"--member", "name", "--score", "1"}),
            "1:high:int ana=6");
  EXPECT_EQ(Imported("ana|1|2\n", numbers + Words{"--score", "3:low", "--separator", "|"}),
            "score:high:int score2:low:int ana=1,2");
}

TEST_F(Imports, TheTypeFollowsEveryValueExactly) {
  EXPECT_EQ(Column({"12.0", "1e3"}), "x:high:int b=1000 a=12");
  EXPECT_EQ(Column({"1", "12.50", "1e-1"}), "x:high:decimal2 b=12.50 a=1.00 c=0.10");
  EXPECT_EQ(Column({"9223372036854775807", "-9223372036854775808"}),
            "x:high:int a=9223372036854775807 b=-9223372036854775808");
  EXPECT_EQ(Column({"922337203685477580.7000", "1"}),
            "x:high:decimal1 a=922337203685477580.7 b=1.0");
  EXPECT_EQ(Column({"922337203685477581", "0.5"}).find("ladder: line 2"), 0U);
  EXPECT_EQ(Column({"0.30000000000000004", "1234.5"}),
            "x:high:float b=1234.5 a=0.30000000000000004");
  EXPECT_EQ(Column({"1e300", "-Infinity", "3"}), "x:high:float a=1e+300 c=3 b=-inf");
  EXPECT_EQ(Column({"0.1234567890123456789012"}, ';', {"--score", "x:float"}),
            "x:high:float a=0.12345678901234568");
  EXPECT_EQ(
      Column({"9007199254740993", "99999999999999999999"}, ';', {"--score", "x", "--skip-bad"}),
      "x:high:int a=9007199254740993");
}

TEST_F(Imports, TheLastRowOfALongFileCounts) {
  std::string file = "name;points\r\n";
  for (int i = 0; i < 20'000; ++i) file += "ana;1.000\r\n";
  EXPECT_EQ(Imported(file + "bo;0,25", {"--member", "name", "--score", "points", "--op", "add"}),
            "points:high:decimal2 ana=20000000.00 bo=0.25");
}

TEST_F(Imports, Times) {
  const Words low = {"--score", "x:low"};
  EXPECT_EQ(Column({"1:27.452", "59.123", "1:02:03"}, ';', low),
            "x:low:time b=59.123 a=1:27.452 c=1:02:03.000");
  EXPECT_EQ(Column({"1:27,452", "59,123"}, ';', low), "x:low:time b=59.123 a=1:27.452");
  EXPECT_EQ(Column({"59.123"}, '\t', {"--score", "x:low:time"}), "x:low:time a=59.123");
}

TEST_F(Imports, TheColumnSettlesItsDecimalMark) {
  EXPECT_EQ(Column({"1.234", "2.5"}), "x:high:decimal3 b=2.500 a=1.234");
  EXPECT_EQ(Column({"1.234", "2,5"}), "x:high:decimal1 a=1234.0 b=2.5");
  EXPECT_EQ(Column({"1,234", "0,123"}), "x:high:decimal3 a=1.234 b=0.123");
  EXPECT_EQ(Column({"1,234", "1,000,000"}), "x:high:int b=1000000 a=1234");
  EXPECT_EQ(Column({"1.234", "1.000.000"}), "x:high:int b=1000000 a=1234");
  EXPECT_EQ(Column({"1 234", "5'000"}), "x:high:int b=5000 a=1234");
  EXPECT_EQ(Column({"1.234"}, ','), "x:high:decimal3 a=1.234");
  EXPECT_EQ(Column({"12,500", "950"}, ','), "x:high:int a=12500 b=950");
  EXPECT_EQ(Column({"12,500"}, ',', {"--score", "x:int"}), "x:high:int a=12500");
  EXPECT_EQ(Column({"1,234"}, ';', {"--score", "x", "--decimal-point"}), "x:high:int a=1234");
  EXPECT_EQ(Column({"1,234"}, ';', {"--score", "x", "--decimal-comma"}), "x:high:decimal3 a=1.234");
  EXPECT_EQ(Imported("n;x;y\na;1.234;0,5\n", {"--member", "n", "--score", "x", "--score", "y"}),
            "x:high:int y:high:decimal1 a=1234,0.5");
}

TEST_F(Imports, WhereSelectsRowsAndTheWholeFileGivesTheType) {
  const std::string file =
      "year,kind,name,points\n1,a=b,ana,5\n1,c,ana,0.5\n2,a=b,ana,1:30\n3,c,,\n";
  EXPECT_EQ(Imported(file, {"--member", "name", "--score", "points", "--where", "YEAR=1", "--where",
                            "kind=a=b"}),
            "points:high:decimal1 ana=5.0");
}

TEST_F(Imports, AnOperatorCombinesRowsInFileOrder) {
  const std::string file = "name,points\nana,5\nbo,7\nana,9\nana,7\n";
  const Words flags = {"--member", "name", "--score", "points", "--op"};
  EXPECT_EQ(Imported(file, flags + Words{"set"}), "points:high:int bo=7 ana=7");
  EXPECT_EQ(Imported(file, flags + Words{"best"}), "points:high:int ana=9 bo=7");
  EXPECT_EQ(Imported(file, flags + Words{"add"}), "points:high:int ana=21 bo=7");
}

TEST_F(Imports, AnExistingBoardKeepsItsOptions) {
  Ok({"create", "b", "--score", "kg:low:decimal2", "--op", "add", "--ties", "id", "--dense"});
  Ok({"submit", "b", "ana", "1.25"});
  EXPECT_EQ(Import("name,points\nbo,3\nana,2\n").out, "Imported 2 rows. \"b\" has 2 members.\n");
  EXPECT_EQ(Scores(), "bo=3.00 ana=3.25");
  EXPECT_EQ(Import("name,KG\nana,3\n", {"--member", "name", "--op", "set"}).exit, 0);
  EXPECT_EQ(Scores(), "ana=3.00 bo=3.00");
}

TEST_F(Imports, OtherEncodingsAndStandardInput) {
  const Words flags = {"--member", "name", "--score", "points", "--encoding"};
  EXPECT_EQ(Imported("name,points\nJos\xe9,1\n", flags + Words{"windows-1252"}),
            "points:high:int José=1");
  // Some read is bound to end inside one of these two-byte characters.
  std::string file = "name,points\n";
  for (int i = 0; i < 100'000; ++i) file += "\xc0\xee\xc0\xd7,1\n";
  Ok(Words{"import", "gbk", "-", "--op", "add"} + flags + Words{"GBK"}, file);
  EXPECT_EQ(Scores("gbk"), "李雷=100000");

  std::string wide = "\xff\xfe";
  for (const char byte : std::string("name\tpoints\r\nana\t2\r\n")) wide += {byte, '\0'};
  EXPECT_TRUE(Refused(Import(wide), {"not UTF-8", "--encoding UTF-16"}));
  EXPECT_EQ(Imported(wide, flags + Words{"UTF-16"}), "points:high:int ana=2");
  EXPECT_EQ(Imported(wide, flags + Words{"UTF-16LE"}), "points:high:int ana=2");
}

TEST_F(Imports, AHeaderAloneGivesAnEmptyBoard) {
  EXPECT_EQ(Imported("name,points\n"), "points:high:int ");
}

}  // namespace
}  // namespace ladder::cli
