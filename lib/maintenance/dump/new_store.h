// A store that is filled with sorted files alone, with no core, journal or cache. However many
// boards it gets, it takes a few files and syncs.
#pragma once

#include <filesystem>

#include "engine/tuning.h"
#include "storage/database.h"

namespace ladder::detail {

class NewStore {
 public:
  NewStore(const std::filesystem::path& folder, const Tuning& tuning);

  Database& database() { return database_; }
  void Ingest(TableWriter& table);
  // Makes it durable at these counters, and closes it. No TableWriter may be left.
  void Finish(const Counters& counters);

 private:
  Database database_;
};

}  // namespace ladder::detail
