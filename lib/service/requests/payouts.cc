// seal, payout and ack, for a board that is no season, and what `season payout` shares with them.
#include "service/requests/groups.h"

namespace ladder::service {
namespace {

Tier ParseTier(std::string_view text, const BoardView& season) {
  const std::string malformed =
      "--tier must be NAME=rank:N, NAME=top:P% or NAME=score:S, not " + Quote(text);
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.find(':', equals);
  if (colon == std::string_view::npos) FailInvalid(malformed);
  const std::string name = Unescape(Trim(text.substr(0, equals)));
  const std::string_view kind = text.substr(equals + 1, colon - equals - 1);
  const std::size_t slash = kind.rfind('/');
  const std::string division =
      slash != std::string_view::npos ? Unescape(Trim(kind.substr(0, slash))) : "";
  const std::string by = FoldName(kind.substr(slash + 1));
  const std::string_view limit = Trim(text.substr(colon + 1));
  if (by == "score") {
    const Result<Score> score = season.ParseScore(limit);
    if (!score.ok()) FailInvalid("--tier " + Quote(text) + ": " + score.status().message());
    return {name, Tier::By::kScore, *score, division};
  }
  // Without its sign, "top:10" could as well mean ten members.
  const bool percent = by == "top" && limit.ends_with('%');
  const Result<Value> value =
      ParseValue({.type = percent ? ColumnType::kDouble : ColumnType::kInt64},
                 Trim(limit.substr(0, limit.size() - (percent ? 1 : 0))));
  if (!value.ok() || (!percent && by != "rank" && by != "place")) FailInvalid(malformed);
  return {name, percent ? Tier::By::kPercent : Tier::By::kRank, *value, division};
}

Reply RunSeal(const Arguments& arguments, Context& context) {
  const std::string name = arguments.Text("BOARD");
  Batch batch;
  batch.SealBoard(name);
  context.Write(batch, {.sync = true});
  return {Record({{"sealed", name}}), "Sealed " + Quote(name) + '.'};
}

Reply RunPayout(const Arguments& arguments, Context& context) {
  const Store store = context.OpenStore();
  const Board board = Must(store.OpenBoard(arguments.Text("BOARD")));
  if (Must(board.Summary()).season)
    FailInvalid(Quote(board.name()) + " is a season: pay it through its series");
  const std::vector<Tier> tiers = ReadTiers(arguments, board);
  const auto open = [&] { return store.OpenPayout(board.name(), tiers); };
  return NextRowsToPay(StartPayout(open, board.name(), 0, tiers, context), board, arguments);
}

Reply RunAck(const Arguments& arguments, Context& context) {
  const uint64_t position = *arguments.Get<uint64_t>("POSITION");
  Batch batch;
  batch.AcknowledgePayout(arguments.Text("BOARD"), 0, position);
  context.Write(batch, {});
  return {Record({{"acknowledged", position}}),
          "The rows up to position " + std::to_string(position) + " are paid."};
}

}  // namespace

std::vector<Parameter> WithPayoutFlags(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {{"--tier",
        {Type::kText},
        "NAME=rank:N, NAME=top:P% or NAME=score:S; repeat it, best first.\nIn a league, "
        "NAME=DIVISION/place:N and the like.\nLeave it out to go on with the same ones",
        "TIER",
        0,
        kMaxTiers},
       {"--count", {Type::kCount}, "How many rows (default: 1000)", "N"},
       Flag("--show-hidden", "Add a column that marks members who were hidden after the seal")});
  return parameters;
}

std::vector<Tier> ReadTiers(const Arguments& arguments, const BoardView& board) {
  std::vector<Tier> tiers;
  for (const std::string& text : arguments.All("--tier")) tiers.push_back(ParseTier(text, board));
  return tiers;
}

Payout StartPayout(const std::function<Result<Payout>()>& open, const std::string& series,
                   uint64_t season, const std::vector<Tier>& tiers, Context& context) {
  if (tiers.empty()) {
    Result<Payout> payout = open();
    // A replica may not have seen the start yet.
    if (payout.status().code() != Code::kUnavailable || !context.forwards())
      return Must(std::move(payout));
  }
  Batch batch;
  batch.StartPayout(series, season, tiers);
  context.Write(batch, {.sync = true});
  return Must(open());
}

Reply NextRowsToPay(const Payout& payout, const BoardView& board, const Arguments& arguments) {
  std::vector<PayoutRow> rows =
      Must(payout.Next(arguments.Get<uint64_t>("--count").value_or(1000)));
  Reply reply;
  for (const PayoutRow& row : rows) {
    if (row.hidden) reply.notes.push_back(Quote(row.member) + " has been hidden since the seal");
  }
  const bool show_hidden = arguments.Has("--show-hidden");
  const auto for_each = [show_hidden, rows = std::move(rows)](const auto& visit) {
    for (const PayoutRow& row : rows) {
      visit(row,
            {row.key, UnlessEmpty(row.tier), row.hidden || show_hidden ? row.hidden : Datum()});
    }
  };
  reply.value = Standings{board,
                          for_each,
                          {"key", "tier", "hidden"},
                          show_hidden ? 3U : 2U,
                          false,
                          Standings::Of::kBoard};
  return reply;
}

std::vector<Request> PayoutRequests() {
  return {
      {"seal",
       Role::kAdmin,
       Access::kBatch,
       "Fix the ranks of a board for good",
       {"ladder seal scores.db arena"},
       {BoardParameter()},
       RunSeal},
      {"payout",
       Role::kAdmin,
       Access::kBatch,
       "Print the next rows to pay of a sealed board, with their tiers and keys",
       {"ladder payout scores.db arena --tier gold=rank:1"},
       WithPayoutFlags({BoardParameter()}),
       RunPayout},
      {"ack",
       Role::kAdmin,
       Access::kBatch,
       "Record that a sealed board's rows up to a position have been paid",
       {"ladder ack scores.db arena 1000"},
       {BoardParameter(),
        Required("POSITION", {Type::kCount}, "That of the last row that was paid")},
       RunAck},
  };
}

}  // namespace ladder::service
