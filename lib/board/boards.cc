#include "board/boards.h"

#include <array>
#include <string>

#include "format/score_codec.h"

namespace ladder::detail {
namespace {

constexpr std::array<const char*, 3> kOpNames = {"set", "best", "add"};
constexpr std::array<const char*, 4> kTiesNames = {"first", "last", "id", "id-desc"};
constexpr std::array<const char*, 4> kTypeNames = {"int", "float", "decimal", "time"};
constexpr std::array<const char*, 2> kOrderNames = {"high", "low"};

template <typename Enum, std::size_t kCount>
std::string NameOf(Enum value, const std::array<const char*, kCount>& names) {
  const auto index = static_cast<std::size_t>(value);
  if (index >= kCount) {
    Fail(Code::kInvalidArgument, "a board option has the unknown value " + std::to_string(index));
  }
  return names[index];
}

struct Setting {
  std::string name;
  std::string value;
};

// In words, so that a difference can be named. It also refuses a value that is not in its enum.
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
  return settings;
}

void ValidateName(std::string_view name, const char* what) {
  if (name.empty()) Fail(Code::kInvalidArgument, std::string(what) + " is empty");
  if (name.size() > kMaxNameBytes) {
    Fail(Code::kInvalidArgument, std::string(what) + " of " + std::to_string(name.size()) +
                                     " bytes is past the limit of " +
                                     std::to_string(kMaxNameBytes));
  }
}

}  // namespace

void ValidateBoardName(std::string_view name) { ValidateName(name, "a board name"); }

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
  SettingsOf(options);
}

void RequireSameOptions(std::string_view name, const BoardOptions& stored,
                        const BoardOptions& wanted) {
  if (stored == wanted) return;
  const std::vector<Setting> has = SettingsOf(stored);
  const std::vector<Setting> wants = SettingsOf(wanted);
  std::string message = "board " + Quote(name) + " exists with other options";
  const auto [own, other] = std::ranges::mismatch(has, wants, {}, &Setting::value, &Setting::value);
  if (own != has.end()) message += ": " + own->name + " is " + own->value + ", not " + other->value;
  Fail(Code::kConflict, message);
}

void FailNoSuchBoard(std::string_view name) {
  Fail(Code::kNotFound, "there is no board named " + Quote(name));
}

void FailDropped(const BoardCell& board) {
  Fail(Code::kNotFound, "board " + Quote(board.name) + " was dropped");
}

std::shared_ptr<BoardCell> FindBoard(Engine& engine, std::string_view name) {
  ValidateBoardName(name);
  const std::string key = RecordKey(RecordKind::kBoard, name);
  return engine.reader().Read([&](View& view) {
    const std::optional<std::string_view> record = view.Record(key);
    return record ? std::make_shared<BoardCell>(engine.boards(), name, DecodeBoard(*record))
                  : nullptr;
  });
}

std::shared_ptr<BoardCell> FindOrCreateBoard(Engine& engine, std::string_view name,
                                             const BoardOptions& options) {
  ValidateBoardOptions(options);
  // It goes round again only if another thread drops the board as soon as it is made.
  while (true) {
    if (std::shared_ptr<BoardCell> board = FindBoard(engine, name)) {
      RequireSameOptions(name, board->options, options);
      return board;
    }
    engine.committer().Commit(false,
                              [&](Draft& draft) { ReadOrCreateBoard(draft, name, options); });
  }
}

std::vector<BoardSummary> ListBoards(Engine& engine) {
  std::vector<BoardSummary> boards;
  engine.reader().ScanRecords(
      PrefixRange(RecordKey(RecordKind::kBoard)), [&](std::string_view key, std::string_view) {
        // Read again, so that the options and the size are of one state.
        std::optional<BoardSummary> board =
            engine.reader().Read([&](View& view) -> std::optional<BoardSummary> {
              const std::optional<std::string_view> value = view.Record(key);
              if (!value) return std::nullopt;
              BoardRecord record = DecodeBoard(*value);
              return BoardSummary{std::string(key.substr(1)), std::move(record.options),
                                  view.Size(record.trees.entries)};
            });
        if (board) boards.push_back(std::move(*board));
        return true;
      });
  return boards;
}

std::optional<BoardRecord> ReadBoard(Draft& draft, std::string_view name) {
  draft.RequireNotRebuilding(name);
  const std::optional<std::string> record = draft.Record(RecordKey(RecordKind::kBoard, name));
  return record ? std::optional(DecodeBoard(*record)) : std::nullopt;
}

void WriteBoard(Draft& draft, std::string_view name, const BoardRecord& board) {
  draft.SetRecord(RecordKey(RecordKind::kBoard, name), EncodeBoard(board));
}

BoardRecord ReadOrCreateBoard(Draft& draft, std::string_view name, const BoardOptions& options) {
  if (std::optional<BoardRecord> stored = ReadBoard(draft, name)) {
    RequireSameOptions(name, stored->options, options);
    return std::move(*stored);
  }
  BoardRecord board{draft.TakeSerial(), options, NewTrees(draft, options)};
  WriteBoard(draft, name, board);
  return board;
}

void DropBoard(Draft& draft, std::string_view name) {
  ValidateBoardName(name);
  const std::optional<BoardRecord> board = ReadBoard(draft, name);
  if (!board) FailNoSuchBoard(name);
  draft.SetRecord(RecordKey(RecordKind::kBoard, name), std::nullopt);
  MarkGarbage(draft, board->trees, true);
}

BoardTrees NewTrees(Draft& draft, const BoardOptions& options) {
  BoardTrees trees;
  trees.entries = TreeId(draft.TakeSerial(), options.columns.size(), TiesByArrival(options.ties));
  if (options.dense) trees.distinct = TreeId(draft.TakeSerial(), options.columns.size(), true);
  return trees;
}

void MarkGarbage(Draft& draft, BoardTrees trees, bool garbage) {
  for (const TreeId tree : {trees.entries, trees.distinct}) {
    if (!tree) continue;
    draft.SetRecord(RecordKey(RecordKind::kGarbage, tree),
                    garbage ? std::optional<std::string_view>("") : std::nullopt);
  }
}

}  // namespace ladder::detail
