#include "live_game.h"

#include <ladder/ladder.h>

#include <array>
#include <atomic>
#include <iomanip>
#include <random>

#include "check.h"

namespace demo {
namespace {

using std::chrono::days;
using std::chrono::hours;

constexpr int kRacers = 120;
constexpr std::array kCountries = {"NZ", "BR", "JP"};
constexpr std::array kGuilds = {"owls", "foxes", "otters", "crows"};

std::string Racer(int number) { return "racer-" + std::to_string(number); }

ladder::SeriesOptions CupOptions() {
  ladder::SeriesOptions cup;
  cup.schedule = ladder::Schedule::Weekly();
  cup.board.op = ladder::Op::kAdd;
  for (const char* name : {"bronze", "silver", "gold"})
    cup.board.league.divisions.push_back({name, {2}, {2}});
  cup.board.league.cohort = 8;
  return cup;
}

class LiveGame {
 public:
  LiveGame(const std::filesystem::path& folder, std::ostream& out)
      : out_(out),
        store_(Checked(ladder::Store::Open(folder, {.clock = [this] { return now_.load(); }}))) {
    ladder::Batch batch;
    for (int i = 0; i < kRacers; ++i) {
      batch.SetProfile(Racer(i), "Car " + std::to_string(i));
      batch.SetGroup(Racer(i), "country", kCountries.at(i % kCountries.size()));
      batch.SetGroup(Racer(i), "guild", kGuilds.at(i % kGuilds.size()));
    }
    Check(store_.Write(batch).status());
  }

  void Play() {
    for (int day = 0; day < 10; ++day, Wait(days(1))) Race(1);
    Race(1);
    Show("A cohort of the cup's second season",
         Checked(Checked(cup_.OpenSeason()).WithProfiles().Cohort(Racer(Checked(Promoted())))));
    Show("The last seven days, with the ranks at midnight", Checked(week_.WithProfiles().Top(3)));
    Show("New Zealand", Checked(points_.InGroup("country", "NZ").WithProfiles().Top(3)));
    Cheat();
    DeployABug();
    Check(store_.Close());
  }

 private:
  void Wait(hours time) { now_ = now_.load() + time; }

  // One commit feeds three boards, a cohort, a country and a guild for each racer.
  void Race(int factor) {
    ladder::Batch batch;
    for (int i = 0; i < kRacers; ++i) {
      const auto won = static_cast<int>(random_() % 25) * factor;
      batch.Submit(points_, Racer(i), won);
      if (factor > 1) continue;
      batch.Submit(week_, Racer(i), won);
      batch.Submit(cup_, Racer(i), won);
    }
    Check(store_.Write(batch).status());
  }

  ladder::Result<int> Promoted() const {
    const ladder::Board season = Checked(cup_.OpenSeason());
    for (int i = 0; i < kRacers; ++i) {
      if (Checked(season.Find(Racer(i)))->seat->division > 0) return i;
    }
    return ladder::Status(ladder::Code::kNotFound, "nobody was promoted");
  }

  void Show(const std::string& title, const std::vector<ladder::Standing>& rows) const {
    constexpr std::array kZones = {"", ", promoted", ", demoted"};
    out_ << title << '\n';
    for (const ladder::Standing& row : rows) {
      out_ << std::setw(8) << row.rank << "  " << std::left << std::setw(12)
           << (row.profile.empty() ? row.member : row.profile) << std::right << std::setw(6)
           << row.score[0].AsInt();
      if (row.previous_rank) out_ << "  was " << *row.previous_rank;
      if (row.seat) {
        out_ << "  " << cup_.options().board.league.divisions[row.seat->division].name
             << kZones.at(static_cast<std::size_t>(row.seat->zone));
      }
      out_ << '\n';
    }
  }

  void Cheat() const {
    const uint64_t position = Checked(points_.WatchTop(1, std::nullopt)).position;
    Check(points_.Submit(Racer(7), 9000).status());
    const ladder::FeedEvent event = Checked(store_.ReadFeed(position, 1)).events.at(0);
    out_ << "The feed says that " << *event.member << " went from rank " << event.before->rank
         << " to " << event.after->rank << " and overtook " << event.overtaken.at(0) << ".\n";
    Show("Guilds, with the cheater", Checked(points_.Groups("guild").Top(2)));
    Check(store_.Hide(Racer(7)).status());
    Show("Guilds, after the ban", Checked(points_.Groups("guild").Top(2)));
  }

  void DeployABug() {
    const ladder::Time deployed = now_;
    const auto state = [this] {
      return std::pair(Checked(points_.Top(kRacers)), Checked(points_.Groups("guild").Top(9)));
    };
    const auto before = state();
    Wait(hours(1));
    Race(2);
    const uint64_t reverted = Checked(points_.Revert(deployed)).count;
    if (state() != before) Fail("the revert did not restore the board");
    out_ << "A bad deploy doubled an hour's points. A revert gave " << reverted
         << " racers and their guilds their places back.\n";
  }

  std::ostream& out_;
  std::atomic<ladder::Time> now_ =
      ladder::Time(std::chrono::sys_days(std::chrono::March / 2 / 2026));
  std::minstd_rand random_{1};
  const ladder::Store store_;
  const ladder::Series cup_ = Checked(store_.OpenSeries("cup", CupOptions()));
  const ladder::Board week_ = Checked(store_.OpenBoard(
      "week", {.op = ladder::Op::kAdd, .window = {days(7), days(1)}, .mark_every = days(1)}));
  const ladder::Board points_ = Checked(store_.OpenBoard("points", {.op = ladder::Op::kAdd,
                                                                    .split_by = {"country"},
                                                                    .rollups = {{"guild"}},
                                                                    .keep_history = days(7),
                                                                    .feed = true,
                                                                    .overtaken = 1}));
};

}  // namespace

void PlayLiveGame(const std::filesystem::path& folder, std::ostream& out) {
  LiveGame(folder, out).Play();
}

}  // namespace demo
