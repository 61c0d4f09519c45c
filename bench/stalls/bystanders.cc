#include "stalls/bystanders.h"

#include <algorithm>
#include <thread>

#include "harness/must.h"

namespace ladder::bench {
namespace {

constexpr auto kPause = std::chrono::milliseconds(1);
constexpr uint64_t kQuietWrites = 200;

// A season, because FLUSHALL drops every other board.
Board OpenSeasonWithMember(const Store& store, std::string_view name) {
  const Series series = harness::Must(store.OpenSeries(name, {.board = {.op = Op::kAdd}}));
  harness::Must(series.Submit("bystander", 1));
  return harness::Must(series.OpenSeason());
}

}  // namespace

Bystanders::Bystanders(const Store& store) {
  const Board read = OpenSeasonWithMember(store, "read");
  const Board written = OpenSeasonWithMember(store, "written");
  harness::Must(read.Find("bystander"));
  reader_ = std::async(std::launch::async, [this, read] {
    return LongestCall([&] { harness::Must(read.Find("bystander")); });
  });
  writer_ = std::async(std::launch::async, [this, written, last = store.GetMetrics().last_commit] {
    uint64_t previous = last;
    return LongestCall([&] {
      const uint64_t commit = harness::Must(written.Submit("bystander", 1)).commit;
      ++quiet_writes_;
      if (commit != previous + 1) {
        other_commit_ = Clock::now();
        quiet_writes_ = 0;
      }
      previous = commit;
    });
  });
}

Clock::time_point Bystanders::AwaitQuiet() {
  quiet_writes_ = 0;
  // The writer ends early only by failing, which Stop reports.
  while (quiet_writes_ < kQuietWrites && writer_.wait_for(kPause) != std::future_status::ready) {
  }
  return other_commit_;
}

Waits Bystanders::Stop() {
  stopping_ = true;
  return {writer_.get(), reader_.get()};
}

double Bystanders::LongestCall(const std::function<void()>& call) const {
  double longest = 0;
  while (!stopping_) {
    const Clock::time_point start = Clock::now();
    call();
    longest = std::max(longest, SecondsSince(start) * 1e6);
    std::this_thread::sleep_for(kPause);
  }
  return longest;
}

}  // namespace ladder::bench
