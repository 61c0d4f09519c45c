// Seeded random operations against the model, with tiny nodes and a tiny cache, through
// checkpoints, eviction, bulk loads, clean reopening and reopening after a kill.
#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <random>
#include <tuple>

#include "support/model.h"
#include "support/stores.h"

namespace ladder::test {
namespace {

enum class Columns { kIntHigh, kTimeLow, kDoubleHigh, kDoubleLow, kMixed };

std::vector<Column> ColumnsOf(Columns kind) {
  const std::vector<Column> all = {{"points"},
                                   {"lap", ColumnType::kTime, Order::kLowFirst},
                                   {"rating", ColumnType::kDouble},
                                   {"error", ColumnType::kDouble, Order::kLowFirst},
                                   {"purse", ColumnType::kDecimal, Order::kHighFirst, 2}};
  return kind == Columns::kMixed ? all : std::vector{all[static_cast<std::size_t>(kind)]};
}

std::vector<Standing> Part(const std::vector<Standing>& all, std::size_t offset,
                           std::size_t count) {
  offset = std::min(offset, all.size());
  const auto first = all.begin() + static_cast<std::ptrdiff_t>(offset);
  return {first, first + static_cast<std::ptrdiff_t>(std::min(count, all.size() - offset))};
}

void ExpectSameChange(const Change& got, const Change& wanted) {
  EXPECT_EQ(got.outcome, wanted.outcome);
  EXPECT_EQ(got.old_score, wanted.old_score);
  EXPECT_EQ(got.new_score, wanted.new_score);
  EXPECT_EQ(got.old_rank, wanted.old_rank);
  EXPECT_EQ(got.new_rank, wanted.new_rank);
}

class ModelTest : public testing::TestWithParam<std::tuple<Ties, Columns>> {
 protected:
  struct Side {
    std::string name;
    ModelBoard model;
    std::optional<Board> board{};
  };

  ModelTest() {
    const auto [ties, columns] = GetParam();
    // Another GoogleTest seed gives other operations.
    random_.seed(GTEST_FLAG_GET(random_seed) * 100 + static_cast<int>(ties) * 10 +
                 static_cast<int>(columns));
    sides_.push_back({"plain", ModelBoard({ColumnsOf(columns), Op::kSet, ties, false})});
    sides_.push_back({"dense", ModelBoard({ColumnsOf(columns), Op::kBest, ties, true})});
    Open();
  }

  std::size_t Below(std::size_t bound) { return random_() % bound; }
  Side& AnySide() { return sides_[Below(sides_.size())]; }

  // Ids that are prefixes of each other, with the lowest and highest bytes, and some long ones.
  std::string AnyMember() {
    const std::size_t number = Below(340);
    std::string member(number % 50 == 49 ? kMaxMemberBytes - 5 : 0, '\0');
    for (std::size_t rest = number; rest > 0; rest = (rest - 1) / 4)
      member += "\0a\xfe\xff"[(rest - 1) % 4];
    return member;
  }

  Score AnyScore() {
    Score score;
    const std::vector<Column>& columns = sides_[0].model.options().columns;
    for (const Column& column : columns) {
      const std::size_t spread = columns.size() > 1 || Below(3) == 0 ? 3 : 200;
      const int64_t number = static_cast<int64_t>(Below(spread)) - static_cast<int64_t>(spread / 2);
      if (column.type != ColumnType::kDouble) {
        score.Append(Below(40) == 0 ? number << 44 : number);
      } else {
        score.Append(Below(60) == 0 ? std::numeric_limits<double>::infinity()
                                    : static_cast<double>(number) / -4);
      }
    }
    return score;
  }

  SubmitOptions AnyOptions() {
    SubmitOptions options{.ranks = Below(3) == 0};
    if (Below(4) > 0) options.op = static_cast<Op>(Below(3));
    if (Below(6) == 0) options.when = static_cast<When>(Below(3));
    if (Below(4) == 0) options.metadata = std::string(Below(3) * 20, 'm');
    return options;
  }

  // `target` is a Batch or a Transaction. Gives what the model says of it.
  template <typename Target, typename Seen>
  void AnyWrite(Target& target, Seen seen) {
    Side& side = AnySide();
    const std::string member = AnyMember();
    if (Below(100) < removal_percent_) {
      const RemoveOptions options{.ranks = Below(4) == 0};
      seen([&] { return target.Remove(*side.board, member, options); },
           side.model.Remove(member, options));
    } else if (Below(12) == 0) {
      const std::string metadata(Below(3), 'n');
      seen([&] { return target.SetMetadata(*side.board, member, metadata); },
           side.model.SetMetadata(member, metadata));
    } else {
      const Score score = AnyScore();
      const SubmitOptions options = AnyOptions();
      seen([&] { return target.Submit(*side.board, member, score, options); },
           side.model.Submit(member, score, options));
    }
  }

