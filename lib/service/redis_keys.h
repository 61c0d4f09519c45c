// How Redis's keys are kept as boards. The server and the migration both go by this.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ladder/resp.h"
#include "service/arguments.h"

namespace ladder::service {

inline constexpr int kDatabases = 16;

// A key of database 0 is its board's name. The others have a prefix, such as "ladder:db5:".
std::string DatabasePrefix(int database);
int DatabaseOf(std::string_view board);
std::string_view KeyOf(std::string_view board);
// A key that has such a prefix already stands for itself in every database.
std::string BoardOf(int database, std::string_view key);

// A hash is a board on which all scores are zero. Its fields are the members, in the order in which
// they came, and their values are the metadata. Its id space tells it from other boards.
inline constexpr std::string_view kHashSpace = "redis-hashes";
const BoardOptions& HashOptions();
inline bool IsHash(const BoardOptions& board) { return board.id_space == kHashSpace; }

// The options of the sorted sets that Redis commands make.
class SortedSets {
 public:
  // Throws Failure for a name that no id space can have, and for a prefix that is given twice.
  explicit SortedSets(const std::vector<resp::KeySpace>& spaces = {});

  const BoardOptions& For(std::string_view board) const;
  // For a result of other keys, whose members are of this space.
  BoardOptions For(std::string_view board, std::string_view usual_space) const;

 private:
  std::vector<std::pair<std::string, BoardOptions>> by_prefix_;  // The longest first.
  BoardOptions plain_;
};

Parameter KeySpaceParameter();
std::vector<resp::KeySpace> ReadKeySpaces(const Arguments& arguments);

}  // namespace ladder::service
