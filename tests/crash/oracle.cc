#include "crash/oracle.h"

#include <ladder/maintenance.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "support/stores.h"

namespace ladder::test {
namespace {

std::array<char, 256> replay_text;
std::size_t replay_size = 0;

void PrintReplayNote(int signal) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, replay_text.data(), replay_size);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void DemandRow(const std::string& board, const Standing& found, const Standing& expected) {
  if (found == expected) return;
  std::ostringstream text;
  text << "board " << board << " has ";
  PrintTo(found, &text);
  text << " in place of ";
  PrintTo(expected, &text);
  throw Violation(text.str());
}

Status CompareBoard(const Store& store, const std::string& name, const ModelBoard& model) {
  const Result<Board> board = store.OpenBoard(name);
  Demand(board.status().code() != Code::kNotFound, "board " + name + " is missing");
  if (!board.ok()) return board.status();
  Demand(board->options() == model.options(), "board " + name + " has other options");
  const std::vector<Standing> expected = model.Standings();
  const Result<std::vector<Standing>> rows = board->Top(kMaxRows);
  Status first_error = rows.status();
  if (rows.ok()) {
    DemandBetween(expected.size(), rows->size(), expected.size(), "the size of board " + name);
    for (std::size_t i = 0; i < expected.size(); ++i) DemandRow(name, (*rows)[i], expected[i]);
  }
  for (const Standing& row : expected) {
    const Result<std::optional<Standing>> found = board->Find(row.member);
    if (found.ok()) DemandRow(name, found->value_or(Standing()), row);
    if (first_error.ok()) first_error = found.status();
  }
  return first_error;
}

}  // namespace

void Demand(bool holds, const std::string& otherwise) {
  if (!holds) throw Violation(otherwise);
}

void DemandOk(const Status& status, const std::string& doing) {
  if (!status.ok()) throw Violation(doing + " failed: " + status.ToString());
}

void DemandBetween(uint64_t least, uint64_t value, uint64_t most, const std::string& what) {
  if (least <= value && value <= most) return;
  throw Violation(what + " is " + std::to_string(value) + ", outside " + std::to_string(least) +
                  " to " + std::to_string(most));
}

Status CompareReads(const Store& store, const StoreModel& model) {
  const Result<std::vector<BoardSummary>> boards = store.ListBoards();
  Status first_error = boards.status();
  if (boards.ok()) DemandBetween(model.size(), boards->size(), model.size(), "the count of boards");
  for (const auto& [name, board] : model) {
    const Status status = CompareBoard(store, name, *board);
    if (first_error.ok()) first_error = status;
  }
  return first_error;
}

Status VerifyStore(const Store& store) {
  const Result<VerifyReport> report = Verify(store);
  if (!report.ok() || report->problems.empty()) return report.status();
  return {Code::kDamaged, report->problems.front()};
}

ReplayNote::ReplayNote(const std::string& text) {
  replay_size = (text + "\n").copy(replay_text.data(), replay_text.size());
  for (const int signal : {SIGABRT, SIGSEGV, SIGALRM}) std::signal(signal, PrintReplayNote);
  constexpr unsigned kHangSeconds = 300;
  alarm(kHangSeconds);
}

ReplayNote::~ReplayNote() {
  alarm(0);
  replay_size = 0;
}

}  // namespace ladder::test
