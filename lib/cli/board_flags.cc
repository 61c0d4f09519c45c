#include "cli/board_flags.h"

#include <algorithm>
#include <utility>

#include "cli/schedule_flags.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

// In the order of the enumerators.
std::vector<std::string> OpWords() { return {"set", "best", "add"}; }
std::vector<std::string> TiesWords() { return {"first", "last", "id", "id-desc"}; }
std::vector<std::string> VotesWords() { return {"none", "per-member", "one-choice"}; }

std::string OrderWord(Order order) { return order == Order::kHighFirst ? "high" : "low"; }

std::string TypeWord(ColumnType type, int decimals) {
  if (type == ColumnType::kDecimal) return "decimal" + std::to_string(decimals);
  if (type == ColumnType::kTime) return "time";
  return type == ColumnType::kDouble ? "float" : "int";
}

bool ApplySuffix(std::string_view word, ScoreSpec& spec) {
  for (const Order order : {Order::kHighFirst, Order::kLowFirst}) {
    if (spec.order || word != OrderWord(order)) continue;
    spec.order = order;
    return true;
  }
  if (spec.type) return false;
  for (const ColumnType type : {ColumnType::kInt64, ColumnType::kDouble, ColumnType::kTime}) {
    if (word == TypeWord(type, 0)) spec.type = type;
  }
  for (int decimals = 1; decimals <= kMaxDecimals; ++decimals) {
    if (word != TypeWord(ColumnType::kDecimal, decimals)) continue;
    spec.type = ColumnType::kDecimal;
    spec.decimals = decimals;
  }
  return spec.type.has_value();
}

Result<ScoreSpec> ParseScoreSpec(std::string_view text) {
  ScoreSpec spec;
  std::string_view name = text;
  for (std::size_t colon = name.rfind(':');
       colon != std::string_view::npos && ApplySuffix(FoldName(name.substr(colon + 1)), spec);
       colon = name.rfind(':')) {
    name = name.substr(0, colon);
  }
  if (name.empty()) return Invalid("--score " + Quote(text) + " has no name");
  spec.name = Unescape(name);
  return spec;
}

Status Conflict(const std::string& stored, const std::string& flag) {
  return {Code::kConflict, "the board exists with " + stored + ", which conflicts with " + flag};
}

Status CheckColumn(const ScoreSpec& spec, const Column& column, const BoardOptions& stored) {
  const std::string has = "the column " + Quote(SpecText(column));
  if (spec.order && *spec.order != column.order) return Conflict(has, ':' + OrderWord(*spec.order));
  if (spec.type && (*spec.type != column.type || spec.decimals != column.decimals)) {
    return Conflict(has, ':' + TypeWord(*spec.type, spec.decimals));
  }
  const auto named_alike = [&](const Column& other) {
    return FoldName(other.name) == FoldName(spec.name);
  };
  if (!named_alike(column) && std::ranges::any_of(stored.columns, named_alike)) {
    return Conflict(has, "--score " + Quote(spec.name) + " in its place: keep the board's order");
  }
  return {};
}

}  // namespace

Parameter BoardParameter() { return {"BOARD", "The board's name"}; }

Parameter TiesParameter() {
  return {"--ties", "Who leads among equal scores: first (default), last, id or id-desc",
          Count::kOptional, "RULE"};
}

Parameter DenseParameter() {
  return {"--dense", "Also keep dense ranks (1, 2, 2, 3)", Count::kOptional};
}

Parameter IdSpaceParameter() {
  return {"--id-space", "What kind of thing the id names (default: players)", Count::kOptional,
          "NAME"};
}

std::vector<Parameter> NewBoardParameters() {
  return {{"--score",
           "NAME[:high|:low][:int|:float|:time|:decimalN]; repeat it for more\n"
           "columns (default: score:high:int)",
           Count::kAny, "SPEC"},
          {"--op", "What a submit does: set (default), best or add", Count::kOptional, "OP"},
          TiesParameter(),
          DenseParameter(),
          {"--cap", "Keep only the best N members", Count::kOptional, "N"},
          {"--votes", "Make it a poll, in which a voter has one vote per-member, or one-choice",
           Count::kOptional, "KIND"},
          IdSpaceParameter(),
          {"--voter-space", "The same for a poll's voters (default: players)", Count::kOptional,
           "NAME"}};
}

std::string ReadIdSpace(const Arguments& arguments) {
  return arguments.Has("--id-space") ? arguments.Id("--id-space") : std::string(kDefaultIdSpace);
}

