// The feed, case by case.
#include <future>

#include "features/fixture.h"

namespace ladder::test {
namespace {

class Feeds : public FeatureFixture {
 protected:
  const Board board_ = Must(store_.OpenBoard("arena", {.feed = true, .overtaken = 2}));
};

TEST_F(Feeds, NameWhomASubmitOvertookAndOutliveAKill) {
  for (int i = 1; i <= 4; ++i) Must(board_.Submit("p" + std::to_string(i), i));
  const uint64_t position = Must(store_.ReadFeed(0, 99)).position;
  const Change change = Must(board_.Submit("p1", 9));
  KillAndReopen();
  const FeedPage page = Must(store_.ReadFeed(position, 99));
  ASSERT_EQ(page.events.size(), 1U);
  EXPECT_EQ(page.events[0], (FeedEvent{6,
                                       now_,
                                       change.commit,
                                       FeedEvent::Kind::kEntry,
                                       "arena",
                                       Cause::kWrite,
                                       "p1",
                                       {{1, 4, 4}},
                                       {{9, 1, 1}},
                                       {"p4", "p3"}}));
  EXPECT_TRUE(Fails(store_.ReadFeed(7, 1), Code::kConflict, "ends at position 6"));
}

TEST_F(Feeds, GiveNoEventThatAPowerCutCouldTakeBack) {
  const Change change = Must(board_.Submit("ana", 1));
  ASSERT_LT(store_.GetMetrics().synced_commit, change.commit);
  Must(store_.ReadFeed(0, 9));
  EXPECT_EQ(store_.GetMetrics().synced_commit, change.commit);
}

TEST_F(Feeds, TellAReaderThatFellBehindAndStayBounded) {
  Must(store_.SetFeedLimit(10));
  for (int i = 0; i < 500; ++i) Must(board_.Submit("ana", i));
  const FeedPage page = Must(store_.ReadFeed(3, 4));
  EXPECT_EQ(std::tuple(page.missed, page.events.at(0).position, page.position, page.latest),
            std::tuple(488U, 492U, 495U, 501U));
  EXPECT_LT(Must(store_.Describe("ana")).feed_events, 80U);
  Must(store_.SetFeedLimit(1000));
  EXPECT_EQ(Must(store_.ReadFeed(3, 4)).missed, 488U);
  EXPECT_TRUE(Must(board_.WatchTop(1, 3)).changed);
}

TEST_F(Feeds, ForgetAnErasedIdAndShowNothingOfAHiddenOne) {
  Must(board_.Submit("ana", 1));
  Must(board_.Submit("bo", 2));
  Must(store_.Hide("bo"));
  Must(board_.Submit("bo", 3));
  Must(store_.Erase("ana"));
  std::string text;
  for (const FeedEvent& event : Must(store_.ReadFeed(1, 99)).events) {
    text += event.member.value_or("?") + (event.after ? "+" : "-") +
            std::to_string(event.overtaken.size()) + " ";
  }
  EXPECT_EQ(text, "?+0 bo+0 bo-0 ?-0 ");
}

TEST_F(Feeds, AWatcherWakesOnlyForTheTop) {
  Must(board_.Submit("ana", 5));
  TopUpdate seen = Must(board_.WatchTop(1, std::nullopt));
  EXPECT_EQ(Names(seen.rows), "ana");
  Must(board_.Submit("bo", 1));
  Must(Must(store_.OpenBoard("other", {.feed = true})).Submit("cy", 9));
  seen = Must(board_.WatchTop(1, seen.position));
  EXPECT_FALSE(seen.changed);
  auto watcher =
      std::async(std::launch::async, [&] { return board_.WatchTop(1, seen.position, 10min); });
  Must(board_.Submit("bo", 6));
  seen = Must(watcher.get());
  EXPECT_EQ(Names(seen.rows), "bo");
  watcher =
      std::async(std::launch::async, [&] { return board_.WatchTop(1, seen.position, 10min); });
  Must(store_.DropBoard("arena"));
  EXPECT_EQ(watcher.get().status().code(), Code::kNotFound);
}

}  // namespace
}  // namespace ladder::test
