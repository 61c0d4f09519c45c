// One operation of a Batch: a command, and what it is addressed to.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "board/board_registry.h"
#include "ladder/write.h"

namespace ladder::detail {

class Command;

// A board, a series or an id space, by its name.
struct NamedTarget {
  std::string name;
  // The rest is set if a handle points to this. It then stands only for what was born then.
  std::shared_ptr<BoardRegistry> registry{};
  std::optional<uint64_t> birth{};
  // The board that the name stood for at the last write. Only a commit may touch it.
  std::shared_ptr<BoardCell> latest{};
};

struct Operation {
  const std::string& name() const { return board ? board->name : target->name; }

  std::shared_ptr<Command> command;  // Copies of a batch share it.
  // One of these two. They are not handles, so that a queued batch does not keep its store open.
  std::shared_ptr<BoardCell> board;
  std::shared_ptr<NamedTarget> target;
  std::string member;
  // The fields of the commands that change one entry, which so need no allocation.
  std::optional<Score> score;
  SubmitOptions options;
};

}  // namespace ladder::detail
