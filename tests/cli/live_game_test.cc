// The commands for seasons, votes, moderation and range removal.
#include "cli/fixture.h"
#include "ladder/operations.h"

namespace ladder::cli {
namespace {

class LiveGame : public CommandTest {
 protected:
  std::string Done(const Words& words) const {
    const Reply reply = Sub(words);
    EXPECT_EQ(reply.exit, 0) << reply.err;
    return reply.out;
  }
  static bool Has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
  }
};

TEST_F(LiveGame, ASeasonIsPlayedSealedAndPaid) {
  Done({"season", "create", "cup", "--op", "add"});
  for (const auto& [member, points] :
       {std::pair("ana", "9"), {"bo", "5"}, {"cy", "5"}, {"di", "1"}})
    Ok({"submit", "cup", member, points});
  EXPECT_EQ(Ok({"rank", "cup", "cy", "--format", "csv"}), "rank,position,member,score\n2,3,cy,5\n");
  const Words payout = {"season",   "payout",      "cup",    "1",
                        "--tier",   "gold=rank:1", "--tier", " silver = TOP: 50 %",
                        "--format", "csv"};
  EXPECT_TRUE(Refused(Sub(payout), {"sealed"}));
  EXPECT_TRUE(Has(Done({"season", "close", "cup", "1"}), "closed"));
  EXPECT_TRUE(Refused(Ladder({"submit", "cup@1", "ana", "1"}), {"is closed"}));
  Done({"season", "seal", "cup", "1"});
  Ok({"erase", "bo"});
  // The rest of a key differs from store to store.
  const auto rows = [&](const Words& words) {
    std::string text = Done(words);
    for (std::size_t at = 0; (at = text.find("cup@1/", at)) != std::string::npos;) {
      at += std::string_view("cup@1/").size();
      text.replace(at, text.find(',', at) - at, "X");
    }
    return text;
  };
  EXPECT_EQ(
      rows(payout + Words{"--count", "2"}),
      "key,tier,rank,position,member,score\ncup@1/X,gold,1,1,ana,9\ncup@1/X,silver,2,2,\\x,5\n");
  Done({"season", "ack", "cup", "1", "2"});
  EXPECT_EQ(rows({"season", "payout", "cup", "1", "--format", "csv"}),
            "key,tier,rank,position,member,score\ncup@1/X,silver,2,3,cy,5\ncup@1/X,,4,4,di,1\n");
  EXPECT_TRUE(Has(Done({"season", "ack", "cup", "1", "4", "--format", "json"}),
                  R"("state":"paid","size":4,"acknowledged":4)"));
  EXPECT_TRUE(Has(Ok({"top", "cup@1"}), "(erased)"));
  EXPECT_TRUE(
      Has(Ok({"top", "cup@1", "--format", "json"}), R"("member":"","score":5,"anonymous":true})"));
  for (const char* tier : {"gold", "gold=top:10", "gold=rank:x", "gold=best:1"}) {
    EXPECT_TRUE(Refused(Sub({"season", "payout", "cup", "1", "--tier", tier}), {"NAME=rank:N"}));
  }
  Done({"season", "drop", "cup"});
  EXPECT_EQ(Done({"season", "list", "--format", "json"}), "");
}

TEST_F(LiveGame, SchedulesAreReadAsTyped) {
  const Words league = {"season",     "create",   "league", "--every", "21D",
                        "--from",     "9000-1-5", "--at",   "4:30",    "--zone",
                        "Asia/Tokyo", "--grace",  "10 m",   "--keep",  "4"};
  EXPECT_TRUE(Has(Done(league), "9000-01-25T19:30:00Z"));
  EXPECT_TRUE(Has(Done({"season", "list", "league"}), "league@1"));
  const auto refused = [&](const Words& flags, const Words& parts) {
    return Refused(Sub(Words{"season", "create", "x"} + flags), parts);
  };
  EXPECT_TRUE(refused({"--every", "fortnight"}, {"--every", "21d"}));
  EXPECT_TRUE(refused({"--every", "21d"}, {"--from"}));
  EXPECT_TRUE(refused({"--every", "day", "--from", "05/01/2026"}, {"--from", "2026-01-05"}));
  EXPECT_TRUE(refused({"--every", "day", "--from", "2026-02-30"}, {"real date"}));
  EXPECT_TRUE(refused({"--every", "day", "--zone", "Mars"}, {"\"Mars\""}));
  EXPECT_TRUE(refused({"--zone", "UTC"}, {"--every"}));
  EXPECT_TRUE(refused({"--grace", "10"}, {"--grace", "unit"}));
  EXPECT_TRUE(refused({"--drop-unpaid"}, {"--keep"}));
}

TEST_F(LiveGame, ARequestIdMakesARetrySafe) {
  Ok({"create", "b", "--op", "add"});
  Ok({"submit", "b", "ana", "10", "--request-id", "m1"});
  const Reply again = Ladder({"submit", "b", "ana", "10", "--request-id", "m1"});
  EXPECT_EQ(again.exit, 0);
  EXPECT_TRUE(Has(again.err, "made before"));
  EXPECT_TRUE(
      Refused(Ladder({"submit", "b", "ana", "11", "--request-id", "m1"}), {"another write"}));
  EXPECT_EQ(Ladder({"submit", "b", "ana", "10", "--request-id", ""}).exit, 2);
  EXPECT_EQ(Scores(), "ana=10");
}

TEST_F(LiveGame, VotesAndModeration) {
  Ok({"create", "chart", "--votes", "per-member", "--id-space", "songs"});
  Ok({"create", "b"});
  Ok({"submit", "b", "42", "7"});
  Done({"vote", "cast", "chart", "ana", "42"});
  EXPECT_EQ(Done({"vote", "cast", "chart", "42", "42", "--weight", "-3"}),
            "The vote is cast. \"42\" has a tally of -2.\n");
  EXPECT_EQ(Sub({"vote", "retract", "chart", "bo", "42"}).exit, 1);
  EXPECT_TRUE(Refused(Ladder({"submit", "chart", "42", "1"}), {"is a poll"}));
  EXPECT_TRUE(Has(Ok({"boards"}), "--votes per-member --id-space songs"));

  EXPECT_EQ(Ok({"hide", "42", "--format", "json"}), R"({"member":"42","changed":true,"affected":2})"
                                                    "\n");
  EXPECT_EQ(Scores() + Scores("chart"), "42=1");
  EXPECT_EQ(Ladder({"rank", "b", "42"}).exit, 1);
  EXPECT_TRUE(Has(Ladder({"submit", "b", "42", "8"}).err, "not ranked"));
  EXPECT_EQ(Ok({"describe", "42", "--format", "csv"}),
            "kind,board,score,rank,for,metadata\nban,,,,,\nhidden entry,b,8,,,\nuncounted "
            "vote,chart,'-3,,42,\n");
  EXPECT_EQ(Ok({"hidden"}), "member\n42\n");
  Ok({"unhide", "42"});
  EXPECT_EQ(Scores() + " " + Scores("chart"), "42=8 42=-2");
  Done({"vote", "purge", "ana"});
  Ok({"erase", "42"});
  Ok({"purge"});
  EXPECT_EQ(Ladder({"describe", "42"}).exit, 1);
  EXPECT_EQ(Scores() + Scores("chart"), "42=0");
  Ok({"verify"});
}

TEST_F(LiveGame, CapsAndRanges) {
  Ok({"create", "b", "--cap", "5"});
  EXPECT_EQ(Import("name,score\na,6\nb,5\nc,4\nd,3\ne,2\nf,1\n", {"--member", "name"}).exit, 0);
  EXPECT_EQ(Ok({"remove-range", "b", "--first", "-2"}), "Removed 2 members from \"b\".\n");
  Ok({"remove-range", "b", "--worst", "6"});
  EXPECT_EQ(Scores(), "b=5 c=4");
  EXPECT_TRUE(Refused(Ladder({"remove-range", "b"}), {"either"}));
  EXPECT_TRUE(Refused(Ladder({"remove-range", "b", "--best", "1", "--worst", "9"}), {"swap"}));
}

TEST_F(LiveGame, EraseSaysInEveryFormatThatItFoundNothing) {
  Ok({"create", "chart", "--id-space", "songs"});
  Ok({"submit", "chart", "42", "1"});
  for (const char* format : {"table", "csv", "json"}) {
    const Reply reply = Ladder({"erase", "42", "--format", format});
    EXPECT_EQ(reply.exit, 0);
    EXPECT_TRUE(Has(reply.err, "found nothing to erase in the id space \"players\"")) << format;
  }
  EXPECT_EQ(Ok({"erase", "42", "--format", "json"}),
            "{\"member\":\"42\",\"changed\":false,\"affected\":0}\n");
  EXPECT_EQ(Ladder({"erase", "42", "--id-space", "songs"}).err, "");
}

TEST_F(LiveGame, TheCoresNamedOperationsAreCommands) {
  for (const OperationInfo& operation : NamedOperations()) {
    const std::string help = RunWords({std::string(operation.name), "--help"}).out;
    EXPECT_TRUE(Has(help, std::string(operation.help))) << operation.name;
    for (const ParameterInfo& parameter : operation.parameters) {
      EXPECT_TRUE(Has(help, std::string(parameter.help))) << parameter.name;
    }
  }
  Ok({"create", "b"});
  for (const char* member : {"1", "2", "3"}) Ok({"submit", "b", member, member});
  EXPECT_EQ(Ok({"set-cap", "b", "1", "--format", "csv"}), "outcome,affected\nupdated,2\n");
  EXPECT_EQ(Scores(), "3=3");
  EXPECT_TRUE(Refused(Ladder({"set-cap", "b", "-1"}), {"cap"}));
  Done({"season", "create", "cup"});
  EXPECT_TRUE(Refused(Ladder({"change-series", "cup", "--keep", "1", "--keep-all"}), {"either"}));
}

TEST_F(LiveGame, APayoutMarksAHiddenMemberAndKeepsItsColumns) {
  Done({"season", "create", "cup"});
  Ok({"submit", "cup", "cheat", "9"});
  Ok({"submit", "cup", "ana", "1"});
  Done({"season", "close", "cup", "1"});
  Done({"season", "seal", "cup", "1"});
  const Words payout = {"season", "payout", "cup", "1", "--tier", "gold=rank:1", "--format"};
  const std::string before = Done(payout + Words{"csv"});
  Ok({"hide", "cheat"});
  const Reply csv = Sub(payout + Words{"csv"});
  EXPECT_EQ(csv.out, before);
  EXPECT_EQ(csv.err, "ladder: \"cheat\" has been hidden since the seal\n");
  const std::string json = Done(payout + Words{"json"});
  EXPECT_TRUE(Has(json, "\"tier\":\"gold\",\"hidden\":true,"));
  EXPECT_EQ(json.find("hidden"), json.rfind("hidden"));
  const std::string shown = Done(payout + Words{"csv", "--show-hidden"});
  EXPECT_TRUE(Has(shown, ",gold,true,1,1,cheat,9\n") && Has(shown, ",,false,2,2,ana,1\n")) << shown;
}

}  // namespace
}  // namespace ladder::cli
