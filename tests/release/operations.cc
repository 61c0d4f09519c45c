#include "operations.h"

#include <array>
#include <random>
#include <string>

namespace ladder::test {
namespace {

using std::chrono::milliseconds;

// Both builds come from one compiler, so they evaluate a call's arguments in the same order.
class WriteMaker {
 public:
  explicit WriteMaker(const WriteRecipe& recipe) : recipe_(recipe), dice_(recipe.seed) {}

  MadeWrite Finish() {
    MadeWrite write{std::move(batch_), {}};
    if (Roll(3) > 0) return write;
    write.options.request_id = "request" + std::to_string(Roll(4) == 0 ? Roll(5) : recipe_.seed);
    if (Roll(2) == 0) write.options.keep_request_id = milliseconds(1 + Roll(500));
    return write;
  }

  void CreateAll() {
    batch_.CreateBoard("first", {});
    batch_.CreateBoard("last", {.op = Op::kAdd, .ties = Ties::kLast, .dense = true});
    batch_.CreateBoard("capped", {.op = Op::kBest, .ties = Ties::kIdDesc, .cap = 8});
    batch_.CreateBoard("laps",
                       {.columns = {{"laps"}, {"time", ColumnType::kDouble, Order::kLowFirst}},
                        .ties = Ties::kId});
    batch_.CreateBoard("likes", {.votes = Votes::kPerMember, .id_space = "songs"});
    batch_.CreateBoard("choice", {.votes = Votes::kOneChoice});
    batch_.CreateSeries(
        kManualSeries,
        {.board = {.op = Op::kAdd, .ties = Ties::kId}, .grace = milliseconds(100), .keep = 4});
    Schedule daily = Schedule::Daily();
    daily.time_of_day = std::chrono::floor<std::chrono::minutes>(
        recipe_.rollover - std::chrono::floor<std::chrono::days>(recipe_.rollover));
    batch_.CreateSeries(kDailySeries, {.schedule = daily, .grace = milliseconds(200)});
  }

  void Submit() {
    for (uint64_t left = 1 + Roll(12); left > 0; --left) {
      SubmitOptions options{.when = Roll(3) > 0 ? When::kAlways : static_cast<When>(Roll(3)),
                            .ranks = Roll(2) == 0};
      if (Roll(3) == 0) options.op = static_cast<Op>(Roll(3));
      if (Roll(4) == 0) options.metadata = std::string(Roll(40), 'm');
      batch_.Submit(AnyBoard(), Player(), Roll(20), options);
    }
    batch_.Submit("laps", Player(), {Roll(3), static_cast<double>(Roll(9)) / 4});
  }
  void SubmitToPastSeason() { batch_.Submit(SeasonBoard(PastSeason()), Player(), Roll(20)); }
  void SubmitToTemporary() { batch_.Submit(Temporary(), Player(), Roll(20)); }
  void Remove() { batch_.Remove(Roll(4) == 0 ? Temporary() : AnyBoard(), Player()); }
  void RemoveCandidate() { batch_.Remove("likes", Song()); }
  void SetMetadata() { batch_.SetMetadata(AnyBoard(), Player(), std::string(Roll(9), 'x')); }
  void RemovePositions() { batch_.RemovePositions(AnyBoard(), -1 - static_cast<int>(Roll(3)), -1); }
  void RemoveInRange() {
    batch_.RemoveInRange(AnyBoard(),
                         {.best = 3 + Roll(3), .worst = 2, .exclude_best = Roll(2) == 0});
  }
  void Require() {
    const std::string player = Player();
    batch_.Require("capped", player, Roll(3) > 0 ? std::nullopt : std::optional<Score>(19));
    batch_.Submit("capped", player, Roll(20));
  }

  void Vote() {
    for (uint64_t left = 1 + Roll(5); left > 0; --left) {
      batch_.Vote("likes", Player(), Song(), {.weight = static_cast<int32_t>(Roll(7)) - 2});
      batch_.Vote("choice", Player(), Player());
    }
  }
  void Retract() {
    batch_.Retract("likes", Player(), Song());
    batch_.Retract("choice", Player(), Player());
  }

  void Hide() { Roll(4) == 0 ? batch_.Hide(Song(), "songs") : batch_.Hide(Player()); }
  void Unhide() {
    batch_.Unhide(Song(), "songs");
    for (int i = 0; i < 3; ++i) batch_.Unhide(Player());
  }
  void PurgeVotes() { batch_.PurgeVotes(Player()); }
  void Erase() { Roll(4) == 0 ? batch_.Erase(Song(), "songs") : batch_.Erase(Player()); }

