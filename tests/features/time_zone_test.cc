// Zone files of every kind, with the C library's own reader as the oracle.
#include "features/seasons/time_zone.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <ctime>
#include <fstream>

#include "base/error.h"
#include "support/stores.h"
#include "support/zone_file.h"

namespace ladder::test {
namespace {

using detail::EncodeZone;
using detail::LoadZone;
using detail::ParseZoneFile;
using detail::ZoneRules;

class TimeZones : public testing::Test {
 protected:
  static constexpr int64_t kYear2200 = 7'258'118'400;
  static constexpr const char* kSystemZones = "/usr/share/zoneinfo";

  TimeZones() { setenv("TZDIR", folder_.path().c_str(), 1); }
  void TearDown() override {
    for (const char* name : {"TZDIR", "TZ"}) unsetenv(name);
    tzset();
  }

  void Install(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
  }

  // Looks on both sides of each change, and every 20 days for a change that the rules lack.
  static testing::AssertionResult AgreeWithLibc(const ZoneRules& rules, const std::string& tz) {
    setenv("TZ", tz.c_str(), 1);
    tzset();
    for (std::size_t i = 0; i < rules.size(); ++i) {
      const time_t last = (i + 1 < rules.size() ? rules[i + 1].since : kYear2200) - 1;
      for (time_t time = rules[i].since;; time = std::min(time + 20 * 86'400, last)) {
        tm local{};
        if (localtime_r(&time, &local)->tm_gmtoff != rules[i].offset) {
          return testing::AssertionFailure() << tz << " at " << time << " is at " << local.tm_gmtoff
                                             << ", not " << rules[i].offset;
        }
        if (time == last) break;
      }
    }
    return testing::AssertionSuccess();
  }

  static void ExpectAllAgreeWithLibc(const std::filesystem::path& folder) {
    setenv("TZDIR", folder.c_str(), 1);
    int zones = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      const std::string name = file.path().lexically_relative(folder);
      if (!file.is_regular_file() || name[0] < 'A' || name[0] > 'Z') continue;
      EXPECT_TRUE(AgreeWithLibc(LoadZone(name), ':' + file.path().string()));
      ++zones;
    }
    EXPECT_GT(zones, 300);
  }

  ScratchFolder folder_;
};

TEST_F(TimeZones, OfThisMachineAreReadRightly) { ExpectAllAgreeWithLibc(kSystemZones); }

TEST_F(TimeZones, InSlimFilesAreReadRightly) {
  const std::string compile =
      "PATH=$PATH:/usr/sbin zic -b slim -d \"$TZDIR\" " + std::string(kSystemZones) + "/tzdata.zi";
  ASSERT_EQ(std::system(compile.c_str()), 0);
  ExpectAllAgreeWithLibc(folder_.path());
}

TEST_F(TimeZones, FollowEveryFormOfFooter) {
  for (const char* footer :
       {"EST5", "<+0545>-5:45", "AAA+3BBB,J59,J60/3", "AAA3BBB1:30:15,59/0,300/-20:30",
        "<-02>2<-01>,M3.5.0/-1,M10.5.0/0", "EET-2EEST,M3.4.4/50,M10.4.4/50",
        "IST-1GMT0,M10.5.0,M3.5.0/1", "AEST-10AEDT,M10.1.0,M4.1.0/3"}) {
    EXPECT_TRUE(AgreeWithLibc(ParseZoneFile(ZoneFile({{0, 0}}, footer)), footer));
  }
  // RFC 8536 spells summer time all year like this.
  EXPECT_EQ(EncodeZone(ParseZoneFile(ZoneFile({{0, 0}}, "EST5EDT,0/0,J365/25"))),
            EncodeZone({{0, -4 * 3600}}));
}

// Replicas and request hashes depend on these bytes.
TEST_F(TimeZones, KeepOnlyChangesOfOffsetFrom1970To2200) {
  const ZoneRules listed = {{0, 1}, {-9, 2}, {0, 3}, {5, 3}, {7, -4}};
  const std::string expected = EncodeZone({{0, 3}, {7, -4}});
  EXPECT_EQ(EncodeZone(ParseZoneFile(ZoneFile(listed, "", '\0'))), expected);
  ZoneRules longer = listed;
  longer.push_back({kYear2200, 5});
  EXPECT_EQ(EncodeZone(ParseZoneFile(ZoneFile(longer, ""))), expected);
}

TEST_F(TimeZones, AreRenewedWithoutARestart) {
  const Time now = std::chrono::sys_days(std::chrono::January / 10 / 2030);
  const Store store = Must(Store::Open(folder_ / "store", {.clock = [now] { return now; }}));
  const auto end_of_first_season = [&](const char* name) {
    return Must(Must(store.OpenSeries(name, {.schedule = Schedule::Daily("Island")})).Current())
        .end;
  };
  Install("Island", ZoneFile({{0, 3600}}, ""));
  EXPECT_EQ(end_of_first_season("before"), now + std::chrono::hours(23));
  Install("Island", ZoneFile({{0, 7200}}, ""));
  EXPECT_EQ(end_of_first_season("after"), now + std::chrono::hours(22));
}

TEST_F(TimeZones, ThatCannotBeUsedAreRefusedQuietly) {
  const std::string whole = ZoneFile({{0, 0}, {9, 3600}}, "CET-1CEST,M3.5.0,M10.5.0/3");
  std::vector<std::string> files = {ZoneFile({{0, 90'000}}, ""),
                                    ZoneFile({{0, 0}, {9, 1}, {8, 2}}, ""), whole};
  files.back()[31] = 1;  // The number of leap seconds.
  for (const char* footer :
       {"CET", "CET-1CEST", "CET-1CEST,M3.5.0", "CET-1CEST,M13.5.0,J1", "C99"}) {
    files.push_back(ZoneFile({{0, 0}}, footer));
  }
  for (std::size_t size = 0; size < whole.size(); ++size) files.push_back(whole.substr(0, size));
  const auto code_of = [](const std::string& name) {
    return detail::Guard([&] { LoadZone(name); }).code();
  };
  testing::internal::CaptureStderr();
  for (const std::string& bytes : files) {
    Install("Bad", bytes);
    EXPECT_EQ(code_of("Bad"), Code::kInvalidArgument) << detail::ToHex(bytes);
  }
  Install("localtime", whole);
  std::filesystem::create_directory(folder_ / "Europe");
  for (const char* name : {"", "Europe", "Europe/None", "localtime", "Europe/../localtime"}) {
    EXPECT_EQ(code_of(name), Code::kInvalidArgument) << name;
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(EncodeZone(LoadZone("UTC")), EncodeZone({{0, 0}}));
}

}  // namespace
}  // namespace ladder::test
