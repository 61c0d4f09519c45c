// Submits a score for a member to the store in a folder, and prints the member's rank.
#include <ladder/ladder.h>

#include <cstdio>
#include <cstdlib>

namespace {

int Report(const ladder::Status& status) {
  std::puts(status.ToString().c_str());
  return EXIT_FAILURE;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return EXIT_FAILURE;
  const auto store = ladder::Store::Open(argv[1]);
  if (!store.ok()) return Report(store.status());
  const auto board = store->OpenBoard("arena", ladder::BoardOptions{});
  if (!board.ok()) return Report(board.status());
  const auto score = board->ParseScore(argv[3]);
  if (!score.ok()) return Report(score.status());
  const auto change = board->Submit(argv[2], *score, {.ranks = true});
  if (!change.ok()) return Report(change.status());
  std::printf("rank %d\n", static_cast<int>(change->new_rank.value_or(0)));
}
