// Importing results as people write them: gaps, units, fractions, JSON, and columns beside scores.
#include <gmock/gmock.h>

#include <filesystem>

#include "cli/fixture.h"

namespace ladder::cli {
namespace {

using testing::HasSubstr;

class ImportForms : public CommandTest {
 protected:
  // Of members a, b, c and so on, whose cells these are.
  std::string ImportedCells(const Words& cells, const std::string& spec = "x",
                            const Words& flags = {}) const {
    std::string text = "name,x\n";
    char member = 'a';
    for (const std::string& cell : cells) {
      text += {member++, ',', '"'};
      for (const char byte : cell) text.append(byte == '"' ? 2 : 1, byte);
      text += "\"\n";
    }
    return Imported(text, Words{"--member", "name", "--score", spec} + flags);
  }
  std::string JsonOf(const std::string& board) const {
    return Ok({"export", board, "--format", "json"});
  }
};

TEST_F(ImportForms, GapsCountFromTheWinner) {
  const std::string race = "a=1:30:00.500 b=1:30:05.700 c=1:31:02.500";
  for (const Words& cells : {Words{"1:30:00.5", "+5.2", "+1:02.0"},
                             {"1h 30m 00,5s", "+ 5,2s", "+ 1' 02''"},
                             {"1:30:00.500", "\uff0b0:05.200", "+00h 01' 02\""}}) {
    EXPECT_THAT(ImportedCells(cells, "x:low"), HasSubstr(race));
    EXPECT_THAT(ImportedCells(cells, "x:low:time"), HasSubstr(race));
  }
  EXPECT_THAT(ImportedCells({"9.81", "+0.08", "+0.10"}, "x:low"),
              HasSubstr("a=9.81 b=9.89 c=9.91"));
  EXPECT_THAT(ImportedCells({"1:30:00.5", "+5.2", "+1 lap"}, "x:low"),
              HasSubstr("\"+1 lap\" is not a time"));
  EXPECT_THAT(
      ImportedCells({"1:30:00.5", "+5.2", "+1:02.0", "+2 LAPS", "DNF"}, "x:low", {"--skip-bad"}),
      testing::EndsWith(race));
}

TEST_F(ImportForms, GapsThatAreNotSureNameTheFlag) {
  for (const Words& cells : {Words{"1:00.0", "+5", "+2"},
                             {"+5", "1:00.0", "+7"},
                             {"1:00.0", "+5", "2:00.0", "+7"},
                             {"1:00.0", "+5", "-2"},
                             {"280", "+1", "+3"}}) {
    EXPECT_THAT(ImportedCells(cells, "x:low"), HasSubstr("Add --gaps leader")) << cells[2];
  }
  const auto with = [&](const Words& cells, const std::string& base) {
    return ImportedCells(cells, "x:low", {"--gaps", base});
  };
  EXPECT_THAT(with({"280", "+3", "+1"}, "leader"), HasSubstr("a=280 c=281 b=283"));
  EXPECT_THAT(with({"+3", "280", "+1"}, "leader"), HasSubstr("b=280 c=281 a=283"));
  EXPECT_THAT(with({"280", "+3", "+1"}, "previous"), HasSubstr("a=280 b=283 c=284"));
  EXPECT_THAT(with({"280", "+3", "+1"}, "none"), HasSubstr("c=1 b=3 a=280"));
  EXPECT_THAT(with({"9223372036854775807", "+1"}, "leader"), HasSubstr("too large a gap"));
}

TEST_F(ImportForms, GapsFollowTheRowsThatAreChosen) {
  const auto where = [&](const std::string& rows, const std::string& filter) {
    return Imported("name,x,race,team\na,1:00.0,1,red\nb,+1,1,blue\nc,+2,1,blue\n" + rows,
                    {"--member", "name", "--score", "x:low:time", "--where", filter});
  };
  EXPECT_THAT(where("b,2:00.0,2,blue\na,+3,2,red\n", "race=2"), HasSubstr("b=2:00.000 a=2:03.000"));
  EXPECT_THAT(Imported("name,x,team\na,1:00,red\nb,+5,blue\nc,2:00,blue\n",
                       {"--member", "name", "--score", "x:low", "--where", "team=blue", "--gaps",
                        "leader"}),
              HasSubstr("b=1:05.000 c=2:00.000"));
  EXPECT_THAT(where("", "team=blue"), HasSubstr("b=1:01.000 c=1:02.000"));
}

TEST_F(ImportForms, NoGapCountsFromWhatCannotBeRead) {
  const auto skipping = [&](const Words& cells) {
    return ImportedCells(cells, "x:low", {"--skip-bad"});
  };
  EXPECT_THAT(skipping({"1:00.0", "+1:02.0s", "00:00:00"}),
              testing::EndsWith("a=1:00.000 b=2:02.000"));
  EXPECT_THAT(skipping({"1:00.0", "+5", "0:50*", "+7"}),
              testing::EndsWith("a=1:00.000 b=1:05.000"));
  EXPECT_THAT(skipping({"1:00.0 (WR)", "+5", "+1:02"}), HasSubstr("every row is bad"));
  EXPECT_THAT(skipping({"2.5", "+1.2", "+3.4"}), HasSubstr("Add --gaps leader"));
}

TEST_F(ImportForms, WhatCouldBeMisreadIsNot) {
  EXPECT_THAT(ImportedCells({"1.500 €", "900 €"}), HasSubstr("is ambiguous"));
  EXPECT_THAT(ImportedCells({"$5", "1:05"}, "x:low"), HasSubstr("another unit"));
  EXPECT_THAT(ImportedCells({"50%", ".615"}), HasSubstr("another unit"));
  EXPECT_THAT(ImportedCells({"6'2\""}), HasSubstr("is not a number"));
  EXPECT_THAT(ImportedCells({"58m", "1H30", "1h02:03", "1 hour 2 minutes", "1m23s45ms"}, "x:low"),
              HasSubstr("e=1:23.045 a=58:00.000 d=1:02:00.000 c=1:02:03.000 b=1:30:00.000"));
  EXPECT_THAT(Imported("[[A]] a,1\n", {"--member", "1", "--score", "2"}), HasSubstr("[[A]] a=1"));
  Ok({"create", "sprint", "--score", "t:low:time"});
  for (const char* time : {"5", "7"}) Ok({"submit", "sprint", time, time});
  Ok({"import", "copy", "-"}, JsonOf("sprint"));
  EXPECT_EQ(JsonOf("copy"), JsonOf("sprint"));
}

TEST_F(ImportForms, GolfIsPlainNumbers) {
  EXPECT_THAT(ImportedCells({"+3", "-2", "E", "1", "even"}, "x:low"),
              HasSubstr("b=-2 c=0 e=0 d=1 a=3"));
  EXPECT_THAT(ImportedCells({"0", "+1", "E"}, "x:low"), HasSubstr("a=0 c=0 b=1"));
  for (const char* other : {"3", "+1.5", "+1:02"})
    EXPECT_THAT(ImportedCells({other, "E"}, "x:low"), HasSubstr("only among signed whole numbers"));
}

TEST_F(ImportForms, EachFormGivesItsValue) {
  const std::vector<std::pair<std::string, std::string>> forms = {
      {"61.5%", "61.5"},
      {"61,5\u00a0%", "61.5"},
      {"$1,500,000 ", "1500000"},
      {"$1,500", "1500"},
      {"1.250,50 €", "1250.50"},
      {"-£5", "-5"},
      {"R$ -5,25", "-5.25"},
      {"CHF 1'250.50", "1250.50"},
      {"10½", "10.5"},
      {"½", "0.5"},
      {"-3 ¾", "-3.75"},
      {"10 1/2", "10.5"},
      {"80h 05' 09''", "80:05:09.000"},
      {"80h 05\u2032 09\u2033", "80:05:09.000"},
      {"1h 02m 03s", "1:02:03.000"},
      {"1h02min", "1:02:00.000"},
      {"1d 2h", "26:00:00.000"},
      {"1'23\"456", "1:23.456"},
      {"1'23.4", "1:23.400"},
      {"75.5 s", "1:15.500"}};
  for (const auto& [cell, value] : forms)
    EXPECT_THAT(ImportedCells({cell}, "x:low"), testing::EndsWith("a=" + value)) << cell;
  for (const char* cell :
       {"5m", "8m95", "$1.5M", "5k", "1/2", "⅓", "1.5½", "1h 75m", "3s 1h", "$", "$5%", "$1:02"})
    EXPECT_THAT(ImportedCells({cell}, "x:low"), HasSubstr("is not a number")) << cell;
}

TEST_F(ImportForms, AUnitIsDroppedOnlyIfTheColumnHasNoOther) {
  EXPECT_THAT(ImportedCells({"$5", "0", "7 $"}), HasSubstr("c=7 a=5 b=0"));
  for (const Words& cells :
       {Words{"$5", "€5"}, {"$5", "5%"}, {"US$5", "A$5"}, {"61.5%", "0.615"}}) {
    EXPECT_THAT(ImportedCells(cells, "x:float", {"--skip-bad", "--decimal-point"}),
                HasSubstr("has another unit than \"" + cells[0] + "\" on line 2"));
  }
}

TEST_F(ImportForms, RoundingIsAskedFor) {
  EXPECT_THAT(ImportedCells({"1:07.1234"}, "x:low"),
              HasSubstr("times are kept to the millisecond. --round"));
  EXPECT_THAT(ImportedCells({"1:07.1230"}, "x:low"), HasSubstr("a=1:07.123"));
  EXPECT_THAT(ImportedCells({"1:07.1234", "1:07.1235", "1:59.9996"}, "x:low", {"--round"}),
              HasSubstr("a=1:07.123 b=1:07.124 c=2:00.000"));
  EXPECT_THAT(ImportedCells({"2.5", "-0.5", ".4"}, "x:int", {"--round"}),
              HasSubstr("a=3 c=0 b=-1"));
}

TEST_F(ImportForms, SkippingEveryRowIsAnError) {
  EXPECT_TRUE(Refused(
      Import("name,points\na,x\nb,y\n", {"--member", "name", "--score", "points", "--skip-bad"}),
      {"every row is bad", "line 2", "\"x\""}));
  EXPECT_FALSE(std::filesystem::exists(store()));
}

TEST_F(ImportForms, JsonIsAnArrayOrAnObjectOnEachLine) {
  for (const char* text :
       {R"([{"name":"a","points":1.234},{"points":"2.5","Name":7,"more":{"x":[1]}}])",
        "\xef\xbb\xbf[\r\n {\r\n  \"name\": \"a\",\r\n  \"points\": 1.234\r\n },\r\n "
        "{\"name\":\"7\",\"points\":25e-1}]\r\n",
        "{\"name\":\"a\",\"points\":1.234}\n\n{\"name\":\"7\",\"points\":\"2,5\"}"}) {
    EXPECT_THAT(Imported(text), HasSubstr("7=2.500 a=1.234")) << text;
  }
  EXPECT_THAT(Imported("[TAG]a,1\n{b},2\n", {"--member", "1", "--score", "2"}),
              HasSubstr("{b}=2 [TAG]a=1"));
  const std::string good = R"({"name":"a","points":1})";
  const std::vector<std::pair<std::string, std::string>> faults = {
      {good + "\n\n{\"name\":\"b\",\"points\":null}",
       "line 3, column \"points\": the score is empty"},
      {'[' + good + ',' + good + ']',
       "object 2, column \"name\": \"a\" already appeared on object 1"},
      {good + "\n{\"name\":\"b\",", "line 2: this is not valid JSON"},
      {'[' + good + ",5]", "must have an object here"},
      {R"({"name":["a"],"points":1})", "is not one value"},
      {R"({"rows":[)" + good + "]}", R"(no field "name": the first object has "rows")"},
      {R"({"name":")" + std::string(2 << 20, 'x'), "longer than 1 MiB"}};
  for (const auto& [text, cause] : faults) EXPECT_THAT(Imported(text), HasSubstr(cause));
}

TEST_F(ImportForms, AJsonExportComesBackWhole) {
  for (const std::string ties : {"first", "last", "id-desc"}) {
    Ok({"create", ties, "--score", "lap:low:time", "--score", "fuel:high:decimal2", "--dense",
        "--ties", ties});
    for (const char* member : {"m", "\\x", "'=a", "caf\\xe9", " z\n", "\\x5cxe9"})
      Ok({"submit", ties, member, "1:02", "3.50", "--metadata", std::string("\"\\xff") + member});
    Ok({"submit", ties, "slow", "1:03", "9"});
    Ok({"submit", ties, "thirsty", "1:02", "1.25"});
    const std::string exported = JsonOf(ties);
    Ok({"import", "copy-" + ties, "-", "--ties", ties}, exported);
    Ok({"import", "named-" + ties, "-", "--member", "member", "--score", "a:low", "--score", "b",
        "--ties", ties},
       exported);
    Ok({"remove-range", ties, "--first", "1"});
    Ok({"import", ties, "-"}, exported);
    for (const char* board : {"copy-", "named-", ""})
      EXPECT_EQ(JsonOf(board + ties), exported) << board;
  }
}

TEST_F(ImportForms, FilesThatAreNoTextSayWhatTheyAre) {
  const std::vector<std::pair<std::string, std::string>> starts = {
      {"PK\x03\x04\x14", "Save As and CSV"},
      {"\xd0\xcf\x11\xe0", "Save As and CSV"},
      {"\x1f\x8b\x08", "compressed"},
      {std::string("\xff\xfe"
                   "a\0,\0"
                   "1\0",
                   8),
       "--encoding UTF-16"},
      {std::string("a\0,\0"
                   "1\0\n\0",
                   8),
       "--encoding UTF-16"}};
  const Words by_number = {"--member", "1", "--score", "2"};
  for (const auto& [start, advice] : starts) {
    EXPECT_TRUE(Refused(Import(start, by_number), {advice}));
    EXPECT_TRUE(Refused(Ladder(Words{"import", "b", "-"} + by_number, start), {advice}));
  }
}

TEST_F(ImportForms, ASeriesTakesScoresMetadataGroupsAndProfiles) {
  Sub({"season", "create", "b", "--every", "manual", "--score", "points", "--split-by", "country"});
  const Words flags = {"--member", "id",      "--metadata",  "car",     "--profile",
                       "name",     "--group", "country=nat", "--group", "guild"};
  const std::string file =
      "id,points,car,name,nat,guild\na,5,red,Ana,NZ,owls\nb,7,,,BR,\na,9,blue,Other,BR,\n";
  EXPECT_EQ(Import(file, flags).exit, 2);
  EXPECT_EQ(Ok({"groups", "b", "--format", "json"}), "");
  EXPECT_EQ(Import(file, flags + Words{"--skip-bad"}).exit, 0);
  EXPECT_EQ(Ok({"top", "b@1", "--group", "country=NZ", "--profiles", "--format", "json"}),
            R"({"rank":1,"position":1,"member":"a","score":5,"metadata":"red","profile":"Ana"})"
            "\n");
  EXPECT_EQ(Ok({"groups", "a", "--format", "csv"}), "grouping,group\ncountry,NZ\nguild,owls\n");
  EXPECT_THAT(Ok({"describe", "b", "--format", "json"}),
              HasSubstr(R"("score":"7","rank":1,"value":7})"));
}

TEST_F(ImportForms, ADryRunShowsTheTypesAndChangesNothing) {
  const Words flags = {"--member", "name",      "--score",  "lap:low", "--score",
                       "prize",    "--dry-run", "--format", "csv"};
  const std::string file = "name,lap,prize\na,1:02.5,$1.25\nb,+1,$3\n";
  EXPECT_EQ(Import(file, flags).out,
            "member,lap:low:time,prize:high:decimal2\na,1:02.500,1.25\nb,1:03.500,3.00\n");
  EXPECT_FALSE(std::filesystem::exists(store()));
  Ok({"create", "b", "--score", "lap:low:time", "--score", "prize:int"});
  EXPECT_TRUE(Refused(Import(file, flags), {"line 2", "$1.25"}));
  EXPECT_EQ(Import(file, flags + Words{"--round"}).exit, 0);
  EXPECT_EQ(Ok({"count", "b"}), "0\n");
}

}  // namespace
}  // namespace ladder::cli
