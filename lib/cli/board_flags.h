// The flags that describe a board: --score, --op, --ties and the rest.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "ladder/board.h"

namespace ladder::cli {

// NAME[:high|:low][:int|:float|:time|:decimalN]. What is not a known suffix is part of the name.
struct ScoreSpec {
  std::string name;
  std::optional<Order> order{};
  std::optional<ColumnType> type{};
  int decimals = 0;
};

// What the user stated, and nothing more.
struct BoardFlags {
  std::vector<ScoreSpec> scores;
  std::optional<Op> op;
  std::optional<Ties> ties;
  bool dense = false;
};

Parameter BoardParameter();
Parameter TiesParameter();
Parameter DenseParameter();
Parameter IdSpaceParameter();
std::vector<Parameter> NewBoardParameters();

Result<std::optional<Op>> ReadOp(const Arguments& arguments);
Result<BoardFlags> ReadBoardFlags(const Arguments& arguments);

std::string ReadIdSpace(const Arguments& arguments);
// From NewBoardParameters.
Result<BoardOptions> ReadNewBoard(const Arguments& arguments);

// The options of a new board, with defaults for what the flags leave out.
Result<BoardOptions> NewBoardOptions(const BoardFlags& flags);
// Names a flag that contradicts an existing board. Columns pair up by their place, and --op is free
// to differ, as it is for a submit.
Status CheckAgainstBoard(const BoardFlags& flags, const BoardOptions& stored);

// As the flags spell them.
std::string SpecText(const Column& column);
std::string OpWord(Op op);
std::string TiesWord(Ties ties);
// The flags and the state that most boards do without.
std::string RareOptionsText(const BoardSummary& board);

}  // namespace ladder::cli
