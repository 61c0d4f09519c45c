// What the kill tests and the process that they kill agree on.
//
// In the victim one thread runs a Script, while a crowd of others commits numbered tickets to two
// boards of its own. A ticket's number comes from the store, so tickets commit in order.
#pragma once

#include <ladder/ladder.h>

#include <cstdint>
#include <string>

namespace ladder::test {

// Written whole to the victim's standard output.
struct Event {
  enum Kind : uint8_t { kOpening, kOpened, kStepBegun, kStepDone, kTicketBegun, kTicketDone };

  uint64_t kind = kOpening;
  uint64_t number = 0;  // Of the step or ticket, from 1.
};

inline constexpr const char* kTicketBoard = "tickets";
inline constexpr const char* kLastTicket = "last";
inline constexpr const char* kArenaBoard = "arena";

// What a ticket submits to the arena.
inline std::string MemberOfTicket(uint64_t ticket) { return std::to_string(ticket * ticket % 601); }
inline Score ScoreOfTicket(uint64_t ticket) { return ticket % 23; }

}  // namespace ladder::test
