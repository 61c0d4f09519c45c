// The catalog: creating, finding, listing and dropping boards.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/engine.h"
#include "ladder/store.h"

namespace ladder::detail {

// Each fails with kInvalidArgument, and says what is wrong.
void ValidateBoardName(std::string_view name);
void ValidateBoardOptions(const BoardOptions& options);

// Fails with kConflict, naming the first difference.
void RequireSameOptions(std::string_view name, const BoardOptions& stored,
                        const BoardOptions& wanted);
[[noreturn]] void FailNoSuchBoard(std::string_view name);
[[noreturn]] void FailDropped(const BoardCell& board);

inline BoardTrees RequireExists(const BoardCell& board, BoardTrees trees) {
  if (!trees.entries) FailDropped(board);
  return trees;
}

// Null if there is no such board.
std::shared_ptr<BoardCell> FindBoard(Engine& engine, std::string_view name);
std::shared_ptr<BoardCell> FindOrCreateBoard(Engine& engine, std::string_view name,
                                             const BoardOptions& options);
std::vector<BoardSummary> ListBoards(Engine& engine);

// Within a commit that is about to change the board.
std::optional<BoardRecord> ReadBoard(Draft& draft, std::string_view name);
void WriteBoard(Draft& draft, std::string_view name, const BoardRecord& board);
BoardRecord ReadOrCreateBoard(Draft& draft, std::string_view name, const BoardOptions& options);
void DropBoard(Draft& draft, std::string_view name);

BoardTrees NewTrees(Draft& draft, const BoardOptions& options);
// The reaper deletes trees that are marked as garbage.
void MarkGarbage(Draft& draft, BoardTrees trees, bool garbage);

}  // namespace ladder::detail
