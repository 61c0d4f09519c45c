// ladder-crash-victim FOLDER SEED: writes to a store until it is killed. See victim.h.
#include "crash/victim.h"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "api/access.h"
#include "crash/script.h"
#include "support/stores.h"

namespace ladder::test {
namespace {

void Tell(Event::Kind kind, uint64_t number = 0) {
  const Event event{kind, number};
  if (write(STDOUT_FILENO, &event, sizeof event) != sizeof event) std::_Exit(1);
}

[[noreturn]] void CommitTickets(const Store& store, bool sync) {
  const Board tickets = Must(store.OpenBoard(kTicketBoard));
  const Board arena = Must(store.OpenBoard(kArenaBoard));
  while (true) {
    uint64_t ticket = 0;
    const auto body = [&](Transaction& transaction) {
      ticket = (*Must(transaction.Submit(tickets, kLastTicket, 1, Op::kAdd)).new_score)[0].AsInt();
      Tell(Event::kTicketBegun, ticket);
      return transaction.Submit(arena, MemberOfTicket(ticket), ScoreOfTicket(ticket)).status();
    };
    Must(store.Transact(body, {sync}));
    Tell(Event::kTicketDone, ticket);
    // Leaves the script its share of the commits.
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

[[noreturn]] void WriteUntilKilled(const std::string& folder, uint64_t seed) {
  detail::Tuning tuning = TuningFor(seed);
  tuning.sync_interval = std::chrono::milliseconds(20);
  Tell(Event::kOpening);
  const Result<Store> store = detail::Access::Open(folder, {}, tuning);
  if (!store.ok()) std::_Exit(static_cast<int>(store.status().code()));
  Tell(Event::kOpened, 1);
  for (int writer = 0; writer < 6; ++writer) {
    std::thread(CommitTickets, *store, writer % 3 == 0).detach();
  }
  Script script(seed, Syncing::kSometimes);
  for (uint64_t step = 1;; ++step) {
    Tell(Event::kStepBegun, step);
    Must(Perform(*store, script.Next()));
    Tell(Event::kStepDone, step);
  }
}

}  // namespace
}  // namespace ladder::test

int main(int count, char** arguments) {
  if (count == 3) ladder::test::WriteUntilKilled(arguments[1], std::stoull(arguments[2]));
  std::cerr << "usage: ladder-crash-victim FOLDER SEED\n";
  return 1;
}
