// Responses that go on as server-sent events. Each looks for news only after a commit, on its own
// thread, so a slow client slows nobody else.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "http/shared.h"
#include "http/wire.h"

namespace ladder::http {

// The public may not take all the streams.
enum class Audience : uint8_t { kUsers, kPublic };

// Each throws if its first look fails, before anything is sent. A later failure is the last event.

// Sends what `read` gives now, and again whenever that differs.
void StreamChanges(Wire& wire, Shared& shared, Audience audience,
                   const std::function<std::string()>& read);
// Sends the feed's events past a position. `permit` throws once the client may no longer see them.
void StreamFeed(Wire& wire, Shared& shared, uint64_t after, const std::function<void()>& permit);

}  // namespace ladder::http
