// The operations of a Batch, and how they become one commit.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "ladder/write.h"

namespace ladder::detail {

struct Operation {
  enum class Kind : uint8_t { kSubmit, kRemove, kSetMetadata, kRequire };

  Kind kind = Kind::kSubmit;
  // The cell and not the handle, so that a queued batch does not keep its store open.
  std::shared_ptr<BoardCell> board;
  std::string member;
  std::optional<Score> score;
  SubmitOptions options;
};

// Fails with kInvalidArgument for a board of another store.
void RequireOwnBoard(const Engine& engine, const BoardCell& board);

// A failure names the operation.
std::vector<Change> ResolveOperations(const Engine& engine, Draft& draft,
                                      const std::vector<Operation>& operations);

}  // namespace ladder::detail
