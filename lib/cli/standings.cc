#include "cli/standings.h"

#include <cmath>
#include <utility>

#include "cli/text.h"

namespace ladder::cli {

StandingWriter::StandingWriter(std::ostream& out, Format format, const BoardOptions& board,
                               Extra extra)
    : format_(format), board_(board), extra_(extra), writer_(out, format, Fields()) {}

std::vector<Field> StandingWriter::Fields() const {
  std::vector<Field> fields;
  if (extra_ == Extra::kLocalRank) fields.push_back({"local_rank", Field::kLiteral});
  if (extra_ == Extra::kPayout) fields = {{"key"}, {"tier", Field::kText, true}};
  fields.push_back({"rank", Field::kLiteral});
  if (extra_ == Extra::kTotal && format_ == Format::kTable) {
    fields.push_back({"of", Field::kLiteral});
  }
  fields.push_back({"position", Field::kLiteral});
  if (board_.dense) fields.push_back({"dense", Field::kLiteral});
  fields.push_back({"member"});
  if (format_ == Format::kJson) {
    fields.push_back({"score", Field::kLiteral});
    fields.push_back({"metadata", Field::kText, true});
    fields.push_back({"anonymous", Field::kLiteral, true});
    return fields;
  }
  for (const Column& column : board_.columns) {
    fields.push_back({ScoreHeading(column.name), Field::kLiteral});
  }
  return fields;
}

bool StandingWriter::Add(const Standing& row, std::vector<std::string> cells) {
  constexpr std::size_t kMostOtherFields = 8;
  cells.reserve(kMostOtherFields + board_.columns.size());
  cells.push_back(std::to_string(row.rank));
  if (extra_ == Extra::kTotal && format_ == Format::kTable) {
    cells.push_back(std::to_string(row.total));
  }
  cells.push_back(std::to_string(row.position));
  if (board_.dense) cells.push_back(std::to_string(row.dense.value_or(0)));
  cells.push_back(row.anonymous && format_ == Format::kTable ? "(erased)" : row.member);
  if (format_ == Format::kJson) {
    cells.push_back(JsonScore(row.score));
    cells.push_back(row.metadata);
    cells.emplace_back(row.anonymous ? "true" : "");
  } else {
    for (std::size_t i = 0; i < board_.columns.size(); ++i) {
      cells.push_back(FormatValue(board_.columns[i], row.score[i]));
    }
  }
  return writer_.Add(std::move(cells));
}

// Numbers go out as their own digits: a JSON library would round a decimal to a double.
std::string ValueJson(const Column& column, Value value) {
  const std::string text = FormatValue(column, value);
  const bool number = column.type != ColumnType::kTime && std::isfinite(value.AsDouble());
  return number ? text : JsonString(text);
}

std::string StandingWriter::JsonScore(const Score& score) const {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < board_.columns.size(); ++i) {
    values.push_back(ValueJson(board_.columns[i], score[i]));
  }
  return values.size() == 1 ? values[0] : '[' + Join(values, ",") + ']';
}

std::string NotRanked(std::string_view member, std::string_view board) {
  return Quote(member) + " is not ranked on " + Quote(board);
}

std::string ScoreHeading(std::string_view name) {
  constexpr std::string_view kSuffix = " (score)";
  const std::string folded = FoldName(name);
  const bool taken = folded == "local_rank" || folded == "rank" || folded == "position" ||
                     folded == "dense" || folded == "member" || folded.ends_with(kSuffix);
  return std::string(name).append(taken ? kSuffix : "");
}

bool IsExportHeader(const std::vector<std::string>& headings) {
  return headings.size() > 3 && headings[0] == "rank" && headings[1] == "position" &&
         headings[headings[2] == "dense" ? 3 : 2] == "member";
}

}  // namespace ladder::cli
