// A small game on leagues, groups, a rolling window, rank change, rollback, the feed and profiles.
#pragma once

#include <filesystem>
#include <ostream>

namespace demo {

// Plays ten days in a new store, by a clock of its own, and tells what happens.
void PlayLiveGame(const std::filesystem::path& folder, std::ostream& out);

}  // namespace demo
