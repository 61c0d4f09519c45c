// The commands for leagues, groups, profiles, times, history and the feed.
#include "cli/fixture.h"
#include "ladder/store.h"
#include "service/errors.h"
#include "service/schedule_flags.h"

namespace ladder::cli {
namespace {

class LiveCommands : public CommandTest {
 protected:
  std::string Csv(const Words& words) const { return Ok(words + Words{"--format", "csv"}); }
  // Writes as if it were that long ago.
  void SubmitEarlier(std::chrono::hours ago, const std::string& board, const std::string& member,
                     int score) const {
    const auto clock = [ago] {
      return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now()) - ago;
    };
    const Result<Store> opened = Store::Open(store(), {.clock = clock});
    ASSERT_TRUE(opened.ok() &&
                opened->OpenBoard(board)
                    ->Submit(member, score, {}, {.request_id = member + std::to_string(score)})
                    .ok());
  }
};

TEST_F(LiveCommands, ALeagueIsPlayedAndPaid) {
  const Words create = {"season",   "create", "cup", "--divisions", "bronze, silver,gold",
                        "--cohort", "2"};
  EXPECT_TRUE(Refused(Sub(create), {"--promote"}));
  EXPECT_TRUE(Refused(Sub(create + Words{"--promote", "1,1"}), {"2 values for 3 divisions"}));
  EXPECT_TRUE(Refused(Sub(create + Words{"--promote", "iron=1"}), {"\"iron\""}));
  EXPECT_TRUE(Refused(Sub(create + Words{"--promote", "12.5%"}), {"whole percentage"}));
  ASSERT_EQ(Sub(create + Words{"--promote", "50 %", "--demote", "1,silver=0"}).exit, 0);
  Ok({"submit", "cup", "ana", "9"});
  Ok({"submit", "cup", "bo", "0"});
  EXPECT_EQ(Csv({"league", "cup", "bo"}),
            "rank,position,member,score,division,cohort,zone\n1,1,ana,9,bronze,1,promote\n2,2,bo,0,"
            "bronze,1,stay\n");
  EXPECT_NE(
      Ok({"boards"}).find("--divisions bronze,silver,gold --cohort 2 --promote 50% --demote 1,0,1"),
      std::string::npos);
  EXPECT_EQ(Csv({"export", "cup"}), "rank,position,member,score\n1,1,ana,9\n2,2,bo,0\n");
  for (const char* step : {"close", "seal"}) ASSERT_EQ(Sub({"season", step, "cup", "1"}).exit, 0);
  EXPECT_NE(
      Sub({"season", "payout", "cup", "1", "--tier", "crown=bronze/place:1", "--format", "csv"})
          .out.find(",crown,1,1,ana,9,bronze,1,1,promote"),
      std::string::npos);
  Ok({"submit", "cup", "ana", "1"});
  EXPECT_NE(Ok({"league", "cup", "ana", "--format", "json"}).find("\"division\":\"silver\""),
            std::string::npos);
  EXPECT_EQ(Ladder({"league", "cup", "bo"}).exit, 1);
}

TEST_F(LiveCommands, GroupsAndProfiles) {
  Ok({"create", "b", "--op", "add", "--dense", "--split-by", "country", "--rollup",
      "guild:best1:stay"});
  Ok({"group", "ana", "country", "NZ"});
  for (const char* member : {"ana", "bo"}) Ok({"group", member, "guild", "owls"});
  Ok({"submit", "b", "ana", "3"});
  Ok({"submit", "b", "bo", "4"});
  Sub({"profile", "set", "ana", "A\x1b[2J"});
  EXPECT_EQ(Csv({"top", "b", "--group", "country=NZ", "--profiles"}),
            "rank,position,member,score,profile\n1,1,ana,3,A\\x1b[2J\n");
  EXPECT_EQ(Csv({"rank", "b", "owls", "--groups", "guild"}),
            "rank,position,member,score\n1,1,owls,4\n");
  EXPECT_EQ(Csv({"groups", "ana"}), "grouping,group\ncountry,NZ\nguild,owls\n");
  EXPECT_EQ(Ok({"percentile", "b", "ana"}) + Ok({"score-at", "b", "51%"}), "50\n4\n");
  EXPECT_TRUE(Refused(Ladder({"top", "b", "--group", "NZ"}), {"country=NZ"}));
  EXPECT_TRUE(Refused(Ladder({"top", "b", "--groups", "country"}), {"no rollup"}));
  EXPECT_TRUE(Refused(Ladder({"group", "ana", "country"}), {"--leave"}));
  EXPECT_TRUE(Refused(Ladder({"create", "c", "--rollup", "guild:top5"}), {"bestN"}));
  EXPECT_NE(Csv({"describe", "ana"}).find("group,,,,country,NZ"), std::string::npos);
  Ok({"mark-ranks", "b"});
  Ok({"submit", "b", "ana", "2"});
  EXPECT_EQ(Csv({"rank", "b", "ana"}),
            "rank,position,dense,member,score,previous_rank\n1,1,1,ana,5,2\n");
}

TEST_F(LiveCommands, AReadAgesTheBoardFirst) {
  Ok({"create", "b", "--op", "add", "--window", "7d"});
  SubmitEarlier(std::chrono::days(9), "b", "ana", 100);
  SubmitEarlier(std::chrono::days(4), "b", "ana", 1);
  EXPECT_EQ(Csv({"top", "b"}), "rank,position,member,score\n1,1,ana,1\n");
}

TEST_F(LiveCommands, HistoryRevertAndFeed) {
  Ok({"create", "b", "--keep-history", "7d", "--overtaken", "1"});
  SubmitEarlier(std::chrono::hours(3), "b", "ana", 5);
  SubmitEarlier(std::chrono::hours(1), "b", "bo", 10);
  EXPECT_NE(Csv({"history", "b", "bo"}).find(",bo10,write,,10\n"), std::string::npos);
  EXPECT_EQ(Csv({"revert", "b", "--to", "2h ago", "--dry-run"}),
            "member,score,restored_score\nbo,10,\n");
  EXPECT_NE(Csv({"feed", "--after", "2"}).find(",b,bo,write,,10,,1,,1,ana,\n"), std::string::npos);
  Ok({"revert", "b", "--to", "2h"});
  EXPECT_EQ(Csv({"watch", "b", "--after", "3"}),
            "feed_position,changed,rank,member,score\n4,true,1,ana,5\n");
  Ok({"set-feed-limit", "1"});
  EXPECT_NE(Csv({"feed", "--after", "1"}).find("\n3,missed,,,,,,,,,,,,,2\n4,entry"),
            std::string::npos);
  EXPECT_TRUE(Refused(Ladder({"revert", "b", "--to", "2026-03-08 17:30"}), {"time zone"}));
  EXPECT_TRUE(Refused(Ladder({"revert", "b", "--to", "8d"}), {"keeps its history"}));
  EXPECT_TRUE(Refused(Ladder({"revert", "b"}), {"--to"}));
}

TEST_F(LiveCommands, BallotsAndSealedBoards) {
  Ok({"create", "b", "--votes", "one-choice", "--ballot", "x,y"});
  EXPECT_TRUE(Refused(Sub({"vote", "cast", "b", "ana", "z"}), {"ballot"}));
  Sub({"vote", "cast", "b", "ana", "y"});
  EXPECT_EQ(Sub({"vote", "voters", "b", "--voter", "ana", "--format", "csv"}).out,
            "voter,member,weight\nana,y,1\n");
  Ok({"seal", "b"});
  EXPECT_NE(Csv({"payout", "b", "--tier", "gold=rank:1"}).find(",gold,1,1,y,1\n"),
            std::string::npos);
  Ok({"ack", "b", "2"});
  EXPECT_NE(Ok({"boards"}).find("(paid)"), std::string::npos);
}

TEST(TimeText, IsReadAsPeopleWriteIt) {
  const Time now = std::chrono::sys_days(std::chrono::March / 8 / 2026) + std::chrono::hours(19);
  const auto read = [&](const char* text) {
    try {
      return service::ExactTimeText(service::ParseTime("--to", text, now));
    } catch (const service::Failure& failure) {
      return failure.status.message();
    }
  };
  for (const char* text :
       {"2026-03-08T17:30:00Z", " 2026-03-08 17:30z", "2026-03-08T19:30:00+02:00",
        "2026-03-08 12:30:00.000 -0500", "90m", "90 M ago"}) {
    EXPECT_EQ(read(text), "2026-03-08T17:30:00.000Z") << text;
  }
  EXPECT_EQ(read("2026-03-08T17:30:00.0456Z"), "2026-03-08T17:30:00.045Z");
  for (const char* text : {"2026-02-30T00:00Z", "yesterday", "", "1700000000", "2026-03-08", "5w"})
    EXPECT_TRUE(read(text).starts_with("--to ")) << text;
}

}  // namespace
}  // namespace ladder::cli
