// The seats of one season of a league, within one commit.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "features/leagues/zones.h"

namespace ladder::detail {

inline constexpr Side kCohorts{9};
inline constexpr Side kRegister{10};
// By a series' name: the number of the season that holds its register.
inline constexpr RecordKind kRegisterHolderRecord{'x'};
inline constexpr Owned kLastCohortRecord{'l'};  // Of each division.
inline constexpr Owned kKeptSeatRecord{'s'};    // Of a member that was removed or hidden.
inline constexpr Owned kCarriedRecord{'u'};     // The partitions below this are in the register.
inline constexpr uint64_t kAllCarried = uint64_t{1} << 32;

// Nullopt if the id has no row.
std::optional<Seat> SeatOf(View& view, const BoardOptions& options, const BoardTrees& trees,
                           std::string_view id);

struct LastCohort {
  uint32_t number = 0;
  uint32_t seats = 0;
  std::vector<std::string> guests;  // They play in it until they are enough for the next.
};
LastCohort DecodeLastCohort(std::string_view value);

class LeagueSeason {
 public:
  LeagueSeason(StoreTxn& txn, const BoardCell& season);

  // Makes the member's row in its cohort follow its visible entry. The first one seats it.
  void Follow(std::string_view member, const std::optional<EntryValue>& visible);
  void Erase(std::string_view member);
  bool Knows(std::string_view member);
  // Copies the results of about `units` members into the register. Says whether it has finished.
  bool CarryOver(std::size_t units);

 private:
  // What the register knows of a member.
  struct Registration {
    uint64_t season = 0;
    uint8_t division = 0;
    bool is_result = false;  // Otherwise it is the division in which the member played.
  };

  std::string_view series() const { return SeriesOfName(season_.name).value_or(""); }
  uint64_t Number();
  TreeId Register();
  std::optional<Registration> Registered(std::string_view member);
  void WriteRegistration(std::string_view member, const Registration& registration);
  void NoteResult(std::string_view member, uint8_t division);
  std::size_t CarryCohort(Partition cohort);

  uint8_t DivisionFor(std::string_view member);
  Partition NewSeat(std::string_view member);
  void MoveGuest(std::string_view member, Partition to);
  std::string LastCohortKey(uint8_t division) const;
  void WriteLastCohort(uint8_t division, const LastCohort& last);

  StoreTxn& txn_;
  const BoardCell& season_;
  const BoardState state_;
  const TreeId cohorts_;
  TreeId register_;  // Once it has been looked up.
};

}  // namespace ladder::detail
