#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>

#include "ladder/score.h"

namespace ladder {
namespace {

constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
constexpr int64_t kSmallest = std::numeric_limits<int64_t>::min();

Column OfType(ColumnType type) { return {.type = type}; }
Column Decimal(int places) { return {.type = ColumnType::kDecimal, .decimals = places}; }

// The raw units, or the error.
std::string Raw(const Column& column, std::string_view text) {
  const Result<Value> value = ParseValue(column, text);
  return value.ok() ? std::to_string(value->AsInt()) : value.status().message();
}

TEST(ScoreText, ReadsIntegersExactly) {
  EXPECT_EQ(Raw({}, "+0012"), "12");
  EXPECT_EQ(Raw({}, "12.000"), "12");
  EXPECT_EQ(Raw({}, "1.5e3"), "1500");
  EXPECT_EQ(Raw({}, "1200E-2"), "12");
  EXPECT_EQ(Raw({}, "0e99999999999999999999999"), "0");
  EXPECT_EQ(Raw({}, "9007199254740993"), "9007199254740993");
  EXPECT_EQ(Raw({}, "-9223372036854775808"), std::to_string(kSmallest));
  EXPECT_EQ(Raw(Decimal(2), "12.5"), "1250");
  EXPECT_EQ(Raw(Decimal(2), "-.07"), "-7");
  EXPECT_EQ(Raw(Decimal(18), "9.223372036854775807"), std::to_string(kLargest));
}

TEST(ScoreText, RefusesWhatItWouldRoundOrWrap) {
  EXPECT_EQ(Raw({}, "12.7"), "\"12.7\" is not a whole number");
  EXPECT_EQ(Raw(Decimal(1), "0.25"), "\"0.25\" has more decimal places than the column's 1");
  for (const std::string text : {"9223372036854775808", "-9223372036854775809", "1e19",
                                 "18446744073709551617", "1e99999999999999999999999"}) {
    EXPECT_EQ(Raw({}, text), '"' + text + "\" is out of the column's range");
  }
  const Column real = OfType(ColumnType::kDouble);
  EXPECT_EQ(Raw(real, "1e999"), "\"1e999\" is out of the column's range");
  EXPECT_EQ(Raw(real, "1e-999"), "\"1e-999\" is out of the column's range");
  EXPECT_EQ(Raw(real, "9007199254740993"),
            "\"9007199254740993\" would be rounded in a float column");
}

TEST(ScoreText, RefusesWhatIsNoNumber) {
  for (const std::string text : {"", "-", ".", "1e", "--1", "+-1", " 1", "1,5", "0x10", "nan"}) {
    EXPECT_EQ(Raw({}, text), '"' + text + "\" is not a number");
    EXPECT_EQ(Raw(OfType(ColumnType::kDouble), text), '"' + text + "\" is not a number");
  }
  EXPECT_EQ(Raw({}, "\x1b[2J"), "\"\\x1b[2J\" is not a number");
}

TEST(ScoreText, ReadsTimes) {
  const Column time = OfType(ColumnType::kTime);
  EXPECT_EQ(Raw(time, "1:27.452"), "87452");
  EXPECT_EQ(Raw(time, "1:34:50.616"), "5690616");
  EXPECT_EQ(Raw(time, "90:00"), "5400000");
  EXPECT_EQ(Raw(time, "87.4"), "87400");
  EXPECT_EQ(Raw(time, "-0:01.5000"), "-1500");
  EXPECT_EQ(Raw(time, "1.0001"), "\"1.0001\" is finer than a millisecond");
  for (const std::string text :
       {"1:60", "1:60:00", "1:2:3:4", ":5", "1:", "1.5:00", "1:.5", "1e3"}) {
    EXPECT_EQ(Raw(time, text), '"' + text + "\" is not a time such as 1:27.452");
  }
}

TEST(ScoreText, FormatsEachType) {
  EXPECT_EQ(FormatValue(Decimal(2), 1250), "12.50");
  EXPECT_EQ(FormatValue(Decimal(3), -7), "-0.007");
  const Column time = OfType(ColumnType::kTime);
  EXPECT_EQ(FormatValue(time, 9580), "9.580");
  EXPECT_EQ(FormatValue(time, -61'002), "-1:01.002");
  EXPECT_EQ(FormatValue(time, 3'723'000), "1:02:03.000");
  const Column real = OfType(ColumnType::kDouble);
  EXPECT_EQ(FormatValue(real, 0.1), "0.1");
  EXPECT_EQ(FormatValue(real, -0.0), "0");
  EXPECT_EQ(FormatValue(real, 1e300), "1e+300");
  EXPECT_EQ(FormatValue(real, -HUGE_VAL), "-inf");
}

TEST(ScoreText, ReadsBackWhatItWrites) {
  std::vector<int64_t> patterns = {0, 1, -1, kLargest, kSmallest, std::bit_cast<int64_t>(0x1p63)};
  std::mt19937_64 random(1);
  for (int i = 0; i < 5000; ++i) patterns.push_back(static_cast<int64_t>(random()) >> (i % 64));
  for (const int64_t bits : patterns) {
    for (const Column& column : {Column{}, Decimal(1), Decimal(18), OfType(ColumnType::kTime)}) {
      ASSERT_EQ(Raw(column, FormatValue(column, bits)), std::to_string(bits));
    }
    const Column real = OfType(ColumnType::kDouble);
    for (const double number : {std::bit_cast<double>(bits), static_cast<double>(bits)}) {
      if (std::isnan(number)) continue;
      ASSERT_EQ(ParseValue(real, FormatValue(real, number))->AsDouble(), number);
    }
  }
}

}  // namespace
}  // namespace ladder
