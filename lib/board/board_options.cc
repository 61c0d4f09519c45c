#include "board/board_options.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace ladder::detail {
namespace {

constexpr std::array<const char*, 3> kOpNames = {"set", "best", "add"};
constexpr std::array<const char*, 4> kTiesNames = {"first", "last", "id", "id-desc"};
constexpr std::array<const char*, 4> kTypeNames = {"int", "float", "decimal", "time"};
constexpr std::array<const char*, 2> kOrderNames = {"high", "low"};
constexpr std::array<const char*, 3> kVotesNames = {"none", "per-member", "one-choice"};

template <typename Enum, std::size_t kCount>
std::string NameOf(Enum value, const std::array<const char*, kCount>& names) {
  const auto index = static_cast<std::size_t>(value);
  if (index >= kCount) {
    Fail(Code::kInvalidArgument, "a board option has the unknown value " + std::to_string(index));
  }
  return names[index];
}

}  // namespace

std::vector<Setting> SettingsOf(const BoardOptions& options) {
  std::vector<Setting> settings = {
      {"the number of columns", std::to_string(options.columns.size())}};
  for (std::size_t i = 0; i < options.columns.size(); ++i) {
    const Column& column = options.columns[i];
    const std::string of_column = " of column " + std::to_string(i + 1);
    settings.push_back(
        {"the type" + of_column, NameOf(column.type, kTypeNames) +
                                     (column.decimals > 0 ? std::to_string(column.decimals) : "")});
    settings.push_back({"the order" + of_column, NameOf(column.order, kOrderNames) + " first"});
    settings.push_back({"the name" + of_column, Quote(column.name)});
  }
  settings.push_back({"op", NameOf(options.op, kOpNames)});
  settings.push_back({"ties", NameOf(options.ties, kTiesNames)});
  settings.push_back({"dense", options.dense ? "on" : "off"});
  settings.push_back({"the cap", std::to_string(options.cap)});
  settings.push_back({"votes", NameOf(options.votes, kVotesNames)});
  settings.push_back({"the id space", Quote(options.id_space)});
  settings.push_back({"the voters' id space", Quote(options.voter_space)});
  settings.push_back({"drop when empty", options.drop_when_empty ? "on" : "off"});
  return settings;
}

void ValidateName(std::string_view name, const char* what, std::size_t longest) {
  if (name.empty()) Fail(Code::kInvalidArgument, std::string(what) + " is empty");
  if (name.size() > longest) {
    Fail(Code::kInvalidArgument, std::string(what) + " of " + std::to_string(name.size()) +
                                     " bytes is past the limit of " + std::to_string(longest));
  }
}

void ValidateBoardOptions(const BoardOptions& options) {
  if (options.columns.empty() || options.columns.size() > kMaxColumns) {
    Fail(Code::kInvalidArgument, "a board has 1 to " + std::to_string(kMaxColumns) +
                                     " score columns, not " +
                                     std::to_string(options.columns.size()));
  }
  for (const Column& column : options.columns) {
    ValidateName(column.name, "a column name");
    const bool decimal = column.type == ColumnType::kDecimal;
    if (decimal ? column.decimals < 1 || column.decimals > kMaxDecimals : column.decimals != 0) {
      Fail(Code::kInvalidArgument, "column " + Quote(column.name) + " has " +
                                       std::to_string(column.decimals) +
                                       " decimals: a decimal column has 1 to " +
                                       std::to_string(kMaxDecimals) + ", and any other has 0");
    }
  }
  ValidateName(options.id_space, "an id space's name");
  ValidateName(options.voter_space, "an id space's name");
  SettingsOf(options);
  if (options.votes == Votes::kNone) return;
  if (options.columns.size() > 1 || options.columns[0].type == ColumnType::kDouble) {
    Fail(Code::kInvalidArgument, "a poll has one int64 column, for its tallies");
  }
  if (options.cap > 0 || options.drop_when_empty) {
    Fail(Code::kInvalidArgument,
         "a poll keeps every vote, so it has no cap and is not dropped when empty");
  }
}

void FailOtherOptions(const std::string& subject, const std::vector<Setting>& stored,
                      const std::vector<Setting>& wanted) {
  std::string message = subject + " exists with other options";
  const auto [own, other] =
      std::ranges::mismatch(stored, wanted, {}, &Setting::value, &Setting::value);
  if (own != stored.end())
    message += ": " + own->name + " is " + own->value + ", not " + other->value;
  Fail(Code::kConflict, message);
}

void RequireSameOptions(std::string_view name, const BoardOptions& stored,
                        const BoardOptions& wanted) {
  if (stored != wanted)
    FailOtherOptions("board " + Quote(name), SettingsOf(stored), SettingsOf(wanted));
}

}  // namespace ladder::detail