  void WriteBatch() {
    const std::vector<Side> before = sides_;
    Batch batch;
    std::vector<Change> wanted;
    for (std::size_t left = Below(3) == 0 ? 1 : Below(60); left > 0; --left) {
      AnyWrite(batch, [&](auto write, const Change& change) {
        write();
        wanted.push_back(change);
      });
    }
    const std::string member = AnyMember();
    const std::optional<Score> score = sides_[0].model.ScoreOf(member);
    if (Below(8) == 0) {
      batch.Require(*sides_[0].board, member, score ? std::nullopt : std::optional(AnyScore()));
      EXPECT_EQ(store_->Write(batch).status().code(), Code::kConflict);
      sides_ = before;
      return;
    }
    batch.Require(*sides_[0].board, member, score);
    const std::vector<Change> got =
        Must(Below(3) == 0 ? Must(store_->WriteAsync(batch)).Wait() : store_->Write(batch));
    ASSERT_EQ(got.size(), wanted.size());
    for (std::size_t i = 0; i < got.size(); ++i) ExpectSameChange(got[i], wanted[i]);
  }

  void WriteTransaction() {
    const std::vector<Side> before = sides_;
    const Status verdict = Below(4) == 0 ? Status(Code::kCancelled, "no") : Status();
    const Status status = store_->Transact([&](Transaction& transaction) {
      for (std::size_t left = Below(40); left > 0; --left) {
        AnyWrite(transaction,
                 [](auto write, const Change& change) { ExpectSameChange(Must(write()), change); });
        if (Below(15) == 0) {
          const Side& side = AnySide();
          ExpectReads(transaction.View(*side.board), side.model);
        }
      }
      return Status(verdict);
    });
    EXPECT_EQ(status.code(), verdict.code()) << status.message();
    if (!verdict.ok()) sides_ = before;
  }

  void Load() {
    Side& side = AnySide();
    const auto op = static_cast<Op>(Below(3));
    Loader loader = Must(store_->Load(side.name, side.model.options(), {.op = op}));
    const std::size_t rows = Below(2) == 0 ? Below(9) : Below(400);
    for (std::size_t i = 0; i < rows; ++i) {
      const std::string member = AnyMember();
      const Score score = AnyScore();
      const SubmitOptions options{.op = op, .metadata = AnyOptions().metadata};
      Must(loader.Add({member, score, options.metadata}));
      side.model.Submit(member, score, options);
    }
    const LoadReport report = Must(loader.Finish());
    EXPECT_EQ(report.rows, rows);
    EXPECT_EQ(report.members, side.model.Standings().size());
  }

  void ExpectMemberReads(const BoardView& view, const std::vector<Standing>& all) {
    const std::string member = AnyMember();
    const auto found = std::ranges::find(all, member, &Standing::member);
    const std::optional<Standing> me = found != all.end() ? std::optional(*found) : std::nullopt;
    EXPECT_EQ(Must(view.Rank(member)), me ? std::optional(me->rank) : std::nullopt);
    EXPECT_EQ(Must(view.ScoreOf(member)), me ? std::optional(me->score) : std::nullopt);

    const Window window{Below(6), Below(6)};
    const std::size_t rows = std::min(all.size(), window.above + window.below + 1);
    const LeaderboardScreen screen = Must(view.Screen(member, 7, window));
    EXPECT_EQ(screen.me, me);
    EXPECT_EQ(screen.top, Part(all, 0, 7));
    EXPECT_EQ(screen.total, all.size());
    const std::size_t first = me ? me->position - 1 - std::min(window.above, me->position - 1) : 0;
    EXPECT_EQ(screen.around, Part(all, std::min(first, all.size() - rows), me ? rows : 0));

    const std::vector<std::string> ids = {AnyMember(), member, AnyMember(), member, AnyMember()};
    std::vector<Standing> friends = all;
    std::erase_if(friends,
                  [&](const Standing& row) { return std::ranges::count(ids, row.member) == 0; });
    const std::vector<FriendStanding> among = Must(view.Among(ids));
    EXPECT_EQ(std::vector<Standing>(among.begin(), among.end()), friends);
    for (const FriendStanding& row : among) {
      EXPECT_EQ(row.local_rank, 1 + std::ranges::count_if(friends, [&](const Standing& other) {
                                  return other.rank < row.rank;
                                }));
    }
  }