  void CreateBoard() {
    const std::string name = Temporary();
    batch_.CreateBoard(name, {.drop_when_empty = true});
    batch_.Submit(name, Player(), Roll(20));
  }
  void DropBoard() { batch_.DropBoard(Temporary()); }
  void RenameBoard() { batch_.RenameBoard(Temporary(), Temporary()); }
  void ExpireBoard() {
    const Time soon = recipe_.now + milliseconds(Roll(300));
    batch_.ExpireBoard(Temporary(), Roll(5) == 0 ? std::nullopt : std::optional(soon));
  }

  void CreateSeries() {
    batch_.CreateSeries("weekly", {.board = {.votes = Votes::kPerMember},
                                   .schedule = Schedule::Weekly("America/New_York"),
                                   .keep = 1,
                                   .drop_unpaid = true});
    batch_.Vote("weekly", Player(), Player());
    if (Roll(2) == 0) batch_.CloseSeason("weekly", 1);
  }
  void DropSeries() { batch_.DropSeries("weekly"); }
  void CloseSeason() { batch_.CloseSeason(kManualSeries, recipe_.season); }
  void SealSeason() { batch_.SealSeason(kManualSeries, PastSeason()); }
  void StartPayout() {
    batch_.StartPayout(
        kManualSeries, PastSeason(),
        {Tier::Rank("gold", 1), Tier::TopPercent("silver", 50), Tier::Reaching("bronze", 3)});
  }
  void Acknowledge() { batch_.AcknowledgePayout(kManualSeries, PastSeason(), 1 + Roll(6)); }

 private:
  uint64_t Roll(uint64_t sides) { return dice_() % sides; }

  std::string Player() { return "player" + std::to_string(Roll(30)); }
  std::string Song() { return "song" + std::to_string(Roll(10)); }
  std::string Temporary() { return "temporary" + std::to_string(Roll(4)); }
  std::string AnyBoard() {
    return std::string(std::to_array<std::string_view>(
        {"first", "last", "capped", kManualSeries, kDailySeries})[Roll(5)]);
  }
  uint64_t PastSeason() { return recipe_.season - std::min(recipe_.season - 1, 1 + Roll(3)); }
  static std::string SeasonBoard(uint64_t season) {
    return std::string(kManualSeries) + '@' + std::to_string(season);
  }

  const WriteRecipe& recipe_;
  std::mt19937_64 dice_;
  Batch batch_;
};

struct OperationKind {
  std::string_view name;
  void (WriteMaker::*add)();
};

constexpr auto kOperationKinds = std::to_array<OperationKind>({
    {"create all", &WriteMaker::CreateAll},
    {"submit", &WriteMaker::Submit},
    {"submit to a past season", &WriteMaker::SubmitToPastSeason},
    {"submit to a temporary board", &WriteMaker::SubmitToTemporary},
    {"remove", &WriteMaker::Remove},
    {"remove a candidate", &WriteMaker::RemoveCandidate},
    {"set metadata", &WriteMaker::SetMetadata},
    {"remove positions", &WriteMaker::RemovePositions},
    {"remove in range", &WriteMaker::RemoveInRange},
    {"require", &WriteMaker::Require},
    {"vote", &WriteMaker::Vote},
    {"retract", &WriteMaker::Retract},
    {"hide", &WriteMaker::Hide},
    {"unhide", &WriteMaker::Unhide},
    {"purge votes", &WriteMaker::PurgeVotes},
    {"erase", &WriteMaker::Erase},
    {"create a board", &WriteMaker::CreateBoard},
    {"drop a board", &WriteMaker::DropBoard},
    {"rename a board", &WriteMaker::RenameBoard},
    {"expire a board", &WriteMaker::ExpireBoard},
    {"create a series", &WriteMaker::CreateSeries},
    {"drop a series", &WriteMaker::DropSeries},
    {"close a season", &WriteMaker::CloseSeason},
    {"seal a season", &WriteMaker::SealSeason},
    {"start a payout", &WriteMaker::StartPayout},
    {"acknowledge a payout", &WriteMaker::Acknowledge},
});

}  // namespace

std::vector<std::string_view> OperationNames() {
  std::vector<std::string_view> names;
  names.reserve(kOperationKinds.size());
  for (const OperationKind& kind : kOperationKinds) names.push_back(kind.name);
  return names;
}

MadeWrite MakeWrite(const WriteRecipe& recipe) {
  WriteMaker maker(recipe);
  (maker.*kOperationKinds.at(recipe.kind).add)();
  return maker.Finish();
}

}  // namespace ladder::test
