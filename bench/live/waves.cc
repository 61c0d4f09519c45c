#include "live/waves.h"

#include <ladder/ladder.h>
#include <unistd.h>

#include <atomic>
#include <future>
#include <random>

#include "common/apart.h"
#include "common/usage.h"
#include "harness/must.h"
#include "harness/scratch_folder.h"
#include "live/games.h"

namespace ladder::bench {
namespace {

using harness::Must;
using std::chrono::days;

struct Wave {
  const char* name;
  void (*create)(Batch&);
  // It is over when this board has caught up.
  const char* board;
};

constexpr auto kWaves = std::to_array<Wave>({
    {"a league's rollover",
     [](Batch& batch) {
       SeriesOptions cup;
       cup.schedule = Schedule::Daily();
       cup.board.op = Op::kAdd;
       cup.board.league = {{{"bronze", {5}, {5}}, {"gold", {5}, {5}}}, kCohortSize};
       batch.CreateSeries("game", cup);
     },
     "game@1"},
    {"a window's step",
     [](Batch& batch) {
       batch.CreateBoard("game", {.op = Op::kAdd, .window = {days(1), days(1)}});
     },
     "game"},
    {"idle expiry",
     [](Batch& batch) { batch.CreateBoard("game", {.op = Op::kAdd, .idle_expiry = days(1)}); },
     "game"},
    {"a mark",
     [](Batch& batch) { batch.CreateBoard("game", {.op = Op::kAdd, .mark_every = days(1)}); },
     "game"},
});

struct Waits {
  double seconds = 0;
  double write_us = 0;
  double read_us = 0;
  double peak_mib = 0;
};

Waits MeasureWave(const Wave& wave, const std::filesystem::path& folder, uint64_t players) {
  std::atomic<Time> now = Time(std::chrono::sys_days(std::chrono::March / 2 / 2026));
  const Store store = Must(Store::Open(folder, {.clock = [&] { return now.load(); }}));
  Batch batch;
  wave.create(batch);
  std::mt19937_64 random(1);
  for (uint64_t player = 0; player < players; ++player) {
    batch.Submit("game", PlayerId(player), 1 + random() % 1000);
    if (batch.size() >= 1000 || player + 1 == players) Must(store.Write(std::exchange(batch, {})));
  }
  const Board board = Must(store.OpenBoard(wave.board));

  // Both pause as a game's threads do, so that the store's own have a core.
  std::atomic<bool> is_over = false;
  const auto longest = [&](const auto& call) {
    Histogram waits;
    for (std::mt19937_64 dice(2); !is_over;
         std::this_thread::sleep_for(std::chrono::microseconds(100))) {
      const Clock::time_point start = Clock::now();
      call(PlayerId(dice() % players));
      waits.Add(Clock::now() - start);
    }
    return waits.WorstMicroseconds();
  };
  auto writer = std::async(std::launch::async, longest, [&](const std::string& player) {
    batch.Clear();
    batch.Submit("game", player, 1);
    Must(store.Write(batch));
  });
  auto reader = std::async(std::launch::async, longest,
                           [&](const std::string& player) { Must(board.Find(player)); });
  const Clock::time_point start = Clock::now();
  now = now.load() + days(1);
  do {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  } while (Must(board.Summary()).catching_up);
  const double seconds = SecondsSince(start);
  is_over = true;
  const Waits waits{seconds, writer.get(), reader.get(), ReadMemory(getpid()).at("peak_rss_mib")};
  if (!Must(Verify(store)).problems.empty()) throw std::runtime_error("the store does not verify");
  return waits;
}

}  // namespace

void MeasureWaves(const std::filesystem::path& folder, uint64_t players, std::ostream& out) {
  const double fsync_us = MeasureFsyncMicroseconds(folder / "fsync");
  out << "\n| | players | seconds | a writer waits, fsyncs of " << fsync_us
      << " µs | a reader waits | peak MiB |\n|---|---:|---:|---:|---:|---:|\n";
  for (const Wave& wave : kWaves) {
    for (const uint64_t size : {players / 10, players}) {
      const harness::ScratchFolder store(folder);
      const Waits waits = RunApart([&] { return MeasureWave(wave, store.path(), size); });
      out << "| " << wave.name << " | " << size << " | " << waits.seconds << " | "
          << waits.write_us / fsync_us << " | " << waits.read_us / fsync_us << " | "
          << waits.peak_mib << " |" << std::endl;
    }
  }
}

}  // namespace ladder::bench
