#include "service/redis_keys.h"

#include <algorithm>

#include "service/errors.h"
#include "service/number.h"
#include "service/text.h"

namespace ladder::service {
namespace {

constexpr std::string_view kDatabaseMark = "ladder:db";

}  // namespace

std::string DatabasePrefix(int database) {
  return database == 0 ? "" : std::string(kDatabaseMark) + std::to_string(database) + ':';
}

int DatabaseOf(std::string_view board) {
  if (!board.starts_with(kDatabaseMark)) return 0;
  const std::string_view rest = board.substr(kDatabaseMark.size());
  const int database = ParseNumber<int>(rest.substr(0, rest.find(':'))).value_or(0);
  if (database < 0 || database >= kDatabases) return 0;
  const std::string prefix = DatabasePrefix(database);
  return board.starts_with(prefix) && board.size() > prefix.size() ? database : 0;
}

std::string_view KeyOf(std::string_view board) {
  return board.substr(DatabasePrefix(DatabaseOf(board)).size());
}

std::string BoardOf(int database, std::string_view key) {
  return DatabasePrefix(key.empty() || DatabaseOf(key) != 0 ? 0 : database).append(key);
}

const BoardOptions& HashOptions() {
  // Never destroyed, because a server may still run while the process exits.
  static const auto* const kOptions =
      new BoardOptions{.id_space = std::string(kHashSpace), .drop_when_empty = true};
  return *kOptions;
}

SortedSets::SortedSets(const std::vector<resp::KeySpace>& spaces) {
  plain_.columns[0].type = ColumnType::kDouble;
  plain_.ties = Ties::kIdDesc;
  plain_.drop_when_empty = true;
  for (const auto& [prefix, id_space] : spaces) {
    if (id_space.empty() || id_space.size() > kMaxNameBytes || id_space == kHashSpace)
      FailInvalid(Quote(id_space) + " cannot be the id space of sorted sets");
    if (std::ranges::count(spaces, prefix, &resp::KeySpace::prefix) > 1)
      FailInvalid("the prefix " + Quote(prefix) + " has more than one id space");
    by_prefix_.emplace_back(prefix, plain_).second.id_space = id_space;
  }
  std::ranges::sort(by_prefix_, std::greater(), [](const auto& each) { return each.first.size(); });
}

const BoardOptions& SortedSets::For(std::string_view board) const {
  for (const auto& [prefix, options] : by_prefix_) {
    if (KeyOf(board).starts_with(prefix)) return options;
  }
  return plain_;
}

BoardOptions SortedSets::For(std::string_view board, std::string_view usual_space) const {
  BoardOptions options = For(board);
  if (&For(board) == &plain_) options.id_space = usual_space;
  return options;
}

Parameter KeySpaceParameter() {
  constexpr std::size_t kMostPrefixes = 100;
  return {"--key-space",
          {Type::kText},
          "The id space of new sorted sets whose keys have a prefix, such as guild:=guilds",
          "PREFIX=SPACE",
          0,
          kMostPrefixes};
}

std::vector<resp::KeySpace> ReadKeySpaces(const Arguments& arguments) {
  std::vector<resp::KeySpace> spaces;
  for (const std::string& text : arguments.All("--key-space")) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos)
      FailInvalid("--key-space must be PREFIX=SPACE, such as guild:=guilds, not " + Quote(text));
    spaces.push_back(
        {Unescape(Trim(text.substr(0, equals))), Unescape(Trim(text.substr(equals + 1)))});
  }
  static_cast<void>(SortedSets(spaces));
  return spaces;
}

}  // namespace ladder::service
