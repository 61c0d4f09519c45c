#include "service/board_flags.h"

#include <algorithm>
#include <utility>

#include "service/errors.h"
#include "service/live_flags.h"
#include "service/schedule_flags.h"
#include "service/text.h"

namespace ladder::service {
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

ScoreSpec ParseScoreSpec(std::string_view text) {
  ScoreSpec spec;
  std::string_view name = text;
  for (std::size_t colon = name.rfind(':');
       colon != std::string_view::npos && ApplySuffix(FoldName(name.substr(colon + 1)), spec);
       colon = name.rfind(':')) {
    name = name.substr(0, colon);
  }
  if (name.empty()) FailInvalid("--score " + Quote(text) + " has no name");
  spec.name = Unescape(name);
  return spec;
}

[[noreturn]] void FailConflict(const std::string& stored, const std::string& flag) {
  throw Failure{
      {Code::kConflict, "the board exists with " + stored + ", which conflicts with " + flag}};
}

void CheckColumn(const ScoreSpec& spec, const Column& column, const BoardOptions& stored) {
  const std::string has = "the column " + Quote(SpecText(column));
  if (spec.order && *spec.order != column.order) FailConflict(has, ':' + OrderWord(*spec.order));
  if (spec.type && (*spec.type != column.type || spec.decimals != column.decimals)) {
    FailConflict(has, ':' + TypeWord(*spec.type, spec.decimals));
  }
  const auto named_alike = [&](const Column& other) {
    return FoldName(other.name) == FoldName(spec.name);
  };
  if (!named_alike(column) && std::ranges::any_of(stored.columns, named_alike)) {
    FailConflict(has, "--score " + Quote(spec.name) + " in its place: keep the board's order");
  }
}

}  // namespace

Parameter BoardParameter() { return Required("BOARD", {}, "The board's name"); }

Parameter ScoreParameter(std::string help) {
  return {"--score", {Type::kText}, std::move(help), "SPEC", 0, kMaxColumns};
}

Parameter OpParameter(std::string help) {
  return {"--op", OneOf(OpWords()), std::move(help), "OP"};
}

Parameter TiesParameter() {
  return {"--ties", OneOf(TiesWords()),
          "Who leads among equal scores: first (default), last, id or id-desc", "RULE"};
}

Parameter DenseParameter() { return Flag("--dense", "Also keep dense ranks (1, 2, 2, 3)"); }

Parameter IdSpaceParameter() {
  return {"--id-space", {}, "What kind of thing the id names (default: players)", "NAME"};
}

std::vector<Parameter> WithNewBoardFlags(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {ScoreParameter("NAME[:high|:low][:int|:float|:time|:decimalN]; repeat it for more\n"
                      "columns (default: score:high:int)"),
       OpParameter("What a submit does: set (default), best or add"),
       TiesParameter(),
       DenseParameter(),
       {"--cap", {Type::kCount, 1}, "Keep only the best N members", "N"},
       {"--votes", OneOf(VotesWords()),
        "Make it a poll, in which a voter has one vote per-member, or one-choice", "KIND"},
       IdSpaceParameter(),
       {"--voter-space", {}, "The same for a poll's voters (default: players)", "NAME"}});
  return WithLiveFlags(std::move(parameters));
}

std::string ReadIdSpace(const Arguments& arguments) {
  return arguments.Has("--id-space") ? arguments.Text("--id-space") : std::string(kDefaultIdSpace);
}

BoardOptions ReadNewBoard(const Arguments& arguments) {
  const BoardFlags flags = ReadBoardFlags(arguments);
  for (const ScoreSpec& spec : flags.scores) {
    // Unless both suffixes are there, a colon in the name is most likely a misspelt one.
    const std::size_t colon = spec.name.rfind(':');
    if (colon == std::string::npos || (spec.order && spec.type)) continue;
    FailInvalid("--score cannot take " + Quote(spec.name.substr(colon)) +
                ": write NAME[:high|:low][:int|:float|:time|:decimalN], with N from 1 to " +
                std::to_string(kMaxDecimals));
  }
  BoardOptions options = NewBoardOptions(flags);
  options.cap = arguments.Get<uint64_t>("--cap").value_or(0);
  options.votes = arguments.Get<Votes>("--votes").value_or(Votes::kNone);
  options.id_space = ReadIdSpace(arguments);
  if (arguments.Has("--voter-space")) options.voter_space = arguments.Text("--voter-space");
  ReadLiveFlags(arguments, options);
  return options;
}

BoardFlags ReadBoardFlags(const Arguments& arguments) {
  BoardFlags flags = {.op = arguments.Get<Op>("--op"),
                      .ties = arguments.Get<Ties>("--ties"),
                      .dense = arguments.Has("--dense")};
  for (const std::string& text : arguments.All("--score"))
    flags.scores.push_back(ParseScoreSpec(text));
  return flags;
}

BoardOptions NewBoardOptions(const BoardFlags& flags) {
  BoardOptions options;
  options.op = flags.op.value_or(options.op);
  options.ties = flags.ties.value_or(options.ties);
  options.dense = flags.dense;
  if (!flags.scores.empty()) options.columns.clear();
  for (const ScoreSpec& spec : flags.scores) {
    if (spec.type == ColumnType::kTime && !spec.order) {
      FailInvalid("column " + Quote(spec.name) + " holds times, so state its direction: " +
                  "add :low to its --score if the shortest wins, or :high if the longest does");
    }
    options.columns.push_back({spec.name, spec.type.value_or(ColumnType::kInt64),
                               spec.order.value_or(Order::kHighFirst), spec.decimals});
  }
  return options;
}

void CheckAgainstBoard(const BoardFlags& flags, const BoardOptions& stored) {
  if (flags.ties && *flags.ties != stored.ties) {
    FailConflict("ties " + TiesWord(stored.ties), "--ties " + TiesWord(*flags.ties));
  }
  if (flags.dense && !stored.dense) FailConflict("no dense ranks", "--dense");
  if (!flags.scores.empty() && flags.scores.size() != stored.columns.size()) {
    FailConflict(Counted(stored.columns.size(), "score column"),
                 Counted(flags.scores.size(), "--score flag"));
  }
  for (std::size_t i = 0; i < flags.scores.size(); ++i) {
    CheckColumn(flags.scores[i], stored.columns[i], stored);
  }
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
  std::ranges::move(LiveFlagsText(options), std::back_inserter(parts));
  if (options.drop_when_empty) parts.emplace_back("(dropped when empty)");
  if (board.expires) parts.push_back("(expires " + TimeText(board.expires) + ')');
  if (board.season) parts.push_back("(season, " + StateWord(*board.season) + ')');
  if (!board.season && board.sealed) parts.emplace_back(board.paid ? "(paid)" : "(sealed)");
  return Join(parts, " ");
}

}  // namespace ladder::service
