// Removes more rows than one commit holds, by rebuilding the board without them.
#pragma once

#include "board/board_query.h"
#include "engine/engine.h"

namespace ladder::detail {

Change RemoveByRebuilding(Engine& engine, const BoardCell& board, const RowSelection& rows);

}  // namespace ladder::detail
