// Caps, range removal, and boards that are renamed, expire or go when they are empty.
#include <thread>

#include "features/fixture.h"

namespace ladder::test {
namespace {

class Shapes : public FeatureFixture {
 protected:
  // Members "a" to "f", with the scores 6 down to 1.
  Board Six(const std::string& name, const BoardOptions& options = {}) const {
    Board board = Must(store_.OpenBoard(name, options));
    for (int i = 0; i < 6; ++i)
      Must(board.Submit(std::string(1, static_cast<char>('a' + i)), 6 - i));
    return board;
  }
  template <typename Fill>
  Result<std::vector<Change>> Write(const Fill& fill) const {
    Batch batch;
    fill(batch);
    return store_.Write(batch);
  }
};

TEST_F(Shapes, ACapKeepsTheBest) {
  const Board top = Six("top", {.cap = 3});
  EXPECT_EQ(Rows(top), "a=6 b=5 c=4");
  EXPECT_EQ(Must(top.Submit("tied", 4)).outcome, Outcome::kSkipped);
  EXPECT_EQ(Must(top.Submit("new", 9, {.ranks = true})).new_rank, 1U);
  Must(store_.Hide("new"));
  Must(top.Submit("z", 1));
  Must(store_.Unhide("new"));
  EXPECT_EQ(Rows(top), "new=9 a=6 b=5");
  for (const int rows : {4, 200}) {
    Loader loader = Must(store_.Load("top", top.options()));
    for (int i = 0; i < rows; ++i) Must(loader.Add({"p" + std::to_string(i), i % 8, "about"}));
    Must(loader.Add("a", 0));
    EXPECT_EQ(Must(loader.Finish()).members, 3U);
    EXPECT_EQ(Rows(top), rows == 4 ? "new=9 b=5 p3=3" : "new=9 p7=7 p15=7");
  }
  EXPECT_EQ(Must(top.Find("p7"))->metadata, "about");
}

TEST_F(Shapes, RemovesByPositionAndByScore) {
  const auto left = [&](const std::function<Result<Change>(const Board&)>& remove) {
    const Board board = Six("six", {.dense = true});
    const uint64_t count = Must(remove(board)).count;
    EXPECT_EQ(count + Must(board.Size()), 6U);
    return Names(Must(board.Top(6)));
  };
  const auto by_position = [&](int64_t first, int64_t last) {
    return left([&](const Board& board) { return board.RemovePositions(first, last); });
  };
  EXPECT_EQ(by_position(2, 3), "a d e f");
  EXPECT_EQ(by_position(3, -1), "a b");
  EXPECT_EQ(by_position(-2, INT64_MAX), "a b c d");
  EXPECT_EQ(by_position(INT64_MIN, -6), "b c d e f");
  EXPECT_EQ(by_position(4, 2), "a b c d e f");
  EXPECT_EQ(left([](const Board& board) {
              return board.RemoveInRange({.best = 5, .worst = 2, .exclude_worst = true});
            }),
            "a e f");
  EXPECT_TRUE(Fails(Named("six").RemovePositions(0, 1), Code::kInvalidArgument, "no position 0"));
}

TEST_F(Shapes, RemovesMoreThanACommitHolds) {
  const ScratchFolder folder;
  const Store store = Must(Store::Open(folder.path()));
  constexpr int64_t kMembers = kMaxCommitOperations + 10;
  Loader loader = Must(store.Load("large", {.dense = true}));
  for (int64_t i = 0; i < kMembers; ++i) Must(loader.Add(std::to_string(i), i / 2));
  Must(loader.Finish());
  const Board large = Must(store.OpenBoard("large"));
  Must(large.SetMetadata("1", "kept"));
  Must(store.Hide("500"));
  Batch batch;
  batch.RemovePositions(large, 2, -2);
  batch.Remove(large, "0");
  EXPECT_TRUE(Fails(store.Write(batch), Code::kInvalidArgument, "at most 100000"));
  EXPECT_EQ(Must(large.RemovePositions(2, -2)).count, kMembers - 3U);
  Must(store.Unhide("500"));
  EXPECT_EQ(Rows(large), "100008=50004 500=250 1=0");
  EXPECT_EQ(Must(large.Find("1"))->metadata, "kept");
  EXPECT_EQ(Must(Verify(store)).problems, std::vector<std::string>());
}

TEST_F(Shapes, ARenamedBoardKeepsAllItHas) {
  const Board old = Six("old");
  Must(store_.Hide("a"));
  Must(Write([&](Batch& batch) {
    batch.ExpireBoard("old", now_.load() + 1h);
    batch.RenameBoard("old", "new");
    batch.CreateBoard("old", {});
    batch.Submit("old", "z", 1);
  }));
  EXPECT_TRUE(Fails(old.Size(), Code::kNotFound, "dropped"));
  Must(store_.Unhide("a"));
  EXPECT_EQ(Rows(Named("new")), "a=6 b=5 c=4 d=3 e=2 f=1");
  EXPECT_EQ(Must(Named("new").Summary()).expires, now_.load() + 1h);
  EXPECT_TRUE(Fails(Write([](Batch& batch) { batch.RenameBoard("old", "new"); }), Code::kConflict,
                    "already"));
  Must(store_.OpenSeries("cup", {}));
  EXPECT_TRUE(Fails(Write([](Batch& batch) { batch.RenameBoard("cup@1", "x"); }), Code::kConflict,
                    "season"));
  EXPECT_TRUE(Fails(Write([](Batch& batch) { batch.RenameBoard("old", "cup@2"); }), Code::kConflict,
                    "series"));
}

TEST_F(Shapes, ABoardExpires) {
  const Board brief = Six("brief");
  Six("spared");
  Must(Write([&](Batch& batch) {
    for (const char* name : {"brief", "spared", "unknown"})
      batch.ExpireBoard(name, now_.load() + 1s);
    batch.ExpireBoard("spared", std::nullopt);
  }));
  now_ = now_.load() + 1s;
  EXPECT_TRUE(Fails(brief.Size(), Code::kNotFound, "dropped"));
  KillAndReopen(/*read_only=*/true);
  EXPECT_EQ(store_.OpenBoard("brief").status().code(), Code::kNotFound);
  EXPECT_EQ(Must(store_.ListBoards()).size(), 1U);
  KillAndReopen();
  EXPECT_EQ(Rows(Must(store_.OpenBoard("brief", {}))), "");
  EXPECT_EQ(
      Must(Write([](Batch& batch) { batch.ExpireBoard("spared", Time(-5ms)); })).at(0).outcome,
      Outcome::kRemoved);
}

TEST_F(Shapes, DeadlinesAreMetWithoutAnyCall) {
  const ScratchFolder folder;
  detail::Tuning tuning = TinyTuning();
  tuning.sync_interval = 1ms;
  const Store store = OpenTuned(folder.path(), tuning, {.clock = [this] { return now_.load(); }});
  Must(store.OpenSeries("daily", {.schedule = Schedule::Daily()}));
  now_ = At(2026, 3, 9);
  while (store.GetMetrics().last_commit < 2) std::this_thread::yield();
  now_ = At(2026, 3, 8);
  EXPECT_EQ(Must(Must(store.OpenSeries("daily")).Current()).number, 2U);
}

TEST_F(Shapes, ABoardMayGoWithItsLastMember) {
  const Board key = Six("key", {.drop_when_empty = true});
  Must(store_.Hide("a"));
  Must(key.RemovePositions(1, -1));
  EXPECT_EQ(Must(key.Size()), 0U);
  Must(key.Remove("a"));
  EXPECT_EQ(key.Size().status().code(), Code::kNotFound);
  EXPECT_EQ(Must(Write([](Batch& batch) { batch.Remove("key", "a"); })).at(0).outcome,
            Outcome::kSkipped);
  EXPECT_TRUE(
      Fails(Write([](Batch& batch) { batch.Submit("key", "a", 1); }), Code::kNotFound, "\"key\""));
}

TEST_F(Shapes, ATransactionSeesItsOwnBoards) {
  Six("a");
  Six("c");
  std::optional<Board> kept;
  const auto body = [&](Transaction& transaction) {
    Batch batch;
    batch.CreateBoard("b", {});
    batch.DropBoard("c");
    Must(transaction.Write(batch));
    kept = Must(transaction.OpenBoard("b"));
    Must(transaction.Submit(*kept, "ana", 1));
    batch.Submit("unknown", "ana", 1);
    EXPECT_EQ(transaction.Write(batch).status().code(), Code::kNotFound);
    const std::vector<BoardSummary> listed = Must(transaction.ListBoards("a"));
    EXPECT_EQ(listed.size(), 1U);
    EXPECT_EQ(listed.at(0).size, 1U);
  };
  EXPECT_FALSE(store_
                   .Transact([&](Transaction& transaction) {
                     body(transaction);
                     return Status(Code::kCancelled, "");
                   })
                   .ok());
  const Board never = *kept;
  Must(store_.Transact([&](Transaction& transaction) {
    body(transaction);
    return Status();
  }));
  EXPECT_EQ(never.Size().status().code(), Code::kNotFound);
  EXPECT_EQ(Rows(*kept), "ana=1");
  EXPECT_EQ(Must(store_.ListBoards("", 1)).size(), 1U);
}

}  // namespace
}  // namespace ladder::test
