#include "cli/fixture.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "cli/run.h"
#include "cli/text.h"
#include "ladder/ladder.h"

namespace ladder::cli {

testing::AssertionResult Refused(const Reply& reply, const Words& parts) {
  if (reply.exit != 2 || !reply.out.empty()) {
    return testing::AssertionFailure() << "exit " << reply.exit << ": " << reply.out << reply.err;
  }
  for (const std::string& part : parts) {
    if (reply.err.find(part) == std::string::npos) {
      return testing::AssertionFailure() << "no `" << part << "` in: " << reply.err;
    }
  }
  return testing::AssertionSuccess();
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

CommandTest::CommandTest() {
  std::string pattern = testing::TempDir() + "ladder-cli-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) std::abort();
  folder_ = pattern;
}

CommandTest::~CommandTest() { std::filesystem::remove_all(folder_); }

Reply CommandTest::RunWords(const Words& words, const std::string& input) {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  const Exit exit = RunCommand(AllCommands(), words, {in, out, err});
  return {static_cast<int>(exit), out.str(), err.str()};
}

Reply CommandTest::Ladder(Words words, const std::string& input) const {
  words.insert(words.begin() + 1, store());
  return RunWords(words, input);
}

std::string CommandTest::Ok(const Words& words, const std::string& input) const {
  const Reply reply = Ladder(words, input);
  EXPECT_EQ(reply.exit, 0) << words[0] << ": " << reply.err;
  return reply.out;
}

std::string CommandTest::WriteFile(std::string_view name, std::string_view text) const {
  std::ofstream(folder_ / name, std::ios::binary) << text;
  return folder_ / name;
}

Reply CommandTest::Import(std::string_view text, const Words& flags) const {
  return Ladder(Words{"import", "b", WriteFile("input.csv", text)} + flags);
}

std::string CommandTest::Scores(std::string_view board) const {
  const Board opened = *Store::Open(store(), {.read_only = true})->OpenBoard(board);
  Words rows;
  for (const Standing& row : *opened.Top(1000)) {
    rows.push_back(row.member + '=' + opened.FormatScore(row.score));
  }
  return Join(rows, " ");
}

std::string CommandTest::Imported(std::string_view text, const Words& flags) const {
  std::filesystem::remove_all(store());
  const Reply reply = Import(text, flags);
  if (reply.exit != 0) return reply.err;
  const Board board = *Store::Open(store(), {.read_only = true})->OpenBoard("b");
  std::string specs;
  for (const Column& column : board.options().columns) specs += service::SpecText(column) + ' ';
  return specs + Scores();
}

}  // namespace ladder::cli
