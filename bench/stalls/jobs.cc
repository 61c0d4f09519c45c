#include "stalls/jobs.h"

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <thread>

#include "harness/must.h"

namespace ladder::bench {
namespace {

using harness::Must;

constexpr Time kNextDay = kStartTime + std::chrono::days(1);
constexpr uint64_t kStep = 1000;

// In byte order as in numeric order.
std::string Numbered(std::string_view prefix, uint64_t number) {
  return std::string(prefix) + std::to_string(1'000'000'000 + number);
}

void Expect(uint64_t found, uint64_t expected, const std::string& what) {
  if (found == expected) return;
  throw std::runtime_error(what + ": " + std::to_string(found) + ", not " +
                           std::to_string(expected));
}

void WriteEach(const JobSetting& job, const std::function<void(Batch&, uint64_t)>& add) {
  for (uint64_t first = 0; first < job.size; first += kStep) {
    Batch batch;
    for (uint64_t i = first; i < std::min(job.size, first + kStep); ++i) add(batch, i);
    Must(job.store.Write(batch));
  }
}

uint64_t SizeOf(const JobSetting& job, std::string_view board) {
  return Must(Must(job.store.OpenBoard(board)).Size());
}

void Nothing(const JobSetting& /*job*/) {}

void Idle(const JobSetting& job) {
  std::this_thread::sleep_for(std::chrono::milliseconds(job.size));
}

void MakeKeys(const JobSetting& job) {
  WriteEach(job, [](Batch& batch, uint64_t i) {
    batch.CreateBoard(Numbered("key", i), {});
    batch.Submit(Numbered("key", i), Numbered("player", i), 1);
  });
}

uint64_t CountKeys(const JobSetting& job) {
  return std::ranges::count_if(Must(job.store.ListBoards()), [](const BoardSummary& board) {
    return board.name.starts_with("key");
  });
}

void ExpectNoKeys(const JobSetting& job) { Expect(CountKeys(job), 0, "keys left"); }

void MakeExpiringKeys(const JobSetting& job) {
  MakeKeys(job);
  const std::string when = std::to_string(kNextDay.time_since_epoch().count());
  for (uint64_t first = 0; first < job.size; first += kStep) {
    const uint64_t end = std::min(job.size, first + kStep);
    for (uint64_t i = first; i < end; ++i) job.redis.Send({"PEXPIREAT", Numbered("key", i), when});
    for (uint64_t i = first; i < end; ++i) Expect(job.redis.Receive()->integer, 1, "PEXPIREAT");
  }
}

// The write needs the last of the deadlines to have been met.
void ExpireKeys(const JobSetting& job) {
  job.clock = kNextDay;
  Expect(job.redis.Ask({"DEL", Numbered("key", job.size - 1)})->integer, 0, "keys that DEL found");
}

void MakeSeries(const JobSetting& job) {
  WriteEach(job, [](Batch& batch, uint64_t i) {
    batch.CreateSeries(Numbered("daily", i), {.schedule = Schedule::Daily()});
    batch.Submit(Numbered("daily", i) + "@1", Numbered("player", i), 1);
  });
}

void RollOver(const JobSetting& job) {
  const Series last = Must(job.store.OpenSeries(Numbered("daily", job.size - 1)));
  job.clock = kNextDay;
  Must(last.Submit("ana", 1));
}

void ExpectSecondSeasons(const JobSetting& job) {
  for (uint64_t i = 0; i < job.size; ++i) {
    Expect(Must(Must(job.store.OpenSeries(Numbered("daily", i))).Current()).number, 2, "a season");
  }
}

void FlushAll(const JobSetting& job) { job.redis.Ask({"FLUSHALL"}); }

void VerifyLive(const JobSetting& job) {
  Expect(Must(Verify(job.store)).problems.size(), 0, "problems");
}

void ListAll(const JobSetting& job) { Expect(CountKeys(job), job.size, "boards listed"); }

void CastVotes(const JobSetting& job) {
  const Board poll = Must(job.store.OpenBoard("poll", {.votes = Votes::kPerMember}));
  WriteEach(job, [&](Batch& batch, uint64_t i) { batch.Vote(poll, "bot", Numbered("song", i)); });
}

void HideVoter(const JobSetting& job) { Must(job.store.Hide("bot")); }

void ExpectNoTallies(const JobSetting& job) {
  Expect(Must(Must(job.store.OpenBoard("poll")).CountInRange({.worst = 1})), 0, "tallies left");
}

void SealTies(const JobSetting& job) {
  const Series cup = Must(job.store.OpenSeries("cup", {.board = {.ties = Ties::kId}}));
  WriteEach(job, [&](Batch& batch, uint64_t i) { batch.Submit(cup, Numbered("player", i), 1); });
  Must(cup.Close(1));
  Must(cup.Seal(1));
}

void EraseFromTheBottom(const JobSetting& job) {
  for (uint64_t i = job.size; i > 0; --i) Must(job.store.Erase(Numbered("player", i - 1)));
}

void ExpectAnonymous(const JobSetting& job) {
  const std::vector<Standing> rows = Must(Must(job.store.OpenBoard("cup@1")).Top(job.size));
  Expect(std::ranges::count(rows, true, &Standing::anonymous), job.size, "anonymous rows");
}

void LoadTwiceTheSize(const JobSetting& job) { LoadPlayers(job.store, "source", 2 * job.size); }

void RemoveRange(const JobSetting& job) {
  Must(Must(job.store.OpenBoard("source")).RemovePositions(1, static_cast<int64_t>(job.size)));
}

void ExpectHalfLeft(const JobSetting& job) { Expect(SizeOf(job, "source"), job.size, "rows left"); }

void StoreRange(const JobSetting& job) {
  job.redis.Ask({"ZRANGESTORE", "copy", "source", "0", std::to_string(job.size - 1)});
}

void ExpectCopy(const JobSetting& job) { Expect(SizeOf(job, "copy"), job.size, "rows stored"); }

#ifndef LADDER_IS_RELEASE_1
void DoubleEveryScore(const JobSetting& job) {
  const Board board = Must(job.store.OpenBoard("source", {.keep_history = std::chrono::days(7)}));
  WriteEach(job,
            [&](Batch& batch, uint64_t i) { batch.Submit(board, Numbered("player", i), i + 1); });
  job.clock = kNextDay;
  WriteEach(job, [&](Batch& batch, uint64_t i) {
    batch.Submit(board, Numbered("player", i), 2 * i + 2);
  });
}

void RevertBoard(const JobSetting& job) {
  Expect(Must(Must(job.store.OpenBoard("source")).Revert(kStartTime)).count, job.size,
         "members reverted");
}
#endif

constexpr auto kJobs = std::to_array<StallJob>({
    {"idle", "ms", 100, 1000, Nothing, Idle, Nothing},
    {"deadlines", "keys", 4000, 40'000, MakeExpiringKeys, ExpireKeys, ExpectNoKeys},
    {"rollover", "series", 6600, 66'600, MakeSeries, RollOver, ExpectSecondSeasons},
    {"flushall", "keys", 10'000, 100'000, MakeKeys, FlushAll, ExpectNoKeys},
    {"verify", "boards", 10'000, 100'000, MakeKeys, VerifyLive, Nothing},
    {"list-boards", "boards", 10'000, 100'000, MakeKeys, ListAll, Nothing},
    {"hide-voter", "votes", 20'000, 200'000, CastVotes, HideVoter, ExpectNoTallies},
    {"erase-ties", "ids", 300, 1500, SealTies, EraseFromTheBottom, ExpectAnonymous},
    {"remove-range", "rows", 9000, 90'000, LoadTwiceTheSize, RemoveRange, ExpectHalfLeft},
#ifndef LADDER_IS_RELEASE_1
    {"revert", "members", 20'000, 200'000, DoubleEveryScore, RevertBoard, Nothing},
#endif
    {"zrangestore", "rows", 9000, 90'000, LoadTwiceTheSize, StoreRange, ExpectCopy},
});

}  // namespace

std::span<const StallJob> StallJobs() { return kJobs; }

Board LoadPlayers(const Store& store, std::string_view name, uint64_t count) {
  Loader loader = Must(store.Load(name, {}));
  for (uint64_t i = 0; i < count; ++i) Must(loader.Add("player:" + std::to_string(i), i));
  Must(loader.Finish());
  return Must(store.OpenBoard(name));
}

}  // namespace ladder::bench
