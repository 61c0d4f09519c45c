// Seasons: a series of boards on a schedule, and paying out the finished ones.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ladder/board.h"
#include "ladder/score.h"
#include "ladder/status.h"
#include "ladder/write.h"

namespace ladder {

namespace detail {
struct PayoutCell;
}

// Seasons change at `time_of_day`, local time, every so many days or months from the date `from`.
// A local time that occurs twice counts the first time, and one that is skipped counts when the
// clocks jump. A day that a month lacks is its last. No season ends before one period after `from`.
struct Schedule {
  enum class Unit : uint8_t { kManual, kDays, kMonths };

  static Schedule Daily(std::string zone = "UTC") { return {Unit::kDays, 1, std::move(zone)}; }
  static Schedule Weekly(std::string zone = "UTC",
                         std::chrono::weekday first = std::chrono::Monday) {
    return EveryDays(7, std::chrono::sys_days(std::chrono::January / first[1] / 1970),
                     std::move(zone));
  }
  static Schedule Monthly(std::string zone = "UTC") { return {Unit::kMonths, 1, std::move(zone)}; }
  static Schedule EveryDays(uint32_t days, std::chrono::year_month_day from,
                            std::string zone = "UTC") {
    return {Unit::kDays, days, std::move(zone), from};
  }

  Unit unit = Unit::kManual;  // A manual season lasts until it is closed.
  uint32_t every = 1;
  std::string zone = "UTC";  // An IANA name, such as "America/New_York".
  std::chrono::year_month_day from = std::chrono::January / 1 / 1970;
  std::chrono::minutes time_of_day{0};

  friend bool operator==(const Schedule&, const Schedule&) = default;
};

// Store::ChangeSeries can change `grace` and `keep`. The rest is fixed when a series is created.
struct SeriesOptions {
  // Not in braces: g++ 12 would destroy these twice if a later field's initializer throws.
  BoardOptions board = BoardOptions();
  Schedule schedule = Schedule();
  // How long after its end a season still takes the writes that name it.
  std::chrono::milliseconds grace{0};
  // Drops a season once this many later ones have ended. One that has members and is not paid yet
  // stays until it is, unless `drop_unpaid`. Left out, all are kept.
  std::optional<uint32_t> keep{};
  bool drop_unpaid = false;

  friend bool operator==(const SeriesOptions&, const SeriesOptions&) = default;
};

// What is left out stays as it is.
struct SeriesChange {
  std::optional<uint32_t> keep{};
  bool keep_all = false;                             // Not together with `keep`.
  std::optional<std::chrono::milliseconds> grace{};  // For the seasons that end from now on.
};

struct SeriesSummary {
  std::string name;
  SeriesOptions options;
};

struct Season {
  uint64_t number = 0;  // From 1. A period that passes while the store is down gets no season.
  std::string board;    // Its board's name: the series' name, "@" and the number.
  SeasonState state = SeasonState::kOpen;
  Time start{};
  std::optional<Time> end;  // Of the open season, the next rollover, unless the series is manual.
  uint64_t size = 0;
  uint64_t acknowledged = 0;  // Rows of its payout.
};

// A member gets the first tier of a list that it qualifies for, so tied members get the same. In a
// league, a rank or a percentage stands for a place in the cohort, which no two members share.
struct Tier {
  enum class By : uint8_t { kRank, kPercent, kScore };

  // This shared rank or a better one.
  static Tier Rank(std::string name, uint64_t rank) { return {std::move(name), By::kRank, rank}; }
  // A rank within this share of the members, rounded up.
  static Tier TopPercent(std::string name, double percent) {
    return {std::move(name), By::kPercent, percent};
  }
  // This score or a better one.
  static Tier Reaching(std::string name, const Score& score) {
    return {std::move(name), By::kScore, score};
  }
  // In a league: this place or a better one, in a cohort of this division.
  static Tier Place(std::string name, std::string division, uint64_t place) {
    return {std::move(name), By::kRank, place, std::move(division)};
  }

  std::string name;
  By by = By::kRank;
  Score limit{};
  std::string division{};  // If set, the tier is only for that division of a league.
};

struct PayoutRow : Standing {
  std::string tier;  // Empty if it is in none.
  // The same at every delivery of this member's row of this season, in every copy of the store,
  // even one that was restored and sealed again. It is unlike that of any other row in any store. A
  // row that is erased during the payout comes again as anonymous, with another key.
  std::string key;
  // The member has been hidden since the seal. Its row keeps its rank, so the host decides.
  bool hidden = false;
};

// A durable walk over a sealed season or board. A row is delivered until it is acknowledged, so
// after a crash some may come again: have the wallet ignore a key that it has seen.
class Payout {
 public:
  // Up to `count` rows after the last acknowledged one. Empty once the season is paid.
  Result<std::vector<PayoutRow>> Next(std::size_t count) const;
  // Acknowledges every row up to this position. An earlier position changes nothing.
  Status Acknowledge(uint64_t position, const WriteOptions& write = {}) const;

 private:
  friend struct detail::Access;
  Payout() = default;

  std::shared_ptr<detail::StoreState> store_;
  std::shared_ptr<detail::PayoutCell> cell_;
};

// Exactly one season is open at any time, by StoreOptions::clock. A rollover takes constant time,
// and no season ever goes back to an earlier state, whatever the clock does.
class Series {
 public:
  const std::string& name() const;
  const SeriesOptions& options() const;

  // These write to the open season, as Board's do. To name a season, write to its board.
  Result<Change> Submit(std::string_view member, const Score& score,
                        const SubmitOptions& options = {}, const WriteOptions& write = {}) const;
  Result<Change> Submit(std::string_view member, const Score& score, NamedOp auto op) const {
    return Submit(member, score, SubmitOptions{.op = op});
  }
  Result<Change> Vote(std::string_view voter, std::string_view member,
                      const VoteOptions& options = {}, const WriteOptions& write = {}) const;
  Result<Change> Retract(std::string_view voter, std::string_view member,
                         const WriteOptions& write = {}) const;

  // As BoardView::Cohort, in the latest season.
  Result<std::vector<Standing>> Cohort(std::string_view member) const;

  // The latest season. Only a store that cannot write, and so cannot roll over, may find it ended.
  Result<Season> Current() const;
  // All that are kept, oldest first.
  Result<std::vector<Season>> Seasons() const;
  // A season's board, the latest by default. The handle stays with that season.
  Result<Board> OpenSeason(std::optional<uint64_t> number = std::nullopt) const;

  // Ends the season now, if it is still open. The next one runs up to the scheduled boundary.
  Status Close(uint64_t season, const WriteOptions& write = {}) const;
  // For good, and synced. Fails with kConflict until the season and its grace period are over.
  Status Seal(uint64_t season) const;
  // Starts or resumes the payout of a sealed season. No tiers mean those that it was started
  // with. Once a row is acknowledged, other tiers fail with kConflict.
  Result<Payout> OpenPayout(uint64_t season, const std::vector<Tier>& tiers) const;

 private:
  friend struct detail::Access;
  Series() = default;

  std::shared_ptr<detail::StoreState> store_;
  std::shared_ptr<detail::SeriesCell> cell_;
};

}  // namespace ladder
