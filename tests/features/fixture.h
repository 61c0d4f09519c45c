// A store with tiny sizes and a clock that the test sets.
#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "engine/fixture.h"

namespace ladder::test {

using namespace std::literals;  // NOLINT(google-build-using-namespace): every test here spells
                                // times.

inline Time At(int year, unsigned month, unsigned day, std::chrono::minutes time = {}) {
  return std::chrono::sys_days(std::chrono::year(year) / std::chrono::month(month) /
                               std::chrono::day(day)) +
         time;
}

// As in "ana=12 bo=3 ?=1", best first. An anonymous row is "?".
inline std::string Rows(const BoardView& board) {
  std::string text;
  for (const Standing& row : Must(board.Top(kMaxRows))) {
    text += (text.empty() ? "" : " ") + (row.anonymous ? "?" + row.member : row.member) + "=" +
            board.FormatScore(row.score);
  }
  return text;
}

class FeatureFixture : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(Must(Verify(store_)).problems, std::vector<std::string>()); }

  Store Open(bool read_only = false) {
    const StoreOptions options{.read_only = read_only, .clock = [this] { return now_.load(); }};
    detail::Tuning tuning = TinyTuning(options);
    tuning.sync_interval = {};
    return OpenTuned(path_, tuning, options);
  }
  // Goes on in a copy of the files as a killed process leaves them.
  void KillAndReopen(bool read_only = false) {
    const std::filesystem::path copy = folder_ / ("copy-" + std::to_string(++copies_));
    CopyAsKilled(path_, copy);
    path_ = copy;
    store_ = Open(read_only);
  }
  Board Named(const std::string& name) const { return Must(store_.OpenBoard(name)); }

  std::atomic<Time> now_ = At(2026, 3, 8, 12h);
  ScratchFolder folder_;
  std::filesystem::path path_ = folder_ / "store";
  int copies_ = 0;
  Store store_ = Open();
};

}  // namespace ladder::test