  void ExpectReads(const BoardView& view, const ModelBoard& model) {
    const std::vector<Standing> all = model.Standings();
    ExpectMemberReads(view, all);
    const std::size_t offset = Below(all.size() + 3);
    EXPECT_EQ(Must(view.Page(offset, 25)), Part(all, offset, 25));
    std::vector<Standing> reused = Part(all, 0, 12);
    Must(view.Page(offset, 25, reused));
    EXPECT_EQ(reused, Part(all, offset, 25));

    ScoreRange range{AnyScore(), AnyScore(), Below(2) == 0, Below(2) == 0};
    EXPECT_EQ(Must(view.RankOfScore(*range.best)), model.RankOfScore(*range.best));
    if (model.IsBetter(*range.worst, *range.best)) std::swap(range.best, range.worst);
    if (Below(5) == 0) (Below(2) == 0 ? range.best : range.worst).reset();
    std::vector<Standing> within = all;
    std::erase_if(within, [&](const Standing& row) {
      return (range.best && model.IsBetter(row.score, *range.best)) ||
             (range.worst && model.IsBetter(*range.worst, row.score)) ||
             (range.exclude_best && row.score == range.best) ||
             (range.exclude_worst && row.score == range.worst);
    });
    EXPECT_EQ(Must(view.CountInRange(range)), within.size());
    EXPECT_EQ(Must(view.PageInRange(range, 2, 9)), Part(within, 2, 9));
  }

  static void ExpectEverything(const Board& board, const ModelBoard& model) {
    const std::vector<Standing> all = model.Standings();
    std::vector<Standing> forward;
    for (CursorPage page{.has_next = true}; page.has_next;) {
      page = Must(board.PageAfter(page.next, 37));
      forward.insert(forward.end(), page.rows.begin(), page.rows.end());
    }
    EXPECT_EQ(forward, all);
    std::vector<Standing> backward;
    for (CursorPage page{.has_previous = true}; page.has_previous;) {
      page = Must(board.PageBefore(page.previous, 41));
      backward.insert(backward.begin(), page.rows.begin(), page.rows.end());
    }
    EXPECT_EQ(backward, all);
    EXPECT_EQ(ScanAll(board), all);
  }

  void Open() {
    store_ = OpenTuned(folder_ / std::to_string(copies_));
    for (Side& side : sides_) side.board = Must(store_->OpenBoard(side.name, side.model.options()));
  }

  void Reopen() {
    evictions_ += store_->GetMetrics().evictions;
    checkpoints_ += store_->GetMetrics().checkpoints;
    const uint64_t commit = store_->GetMetrics().last_commit;
    if (Below(3) > 0) {
      CopyAsKilled(folder_ / std::to_string(copies_), folder_ / std::to_string(copies_ + 1));
      const Store reader =
          OpenTuned(folder_ / std::to_string(++copies_), TinyTuning({.read_only = true}));
      for (const Side& side : sides_)
        ExpectEverything(Must(reader.OpenBoard(side.name)), side.model);
    }
    Must(store_->Close());
    Open();
    EXPECT_EQ(store_->GetMetrics().last_commit, commit);
  }

  ScratchFolder folder_;
  int copies_ = 0;
  std::optional<Store> store_;
  std::vector<Side> sides_;
  std::mt19937_64 random_;
  std::size_t removal_percent_ = 0;
  uint64_t evictions_ = 0;
  uint64_t checkpoints_ = 0;
};

TEST_P(ModelTest, AgreesWithTheModel) {
  // The boards grow, churn, drain and grow again.
  for (const std::size_t removal_percent : {5, 40, 100, 97, 10}) {
    removal_percent_ = removal_percent;
    for (int step = 0; step < 50 && !HasFailure(); ++step) {
      if (removal_percent < 50 && Below(25) == 0) Load();
      if (Below(3) == 0) WriteTransaction();
      WriteBatch();
      const Side& side = AnySide();
      ExpectReads(*side.board, side.model);
    }
    Reopen();
    for (const Side& side : sides_) ExpectEverything(*side.board, side.model);
    if (HasFailure()) return;
  }
  EXPECT_GT(evictions_, 100U);
  EXPECT_GT(checkpoints_, 10U);
}

INSTANTIATE_TEST_SUITE_P(
    EveryTieRuleAndColumnKind, ModelTest,
    testing::Combine(testing::Values(Ties::kFirst, Ties::kLast, Ties::kId, Ties::kIdDesc),
                     testing::Values(Columns::kIntHigh, Columns::kTimeLow, Columns::kDoubleHigh,
                                     Columns::kDoubleLow, Columns::kMixed)));

}  // namespace
}  // namespace ladder::test
