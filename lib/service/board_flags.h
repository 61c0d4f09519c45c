// The flags that describe a board: --score, --op, --ties and the rest.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/board.h"
#include "service/arguments.h"

namespace ladder::service {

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
Parameter ScoreParameter(std::string help);
Parameter OpParameter(std::string help);
Parameter TiesParameter();
Parameter DenseParameter();
Parameter IdSpaceParameter();
// Adds all the flags of a new board to `parameters`.
std::vector<Parameter> WithNewBoardFlags(std::vector<Parameter> parameters);

BoardFlags ReadBoardFlags(const Arguments& arguments);
std::string ReadIdSpace(const Arguments& arguments);
BoardOptions ReadNewBoard(const Arguments& arguments);

// The options of a new board, with defaults for what the flags leave out.
BoardOptions NewBoardOptions(const BoardFlags& flags);
// Fails if a flag contradicts an existing board. Columns pair up by their place, and --op is free
// to differ, as it is for a submit.
void CheckAgainstBoard(const BoardFlags& flags, const BoardOptions& stored);

// As the flags spell them.
std::string SpecText(const Column& column);
std::string OpWord(Op op);
std::string TiesWord(Ties ties);
// The flags and the state that most boards do without.
std::string RareOptionsText(const BoardSummary& board);

}  // namespace ladder::service
