// Reads what a write is about to look up before it takes the writer mutex, so that other writers do
// not wait for its disk reads. It is only for speed: what fails here fails again in the commit.
#pragma once

#include <span>
#include <string_view>

#include "board/store_core.h"
#include "command/operation.h"

namespace ladder::detail {

void FetchAhead(StoreCore& core, const BoardCell& board, std::string_view member);
void FetchAhead(StoreCore& core, std::span<const Operation> operations);

}  // namespace ladder::detail
