#include "cli/text.h"

#include <gtest/gtest.h>

#include <string>

#include "cli/import/numbers.h"
#include "service/json.h"

namespace ladder::cli {
namespace {

TEST(Text, EscapesOnlyWhatItMust) {
  for (const char* same :
       {"O'Neil", "李雷", R"(CORP\ana)", R"(a\\b\)", R"(\x41)", R"(C:\xbox)", "a b", "👨\u200d🎨"}) {
    EXPECT_EQ(Escape(same), same);
    EXPECT_EQ(Unescape(same), same);
  }
  EXPECT_EQ(Escape("\x1b[31m\n\x7f"), R"(\x1b[31m\x0a\x7f)");
  EXPECT_EQ(Escape("\xe2\x80\xae!\xc2\x9b"), R"(\xe2\x80\xae!\xc2\x9b)");
  EXPECT_EQ(Escape("caf\xe9"), R"(caf\xe9)");
  EXPECT_EQ(Escape(R"(caf\xe9)"), R"(caf\x5cxe9)");
  EXPECT_EQ(Escape(" a "), R"(\x20a\x20)");
  EXPECT_EQ(Escape(""), R"(\x)");
}

TEST(Text, CsvHasNoLiveFormulas) {
  EXPECT_EQ(CsvCell("=1+1"), "'=1+1");
  EXPECT_EQ(CsvCell("'@a"), "''@a");
  EXPECT_EQ(CsvCell("'t Hooft"), "'t Hooft");
  EXPECT_EQ(CsvCell("\t=1"), R"(\x09=1)");
  EXPECT_EQ(CsvCell("a;=1"), "\"a;=1\"");
  EXPECT_EQ(CsvCell("-\"a\""), R"("'-""a""")");
}

TEST(Text, JsonUsesItsOwnEscapesForControls) {
  EXPECT_EQ(service::JsonString(" 李\""), R"(" 李\"")");
  EXPECT_EQ(service::JsonString("\n\x7f\xe2\x80\xae"), R"("\n\u007f\u202e")");
  EXPECT_EQ(service::JsonString("\xff"), R"("\\xff")");
}

TEST(Text, EveryShortStringOfTroublesomeBytesComesBack) {
  const std::string alphabet("\\x5c' =\0\xc2\xa0", 10);
  std::vector<std::string> ids = {""};
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::string id = ids[i];
    const std::string cell = CsvCell(id);
    ASSERT_EQ(DecodeCell(Trim(cell)), id) << cell;
    ASSERT_TRUE(IsUtf8(cell));
    if (id.size() == 5) continue;
    for (const char byte : alphabet) ids.push_back(id + byte);
  }
}

TEST(Text, MeasuresAndFolds) {
  EXPECT_EQ(DisplayWidth("李雷a"), 5U);
  EXPECT_EQ(DisplayWidth("e\u0301"), 1U);
  EXPECT_EQ(FoldName("\u00a0GRO\u0308SSE  Zahl "), "grösse zahl");
}

std::string Plain(std::string_view cell, Mark mark) {
  std::string plain;
  return NormalizeNumber(cell, mark, plain) ? plain : "no";
}

TEST(Numbers, GroupsMustBeWellFormed) {
  EXPECT_EQ(Plain("-1,234,567.5", Mark::kPoint), "-1234567.5");
  EXPECT_EQ(Plain("12,34,567", Mark::kPoint), "1234567");
  EXPECT_EQ(Plain("1’234.5", Mark::kPoint), "1234.5");
  EXPECT_EQ(Plain("−1\u202f234,5", Mark::kComma), "-1234.5");
  EXPECT_EQ(Plain("１２．５", Mark::kPoint), "12.5");
  EXPECT_EQ(Plain("1,5E+03", Mark::kComma), "1.5e+03");
  for (const char* bad : {"12,5", "0,123", "1234,567", "1,2345", ",123", "1,234,", "1 234,567",
                          "123,45,678", "1,234e2", "10²", "1.2.3", "12 5", "(7)", "7-", "5%"}) {
    EXPECT_EQ(Plain(bad, Mark::kPoint), "no") << bad;
  }
  EXPECT_EQ(Plain("31.01.2024", Mark::kComma), "no");
}

TEST(Numbers, AFloatMustKeepEveryDigit) {
  for (const char* kept : {"0.30000000000000004", "0.10000000000000001", "5e-324",
                           "9223372036854775808", "5.684341886080802e-14", "-inf"}) {
    EXPECT_TRUE(FitsDouble(kept)) << kept;
  }
  for (const char* lost : {"9007199254740993", "0.12345678901234567890123", "1e309", "1e-400"}) {
    EXPECT_FALSE(FitsDouble(lost)) << lost;
  }
}

}  // namespace
}  // namespace ladder::cli
