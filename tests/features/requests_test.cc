#include <thread>

#include "features/fixture.h"

namespace ladder::test {
namespace {

class Requests : public FeatureFixture {
 protected:
  Requests() { Must(store_.OpenBoard("arena", {.op = Op::kAdd})); }

  Result<Change> Add(int64_t points, const WriteOptions& write) const {
    return Named("arena").Submit("ana", points, {}, write);
  }
  uint64_t StoredRequests() const {
    for (const KeyRangeSize& range : Must(Inspect(store_)).key_ranges) {
      if (range.name == "request ids") return range.keys / 2;
    }
    return 0;
  }
};

TEST_F(Requests, ARetryAfterAKillIsADuplicate) {
  EXPECT_FALSE(Must(Add(10, {.request_id = "m1"})).duplicate);
  KillAndReopen();
  const Change again = Must(Add(10, {.request_id = "m1"}));
  EXPECT_TRUE(again.duplicate);
  EXPECT_EQ(again.outcome, Outcome::kInserted);
  EXPECT_EQ(again.new_score, Score(10));
  EXPECT_TRUE(Fails(Add(11, {.request_id = "m1"}), Code::kRequestReused, "\"m1\""));
  EXPECT_EQ(Rows(Named("arena")), "ana=10");

  Batch batch;
  batch.Submit("arena", "ana", 10);
  EXPECT_TRUE(Must(Must(store_.WriteAsync(batch, {.request_id = "m1"})).Wait()).at(0).duplicate);
}

TEST_F(Requests, ARejectedBatchKeepsItsIdFree) {
  Batch batch;
  batch.Submit("arena", "bo", 1);
  batch.Require("arena", "ana", 10);
  EXPECT_EQ(store_.Write(batch, {.request_id = "m1"}).status().code(), Code::kConflict);
  Must(Add(10, {}));
  EXPECT_FALSE(Must(store_.Write(batch, {.request_id = "m1"})).at(0).duplicate);
  // Its precondition no longer holds, and that must not hide that it has landed.
  Must(Add(1, {}));
  EXPECT_TRUE(Must(store_.Write(batch, {.request_id = "m1"})).at(0).duplicate);
  EXPECT_EQ(Rows(Named("arena")), "ana=11 bo=1");
}

TEST_F(Requests, ARetryAfterARolloverDoesNotLandInTheNextSeason) {
  const Series series = Must(store_.OpenSeries("daily", {.schedule = Schedule::Daily()}));
  Must(series.Submit("ana", 1, {}, {.request_id = "m1"}));
  now_ = At(2026, 3, 9);
  EXPECT_TRUE(Must(series.Submit("ana", 1, {}, {.request_id = "m1"})).duplicate);
  EXPECT_EQ(Rows(Must(series.OpenSeason())), "");
}

TEST_F(Requests, AreKeptForTheStatedTimeAndThenForgotten) {
  const Time start = now_;
  Must(Add(1, {.request_id = "short", .keep_request_id = 1min}));
  for (int i = 0; i < 300; ++i) Must(Add(0, {.request_id = "m" + std::to_string(i)}));
  now_ = start + 1min - 1ms;
  EXPECT_TRUE(Must(Add(1, {.request_id = "short"})).duplicate);
  now_ = start + 1min;
  EXPECT_FALSE(Must(Add(1, {.request_id = "short", .keep_request_id = 48h})).duplicate);
  EXPECT_EQ(StoredRequests(), 301U);
  now_ = start + 25h;
  KillAndReopen();
  for (int i = 0; i < 10; ++i) Must(Add(0, {.request_id = "new" + std::to_string(i)}));
  EXPECT_TRUE(Must(Add(1, {.request_id = "short"})).duplicate);
  EXPECT_EQ(StoredRequests(), 11U);
}

TEST_F(Requests, ManyAtOnceCountOnce) {
  std::atomic<int> firsts = 0;
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&] {
      for (int match = 0; match < 20; ++match) {
        if (!Must(Add(1, {.sync = true, .request_id = std::to_string(match)})).duplicate) ++firsts;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(firsts, 20);
  EXPECT_EQ(Rows(Named("arena")), "ana=20");
}

TEST_F(Requests, HaveLimits) {
  EXPECT_TRUE(
      Fails(Add(1, {.request_id = std::string(1025, 'r')}), Code::kInvalidArgument, "1024"));
  EXPECT_TRUE(
      Fails(Add(1, {.request_id = "m", .keep_request_id = 0s}), Code::kInvalidArgument, "0 ms"));
  EXPECT_TRUE(
      Fails(store_.Transact([](Transaction& /*unused*/) { return Status(); }, {.request_id = "m"}),
            Code::kInvalidArgument, "no request id"));
}

}  // namespace
}  // namespace ladder::test
