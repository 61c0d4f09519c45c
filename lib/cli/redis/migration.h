// Moving a sorted set from Redis into a board, and a board back.
#pragma once

#include <ostream>
#include <string>

#include "cli/command.h"
#include "cli/redis/source.h"
#include "cli/session.h"
#include "ladder/board.h"

namespace ladder::cli {

// With the password and the working folder of the session.
RedisAddress ReadRedisUrl(std::string_view url, Session& session);

// Takes the arguments of `import`, whose FILE is a URL. On failure the store is as it was.
LoadReport ImportFromRedis(const Arguments& arguments, Session& session);

// Writes ZADD commands, as `redis-cli --pipe` takes them.
void ExportToRedis(const Board& board, const std::string& key, Session& session);

}  // namespace ladder::cli
