// The rules of a league that depend on nothing stored.
#pragma once

#include <algorithm>
#include <cstdint>

#include "board/board_options.h"
#include "board/partition.h"
#include "format/score_codec.h"
#include "ladder/board.h"

namespace ladder::detail {

inline constexpr int kCohortBits = 24;
inline Partition PartitionOfCohort(uint32_t division, uint32_t cohort) {
  return division << kCohortBits | cohort;
}
inline uint8_t DivisionOf(Partition partition) {
  return static_cast<uint8_t>(partition >> kCohortBits);
}

inline uint32_t LeastCohort(const LeagueOptions& league) {
  return league.min_cohort > 0 ? league.min_cohort : std::max<uint32_t>(2, league.cohort / 6);
}

// The one function behind both the zones that rows show and the result. A short cohort's zones
// shrink in proportion. Rounding one up and the other down keeps them apart.
inline Seat SeatAt(const BoardOptions& options, Partition partition, uint64_t place, uint64_t size,
                   const Score& score) {
  const LeagueOptions& league = options.league;
  const uint8_t division = DivisionOf(partition);
  if (division >= league.divisions.size()) Fail(Code::kDamaged, "a cohort is in no division");
  const Division& rules = league.divisions[division];
  const uint64_t counted = std::min<uint64_t>(size, league.cohort);
  const uint64_t up =
      (MembersIn(rules.promote, league.cohort) * counted + league.cohort - 1) / league.cohort;
  const uint64_t down = MembersIn(rules.demote, league.cohort) * counted / league.cohort;
  bool has_scored = false;
  for (std::size_t i = 0; i < score.size(); ++i) has_scored |= score[i].AsDouble() != 0;

  Seat seat{partition % (1U << kCohortBits), static_cast<uint16_t>(place), division};
  if (place <= up && has_scored && &rules != &league.divisions.back()) {
    seat.zone = Zone::kPromote;
  } else if (place + down > size && division > 0) {
    seat.zone = Zone::kDemote;
  }
  return seat;
}

inline uint8_t NextDivision(const Seat& seat) {
  if (seat.zone == Zone::kStay) return seat.division;
  return static_cast<uint8_t>(seat.division + (seat.zone == Zone::kPromote ? 1 : -1));
}

}  // namespace ladder::detail