Result<BoardOptions> ReadNewBoard(const Arguments& arguments) {
  const Result<BoardFlags> flags = ReadBoardFlags(arguments);
  if (!flags.ok()) return flags.status();
  for (const ScoreSpec& spec : flags->scores) {
    // Unless both suffixes are there, a colon in the name is most likely a misspelt one.
    const std::size_t colon = spec.name.rfind(':');
    if (colon == std::string::npos || (spec.order && spec.type)) continue;
    return Invalid("--score cannot take " + Quote(spec.name.substr(colon)) +
                   ": write NAME[:high|:low][:int|:float|:time|:decimalN], with N from 1 to " +
                   std::to_string(kMaxDecimals));
  }
  Result<BoardOptions> options = NewBoardOptions(*flags);
  if (!options.ok()) return options;
  const Result<uint64_t> cap = arguments.WholeNumber("--cap", 0);
  if (!cap.ok()) return cap.status();
  if (*cap == 0 && arguments.Has("--cap")) return Invalid("--cap must be 1 or more");
  const Result<std::optional<Votes>> votes = arguments.Choice<Votes>("--votes", VotesWords());
  if (!votes.ok()) return votes.status();
  options->cap = *cap;
  options->votes = votes->value_or(Votes::kNone);
  options->id_space = ReadIdSpace(arguments);
  if (arguments.Has("--voter-space")) options->voter_space = arguments.Id("--voter-space");
  return options;
}

Result<std::optional<Op>> ReadOp(const Arguments& arguments) {
  return arguments.Choice<Op>("--op", OpWords());
}

Result<BoardFlags> ReadBoardFlags(const Arguments& arguments) {
  const Result<std::optional<Op>> op = ReadOp(arguments);
  if (!op.ok()) return op.status();
  const Result<std::optional<Ties>> ties = arguments.Choice<Ties>("--ties", TiesWords());
  if (!ties.ok()) return ties.status();
  BoardFlags flags = {.op = *op, .ties = *ties, .dense = arguments.Has("--dense")};
  if (arguments.All("--score").size() > kMaxColumns) {
    return Invalid("--score can be given at most " + Counted(kMaxColumns, "time"));
  }
  for (const std::string& text : arguments.All("--score")) {
    Result<ScoreSpec> spec = ParseScoreSpec(text);
    if (!spec.ok()) return spec.status();
    flags.scores.push_back(std::move(*spec));
  }
  return flags;
}

Result<BoardOptions> NewBoardOptions(const BoardFlags& flags) {
  BoardOptions options;
  options.op = flags.op.value_or(options.op);
  options.ties = flags.ties.value_or(options.ties);
  options.dense = flags.dense;
  if (!flags.scores.empty()) options.columns.clear();
  for (const ScoreSpec& spec : flags.scores) {
    if (spec.type == ColumnType::kTime && !spec.order) {
      return Invalid("column " + Quote(spec.name) + " holds times, so state its direction: " +
                     "add :low to its --score if the shortest wins, or :high if the longest does");
    }
    options.columns.push_back({spec.name, spec.type.value_or(ColumnType::kInt64),
                               spec.order.value_or(Order::kHighFirst), spec.decimals});
  }
  return options;
}

Status CheckAgainstBoard(const BoardFlags& flags, const BoardOptions& stored) {
  if (flags.ties && *flags.ties != stored.ties) {
    return Conflict("ties " + TiesWord(stored.ties), "--ties " + TiesWord(*flags.ties));
  }
  if (flags.dense && !stored.dense) return Conflict("no dense ranks", "--dense");
  if (!flags.scores.empty() && flags.scores.size() != stored.columns.size()) {
    return Conflict(Counted(stored.columns.size(), "score column"),
                    Counted(flags.scores.size(), "--score flag"));
  }
  for (std::size_t i = 0; i < flags.scores.size(); ++i) {
    Status status = CheckColumn(flags.scores[i], stored.columns[i], stored);
    if (!status.ok()) return status;
  }
  return {};
}

std::string SpecText(const Column& column) {
  return column.name + ':' + OrderWord(column.order) + ':' + TypeWord(column.type, column.decimals);
}

std::string OpWord(Op op) { return OpWords()[static_cast<std::size_t>(op)]; }

std::string TiesWord(Ties ties) { return TiesWords()[static_cast<std::size_t>(ties)]; }

std::string RareOptionsText(const BoardSummary& board) {
  const BoardOptions& options = board.options;
  std::vector<std::string> parts;
  if (options.cap > 0) parts.push_back("--cap " + std::to_string(options.cap));
  if (options.votes != Votes::kNone)
    parts.push_back("--votes " + VotesWords()[static_cast<std::size_t>(options.votes)]);
  if (options.id_space != kDefaultIdSpace) parts.push_back("--id-space " + options.id_space);
  if (options.voter_space != kDefaultIdSpace)
    parts.push_back("--voter-space " + options.voter_space);
  if (options.drop_when_empty) parts.emplace_back("(dropped when empty)");
  if (board.expires) parts.push_back("(expires " + TimeText(board.expires) + ')');
  if (board.season) parts.push_back("(season, " + StateWord(*board.season) + ')');
  return Join(parts, " ");
}

}  // namespace ladder::cli
