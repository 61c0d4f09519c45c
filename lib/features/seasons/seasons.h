// Seasons: series of boards on a schedule. This is the feature, and its commands.
#pragma once

#include <vector>

#include "command/command.h"
#include "features/seasons/payouts.h"
#include "features/seasons/series.h"
#include "format/option_fields.h"

namespace ladder::detail {

// What a Series handle points to.
struct SeriesCell : NamedTarget {
  SeriesOptions options;
};

class Seasons final : public Feature {
 public:
  std::vector<RecordType> RecordTypes() const override;
  void Configure(const BoardRecord& board, BoardState& state) const override;
  void Permit(BoardRequest request, std::string_view name, const BoardRecord& board) const override;
  void RequireFreeName(StoreTxn& txn, std::string_view name) override;
  std::shared_ptr<BoardCell> ResolveName(StoreTxn& txn, std::string_view name,
                                         std::optional<uint64_t> birth) override;
  void OnBoardChanging(StoreTxn& txn, const BoardEvent& event) override;
  bool MeetDeadline(StoreTxn& txn, std::string_view name, BoardRecord& board) override;
  void Tend(StoreCore& core) override;
  void VerifyRecords(RecordAudit& audit) const override;
  void VerifyBoard(const BoardAudit& audit) const override;

 private:
  // Only for the background thread.
  Time last_tended_ = Time::max();
  Time look_again_ = Time::max();
};

// For a read: commits the series' rollover if that is due. Nullopt if there is no such series.
std::optional<SeriesRecord> CatchUpOnSeries(StoreCore& core, std::string_view name);

struct CreateSeriesCommand {
  static constexpr CommandInfo kInfo{11, CommandInfo::Subject::kName};

  static void Fields(auto& archive, auto& command) {
    SeriesFields(archive, command.series.options);
  }
  static void LocalFields(auto& archive, auto& command) {
    archive.Text(command.series.zone_rules, kMaxZoneRulesBytes);
    archive.Number(command.series.salt);
  }
  Change Apply(CommandContext& context, const Operation& operation) const {
    return ChangeIf(CreateSeries(context.txn, operation.name(), series), Outcome::kInserted);
  }

  SeriesDefinition series;
};

struct DropSeriesCommand {
  static constexpr CommandInfo kInfo{12, CommandInfo::Subject::kName};

  static Change Apply(CommandContext& context, const Operation& operation) {
    return ChangeIf(DropSeries(context.txn, operation.name()), Outcome::kRemoved);
  }
};

template <uint8_t kTag, bool (*kStep)(StoreTxn&, std::string_view, uint64_t)>
struct SeasonStepCommand {
  static constexpr CommandInfo kInfo{kTag, CommandInfo::Subject::kName};

  static void Fields(auto& archive, auto& command) { archive.Number(command.season); }
  Change Apply(CommandContext& context, const Operation& operation) const {
    return ChangeIf(kStep(context.txn, operation.name(), season), Outcome::kUpdated);
  }

  uint64_t season = 0;
};
using CloseSeasonCommand = SeasonStepCommand<13, CloseSeason>;
using SealSeasonCommand = SeasonStepCommand<14, SealSeason>;

struct SealBoardCommand {
  static constexpr CommandInfo kInfo{31, CommandInfo::Subject::kName};

  static void LocalFields(auto& archive, auto& command) { archive.Number(command.salt); }
  Change Apply(CommandContext& context, const Operation& operation) const {
    return ChangeIf(SealBoard(context.txn, operation.name(), salt), Outcome::kUpdated);
  }

  uint64_t salt = 0;
};

struct StartPayoutCommand {
  static constexpr CommandInfo kInfo{15, CommandInfo::Subject::kName};

  static void Fields(auto& archive, auto& command) {
    archive.Number(command.season);
    archive.Length(command.tiers, kMaxTiers);
    for (auto& tier : command.tiers) {
      archive.Text(tier.name, kMaxNameBytes);
      archive.Choice(tier.by, Tier::By::kScore);
      ScoreFields(archive, tier.limit);
      archive.Tagged(FieldTag::kTierDivision, tier.division);
    }
  }
  Change Apply(CommandContext& context, const Operation& operation) const {
    return ChangeIf(StartPayout(context.txn, operation.name(), season, tiers), Outcome::kInserted);
  }

  uint64_t season = 0;
  std::vector<Tier> tiers;
};

struct AcknowledgePayoutCommand {
  static constexpr CommandInfo kInfo{16, CommandInfo::Subject::kName};

  static void Fields(auto& archive, auto& command) {
    archive.Number(command.season);
    archive.Number(command.position);
  }
  Change Apply(CommandContext& context, const Operation& operation) const {
    return ChangeIf(AcknowledgePayout(context.txn, operation.name(), season, position),
                    Outcome::kUpdated);
  }

  uint64_t season = 0;
  uint64_t position = 0;
};

}  // namespace ladder::detail
