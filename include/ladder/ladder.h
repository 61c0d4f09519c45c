// Ladder: an embedded, persistent leaderboard engine. This is the only header a program needs.
//
// No function throws, prints or ends the process; each reports failure in its result. Handles
// (Store, Board, BoardView, Series, Payout, PendingWrite, StoreSnapshot) are cheap to copy, safe to
// share between threads and safe to destroy in any order. An open store must not be used on both
// sides of a fork().
#pragma once

#include "ladder/board.h"        // IWYU pragma: export
#include "ladder/changes.h"      // IWYU pragma: export
#include "ladder/health.h"       // IWYU pragma: export
#include "ladder/limits.h"       // IWYU pragma: export
#include "ladder/loader.h"       // IWYU pragma: export
#include "ladder/log.h"          // IWYU pragma: export
#include "ladder/maintenance.h"  // IWYU pragma: export
#include "ladder/operations.h"   // IWYU pragma: export
#include "ladder/score.h"        // IWYU pragma: export
#include "ladder/seasons.h"      // IWYU pragma: export
#include "ladder/snapshot.h"     // IWYU pragma: export
#include "ladder/status.h"       // IWYU pragma: export
#include "ladder/store.h"        // IWYU pragma: export
#include "ladder/write.h"        // IWYU pragma: export
